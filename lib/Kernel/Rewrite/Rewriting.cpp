//===- Rewriting.cpp - The two drivers of the legalization passes ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"

#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "mlir/IR/RegionGraphTraits.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace mlir::spv {

LogicalResult Rewrite::applyTo(Operation *op) const {
  if (kind == Kind::Erase) {
    if (replacement)
      op->getResult(0).replaceAllUsesWith(replacement);
    op->erase();
  }
  return failure(kind == Kind::Fail);
}

/// Calls `visit` on the operations of `module` that are not marked as legal.
static void forEachUnmarked(ModuleOp module,
                            function_ref<void(Operation *)> visit) {
  for (Operation &op : module.getOps())
    if (!isMarkedLegal(&op))
      visit(&op);
}

static SmallVector<Operation *> getUnmarked(ModuleOp module) {
  SmallVector<Operation *> symbols;
  forEachUnmarked(module,
                  [&](Operation *symbol) { symbols.push_back(symbol); });
  return symbols;
}

Outcome expandOps(ModuleOp module,
                  function_ref<bool(Operation *)> needsExpansion,
                  function_ref<Rewrite(Emitter &, Operation *)> expand) {
  return expandOps(module, findOps(getUnmarked(module), needsExpansion),
                   expand);
}

Outcome expandOps(ModuleOp module, ArrayRef<Operation *> ops,
                  function_ref<Rewrite(Emitter &, Operation *)> expand) {
  if (ops.empty())
    return Outcome::Unchanged;
  if (failed(checkTypesAreSupported(ops)))
    return Outcome::Failed;

  DenseSet<Operation *> untouched(llvm::from_range, getUnmarked(module));
  for (Operation *op : ops)
    untouched.erase(module.getBody()->findAncestorOpInBlock(*op));

  // Splitting a block moves all that follows, so go backwards to stay linear.
  Helpers helpers(module);
  for (Operation *op : llvm::reverse(ops)) {
    Emitter emit(op, helpers);
    if (failed(expand(emit, op).applyTo(op)))
      return Outcome::Failed;
  }
  // Folding leaves behind constants and the chains that built composites.
  SmallVector<Operation *> symbols;
  forEachUnmarked(module, [&](Operation *symbol) {
    if (!untouched.contains(symbol))
      symbols.push_back(symbol);
  });
  forEachBatch(ArrayRef(symbols), [](ArrayRef<Operation *> batch) {
    llvm::for_each(batch, eraseUnusedOps);
  });
  return Outcome::Changed;
}

void expandInParallel(ArrayRef<Operation *> ops,
                      function_ref<Rewrite(Emitter &, Operation *)> expand) {
  SmallVector<Operation *> functions;
  SmallVector<ArrayRef<Operation *>> opsByFunction;
  while (!ops.empty()) {
    functions.push_back(ops.front()->getParentOp());
    opsByFunction.push_back(ops.take_while(
        [&](Operation *op) { return op->getParentOp() == functions.back(); }));
    ops = ops.drop_front(opsByFunction.back().size());
  }
  forEachBatch(ArrayRef(functions), [&](ArrayRef<Operation *> batch) {
    for (Operation *const &function : batch) {
      for (Operation *op :
           llvm::reverse(opsByFunction[&function - functions.begin()])) {
        Emitter emit(op);
        (void)expand(emit, op).applyTo(op);
      }
      eraseUnusedOps(function);
    }
  });
}

InFlightDiagnostic RetypedOp::refuse() const {
  InFlightDiagnostic error = emitError(op->getLoc());
  error << "cannot emulate '" << getDisplayName(op) << "' on "
        << (oldOperandTypes.empty() ? ArrayRef(oldType)
                                    : ArrayRef(oldOperandTypes));
  return error;
}

DictionaryAttr dropValueAttributes(DictionaryAttr attributes) {
  NamedAttrList kept(attributes);
  for (StringRef name : {"llvm.signext", "llvm.zeroext", "llvm.range",
                         "llvm.nofpclass", "llvm.align"})
    kept.erase(name);
  return kept.getDictionary(attributes.getContext());
}

namespace {
class Retyper {
public:
  Retyper(ModuleOp module, function_ref<Type(Type)> convertLeaf,
          function_ref<Rewrite(Emitter &, const RetypedOp &)> rewrite)
      : module(module), convertLeaf(convertLeaf), rewrite(rewrite),
        changing([=](Type type) { return convertLeaf(type) != type; }),
        helpers(module) {}

