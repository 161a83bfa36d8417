//===- FreezeSpecConstants.cpp - The spv-freeze-spec-constants pass -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "TypeRewriter.h"

namespace mlir::spv {
#define GEN_PASS_DEF_FREEZESPECCONSTANTSPASS
#include "SpvDialect/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

namespace {
class Freezer {
public:
  explicit Freezer(spv::ModuleOp module) : module(module), symbols(module) {}

  void run();

private:
  /// Evaluates `root` and, before it, the symbols that it is made of.
  void evaluateAll(Operation *root);
  TypedAttr evaluate(Operation *symbol);
  TypedAttr fold(Operation *symbol, ArrayRef<Operand> operands);
  void retire(Operation *symbol, TypedAttr value);
  Operation *lookup(Attribute id) const {
    auto name = dyn_cast_if_present<FlatSymbolRefAttr>(id);
    return name ? symbols.lookup(name.getAttr()) : nullptr;
  }

  spv::ModuleOp module;
  SymbolTable symbols;
  /// Null for a symbol that has no constant value.
  DenseMap<Operation *, TypedAttr> values;
};
} // namespace

static bool isDerived(Operation *op) {
  return isInst(op, Inst::SpecConstantOp) ||
         isInst(op, Inst::SpecConstantComposite) ||
         isInst(op, Inst::SpecConstantCompositeReplicateEXT);
}

TypedAttr Freezer::fold(Operation *symbol, ArrayRef<Operand> operands) {
  Block scratch;
  InstructionBuilder builder(symbol->getLoc(), module.getContext());
  builder.setInsertionPointToStart(&scratch);
  // The operands have not been checked against the instruction, and an
  // expression that is malformed merely stays as it is.
  ScopedDiagnosticHandler ignore(module.getContext(), [](Diagnostic &) {});
  Operation *op = builder.create(
      lookupInstruction(InstructionSet::Core, operands.front().literal)->inst,
      getResultType(symbol), operands.drop_front());
  SmallVector<OpFoldResult, 1> results;
  if (!op || failed(op->getName().verifyInvariants(op)) ||
      failed(op->fold(results)) || results.empty())
    return {};
  if (auto value = dyn_cast<Value>(results.front()))
    return value.getDefiningOp<ConstantOp>().getValue();
  auto constant = cast<Attribute>(results.front());
  return isConstant(constant) ? cast<TypedAttr>(constant) : TypedAttr();
}

TypedAttr Freezer::evaluate(Operation *symbol) {
  if (isa<SpecConstantOp, GlobalConstantOp>(symbol))
    return symbol->getAttrOfType<TypedAttr>("value");
  if (!isDerived(symbol))
    return {};
  SmallVector<Operand> operands;
  (void)getOperands(symbol, *getInfo(symbol), operands);
  SmallVector<Attribute> elements;
  for (Operand &operand : operands) {
    if (operand.isLiteral())
      continue;
    if (Operation *source = lookup(operand.attribute))
      operand.attribute = values.lookup(source);
    if (!operand.attribute || !isConstant(operand.attribute))
      return {};
    elements.push_back(operand.attribute);
  }
  Type type = getResultType(symbol);
  if (isInst(symbol, Inst::SpecConstantComposite))
    return getCompositeConstant(type, elements);
  if (isInst(symbol, Inst::SpecConstantOp))
    return fold(symbol, operands);
  return ReplicateAttr::get(type.getContext(), type, elements.front());
}

void Freezer::evaluateAll(Operation *root) {
  SmallVector<std::pair<Operation *, bool>> stack = {{root, false}};
  while (!stack.empty()) {
    auto [symbol, hasOperands] = stack.pop_back_val();
    if (hasOperands) {
      TypedAttr value = evaluate(symbol);
      values[symbol] = value;
    } else if (values.try_emplace(symbol).second) {
      stack.emplace_back(symbol, true);
      SmallVector<Operand> operands;
      if (isDerived(symbol))
        (void)getOperands(symbol, *getInfo(symbol), operands);
      for (const Operand &operand : operands)
        if (Operation *source = lookup(operand.attribute))
          stack.emplace_back(source, false);
    }
  }
}

void Freezer::retire(Operation *symbol, TypedAttr value) {
  if (AnnotationsAttr annotations = getAnnotations(symbol)) {
    auto kept = llvm::filter_to_vector(
        annotations.getDecorations(), [](DecorateAttr each) {
          return each.getDecoration() != Decoration::SpecId;
        });
    OpBuilder builder(symbol);
    if (!kept.empty())
      setAnnotations(GlobalConstantOp::create(
                         builder, symbol->getLoc(),
                         SymbolTable::getSymbolName(symbol), value, nullptr),
                     AnnotationsAttr::get(value.getContext(),
                                          annotations.getNames(), kept, 0));
  }
  symbol->erase();
}

void Freezer::run() {
  SmallVector<Operation *> frozen;
  DenseMap<Attribute, TypedAttr> replacements;
  for (Operation &op : *module.getBody()) {
    if (!isa<SpecConstantOp>(op) && !isDerived(&op))
      continue;
    evaluateAll(&op);
    if (TypedAttr value = values.lookup(&op)) {
      frozen.push_back(&op);
      replacements[SymbolRefAttr::get(&op)] = value;
    }
  }
  if (frozen.empty())
    return;
  for (Operation *symbol : frozen)
    retire(symbol, values.lookup(symbol));

  module.walk([&](RefOp reference) {
    if (TypedAttr value = replacements.lookup(reference.getTarget())) {
      OpBuilder builder(reference);
      reference.replaceAllUsesWith(
          ConstantOp::create(builder, reference.getLoc(), value).getResult());
      reference.erase();
    }
  });
  spv::detail::TypeRewriter rewriter;
  rewriter.addReplacement(
      [&](FlatSymbolRefAttr name) -> std::optional<Attribute> {
        TypedAttr value = replacements.lookup(name);
        return value ? std::optional<Attribute>(value) : std::nullopt;
      });
  rewriter.rewrite(module);
}

namespace {
struct FreezeSpecConstants
    : spv::impl::FreezeSpecConstantsPassBase<FreezeSpecConstants> {
  void runOnOperation() override {
    getOperation()->walk([](spv::ModuleOp module) { Freezer(module).run(); });
  }
};
} // namespace
