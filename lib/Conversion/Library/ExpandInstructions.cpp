//===- ExpandInstructions.cpp - Expands instructions by table -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "../Builtins/Signature.h"
#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv {
#define GEN_PASS_DECL_EXPANDINSTRUCTIONSPASS
#define GEN_PASS_DEF_EXPANDINSTRUCTIONSPASS
#include "SpvDialect/Conversion/Library/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::library {

InFlightDiagnostic refuseOperands(const Instruction &call) {
  return emitError(call.op->getLoc())
         << "'" << call.name << "' cannot take these operands: ("
         << call.op->getOperandTypes() << ") -> (" << call.op->getResultTypes()
         << ")";
}

SmallVector<Value> getLanes(Emitter &emit, Value value) {
  return isa<VectorType>(value.getType()) ? emit.members(value)
                                          : SmallVector<Value>{value};
}

Value joinLanes(Emitter &emit, Type type, ArrayRef<Value> lanes) {
  return isa<VectorType>(type) ? emit.compose(type, lanes) : lanes[0];
}

Value mapLanes(Emitter &emit, Type type, ValueRange operands,
               function_ref<Value(Type, ValueRange)> compute) {
  SmallVector<SmallVector<Value>, 3> columns;
  for (Value operand : operands)
    columns.push_back(getLanes(emit, operand));
  SmallVector<Value> lanes;
  for (unsigned lane = 0; lane < builtins::getLaneCount(type); ++lane) {
    SmallVector<Value, 3> scalars;
    for (ArrayRef<Value> column : columns)
      scalars.push_back(column[lane % column.size()]);
    lanes.push_back(compute(getScalarType(type), scalars));
  }
  return joinLanes(emit, type, lanes);
}

Value requestFunction(Emitter &emit, StringRef name, Type type,
                      ValueRange operands, LLVM::FastmathFlags flags) {
  return mapLanes(emit, type, operands, [&](Type scalar, ValueRange lane) {
    return callInstruction(emit, "lib." + name, scalar, lane, flags);
  });
}

static const Rule *findRule(StringRef name) {
  static const auto byName = [] {
    DenseMap<StringRef, const Rule *> map;
    for (ArrayRef<Rule> table : {getConversionRules(), getFloatRules(),
                                 getIntegerRules(), getVectorRules()})
      for (const Rule &rule : table)
        for (StringRef each : llvm::split(rule.names, ' '))
          map[each] = &rule;
    return map;
  }();
  return byName.lookup(name);
}

static bool hasShape(Operation *op, StringRef shape) {
  Type result = op->getNumResults() != 0
                    ? op->getResult(0).getType()
                    : LLVM::LLVMVoidType::get(op->getContext());
  auto type = LLVM::LLVMFunctionType::get(
      result, llvm::to_vector(op->getOperandTypes()));
  return shape.empty() || builtins::Signature("", type).matches(shape);
}

namespace {
struct ExpandInstructions
    : Legalization<impl::ExpandInstructionsPassBase<ExpandInstructions>> {
  using Legalization::Legalization;

  bool needsExpansion(Operation *op) {
    auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
    const InstInfo *info = call ? getCalledInstruction(call) : nullptr;
    const Rule *rule = info ? findRule(info->name) : nullptr;
    if (!rule)
      return false;
    // Core instructions also take matrices and the like, which stay.
    if (info->set == InstructionSet::Core && !hasShape(op, rule->shape))
      return false;
    bool isIntegerDot = info->name.contains("Dot") && info->inst != Inst::Dot;
    return !(isIntegerDot && nativeIntegerDot &&
             builtins::getLaneCount(op->getOperand(0).getType()) <= 4);
  }

  Outcome legalize(ModuleOp module) override {
    auto expand = [](Emitter &emit, Operation *op) -> Rewrite {
      Instruction call{
          op, getCalledInstruction(cast<LLVM::CallIntrinsicOp>(op))->name};
      const Rule *rule = findRule(call.name);
      if (!hasShape(op, rule->shape))
        return refuseOperands(call);
      return rule->expand(emit, call);
    };
    return expandOps(
        module, [&](Operation *op) { return needsExpansion(op); }, expand);
  }
};
} // namespace

} // namespace mlir::spv::library