  Outcome run();

private:
  Type convert(Type type);
  ArrayAttr convertAttributes(ArrayAttr attributes, TypeRange oldTypes);
  void retypeSignature(LLVM::LLVMFuncOp function);
  LogicalResult retypeRegion(Region &region);
  void splitAggregateConstants(Region &region);
  Rewrite retypeOp(const RetypedOp &site);

  ModuleOp module;
  function_ref<Type(Type)> convertLeaf;
  function_ref<Rewrite(Emitter &, const RetypedOp &)> rewrite;
  TypeFinder changing;
  Helpers helpers;
  DenseMap<Type, Type> converted;
};
} // namespace

Type Retyper::convert(Type type) {
  if (!changing.findIn(type))
    return type;
  if (Type known = converted.lookup(type))
    return known;
  auto convertAll = [&](ArrayRef<Type> types) {
    return llvm::map_to_vector(types, [&](Type each) { return convert(each); });
  };
  Type result;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    result = LLVM::LLVMArrayType::get(convert(array.getElementType()),
                                      array.getNumElements());
  else if (auto structure = dyn_cast<LLVM::LLVMStructType>(type))
    result = LLVM::LLVMStructType::getLiteral(type.getContext(),
                                              convertAll(structure.getBody()));
  else if (auto function = dyn_cast<LLVM::LLVMFunctionType>(type))
    result = LLVM::LLVMFunctionType::get(convert(function.getReturnType()),
                                         convertAll(function.getParams()),
                                         function.isVarArg());
  else
    result = convertLeaf(type);
  return converted[type] = result;
}

ArrayAttr Retyper::convertAttributes(ArrayAttr attributes, TypeRange oldTypes) {
  if (!attributes)
    return {};
  SmallVector<Attribute> result(attributes.getValue());
  for (auto [each, type] : llvm::zip(result, oldTypes))
    if (changing.findIn(type))
      each = dropValueAttributes(cast<DictionaryAttr>(each));
  return ArrayAttr::get(attributes.getContext(), result);
}

void Retyper::retypeSignature(LLVM::LLVMFuncOp function) {
  LLVM::LLVMFunctionType type = function.getFunctionType();
  function.setArgAttrsAttr(
      convertAttributes(function.getArgAttrsAttr(), type.getParams()));
  function.setResAttrsAttr(
      convertAttributes(function.getResAttrsAttr(), type.getReturnType()));
  function.setFunctionType(cast<LLVM::LLVMFunctionType>(convert(type)));
}

/// Leaves only scalar and vector constants for the passes to convert.
void Retyper::splitAggregateConstants(Region &region) {
  auto needsSplit = [&](Value value) {
    return value.getDefiningOp<LLVM::ConstantOp>() &&
           isAggregate(value.getType()) && changing.findIn(value.getType());
  };
  SmallVector<Value> constants;
  for (auto constant : region.getOps<LLVM::ConstantOp>())
    if (needsSplit(constant))
      constants.push_back(constant);
  while (!constants.empty()) {
    Value constant = constants.pop_back_val();
    Operation *op = constant.getDefiningOp();
    Emitter emit(op, helpers);
    SmallVector<Value> members = emit.members(constant);
    // An attribute that cannot be read stays, and is refused later.
    if (!members.empty() && members[0].getDefiningOp<LLVM::ExtractValueOp>()) {
      for (Value member : members)
        member.getDefiningOp()->erase();
      continue;
    }
    constant.replaceAllUsesWith(emit.compose(constant.getType(), members));
    op->erase();
    llvm::copy_if(members, std::back_inserter(constants), needsSplit);
  }
}

Rewrite Retyper::retypeOp(const RetypedOp &site) {
  Operation *op = site.op;
  if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    TypeRange arguments(site.oldOperandTypes);
    call.setArgAttrsAttr(convertAttributes(
        call.getArgAttrsAttr(), arguments.drop_front(!call.getCallee())));
    call.setResAttrsAttr(
        convertAttributes(call.getResAttrsAttr(), op->getResultTypes()));
    if (std::optional<LLVM::LLVMFunctionType> type = call.getVarCalleeType())
      call.setVarCalleeType(cast<LLVM::LLVMFunctionType>(convert(*type)));
    if (site.oldType != site.newType)
      call.setFastmathFlags({});
    return Rewrite::keep();
  }
  if (isa<LLVM::SelectOp>(op) && isAggregate(site.oldType)) {
    cast<LLVM::SelectOp>(op).setFastmathFlags({});
    return Rewrite::keep();
  }
  if (isa<LLVM::SwitchOp>(op) && !changing.findIn(site.oldOperandTypes[0]))
    return Rewrite::keep();
  if (isa<LLVM::BrOp, LLVM::CondBrOp, LLVM::ReturnOp, LLVM::InsertValueOp,
          LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp, LLVM::FreezeOp,
          LLVM::DbgValueOp>(op))
    return Rewrite::keep();

  Emitter emit(op, helpers);
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op)) {
    if (extract.getPosition().size() != 1)
      return Rewrite::keep();
    return emit.member(extract.getContainer(), extract.getPosition().front());
  }
  if (isa<LLVM::ConstantOp>(op) && isAggregate(site.oldType))
    return site.refuse();
  return rewrite(emit, site);
}

LogicalResult Retyper::retypeRegion(Region &region) {
  // Without unreachable blocks, each definition comes before its uses.
  IRRewriter rewriter(module.getContext());
  (void)eraseUnreachableBlocks(rewriter, region);
  splitAggregateConstants(region);

  std::vector<RetypedOp> sites;
  for (Block *block : llvm::ReversePostOrderTraversal(&region.front())) {
    for (Operation &op : *block) {
      if (!changing.findInValues(&op))
        continue;
      RetypedOp &site = sites.emplace_back();
      site.op = &op;
      llvm::append_range(site.oldOperandTypes, op.getOperandTypes());
      if (op.getNumResults() != 0) {
        site.oldType = op.getResult(0).getType();
        site.newType = convert(site.oldType);
      }
    }
  }
  for (Block &block : region)
    for (BlockArgument argument : block.getArguments())
      argument.setType(convert(argument.getType()));

  for (const RetypedOp &site : sites) {
    Rewrite result = retypeOp(site);
    if (result.keepsOp() && site.newType)
      site.op->getResult(0).setType(site.newType);
    if (failed(result.applyTo(site.op)))
      return failure();
  }
  return success();
}

Outcome Retyper::run() {
  SmallVector<LLVM::LLVMFuncOp> signatures;
  SetVector<Region *> regions;
  auto collect = [&](Operation *op) {
    if (!changing.findInValues(op))
      return;
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (function)
      signatures.push_back(function);
    regions.insert(function ? &function.getBody() : op->getParentRegion());
  };
  forEachUnmarked(module, [&](Operation *symbol) { symbol->walk(collect); });
  if (regions.empty())
    return Outcome::Unchanged;
  if (failed(checkTypesAreSupported(module)))
    return Outcome::Failed;

  for (LLVM::LLVMFuncOp function : signatures)
    retypeSignature(function);
  for (Region *region : regions)
    if (!region->empty() && failed(retypeRegion(*region)))
      return Outcome::Failed;
  forEachUnmarked(module, eraseUnusedOps);
  return Outcome::Changed;
}

Outcome
retypeValues(ModuleOp module, function_ref<Type(Type)> convert,
             function_ref<Rewrite(Emitter &, const RetypedOp &)> rewrite) {
  return Retyper(module, convert, rewrite).run();
}

bool isLanewise(Operation *op) {
  using namespace LLVM;
  if (op->getNumResults() != 1)
    return false;
  return op->hasTrait<OpTrait::SameOperandsAndResultType>() ||
         isa<ICmpOp, FCmpOp, SelectOp, GEPOp, TruncOp, ZExtOp, SExtOp,
             FPTruncOp, FPExtOp, FPToSIOp, FPToUIOp, SIToFPOp, UIToFPOp,
             PtrToIntOp, IntToPtrOp, AddrSpaceCastOp, AbsOp, PowIOp, LoadExpOp>(
             op);
}

void widenSwitch(LLVM::SwitchOp op, Value selector) {
  op.getValueMutable().assign(selector);
  if (DenseIntElementsAttr cases = op.getCaseValuesAttr())
    op.setCaseValuesAttr(cast<DenseIntElementsAttr>(
        cases.mapValues(selector.getType(), [&](const APInt &value) {
          return value.zext(getWidth(selector));
        })));
}

bool readsSigned(Operation *op) {
  if (auto comparison = dyn_cast<LLVM::ICmpOp>(op))
    return llvm::is_contained(
        {Predicate::slt, Predicate::sle, Predicate::sgt, Predicate::sge},
        comparison.getPredicate());
  return isa<LLVM::SDivOp, LLVM::SRemOp, LLVM::AShrOp, LLVM::SExtOp,
             LLVM::SIToFPOp, LLVM::GEPOp>(op);
}

} // namespace mlir::spv
