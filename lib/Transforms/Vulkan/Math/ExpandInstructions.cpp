//===- ExpandInstructions.cpp - Expands instructions by table -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/Builtins/Signature.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDINSTRUCTIONSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::library {

InFlightDiagnostic refuseOperands(const Instruction &call) {
  return emitError(call.op->getLoc())
         << "'" << getDisplayName(call.op) << "' cannot take these operands: ("
         << call.op->getOperandTypes() << ") -> (" << call.op->getResultTypes()
         << ")";
}

Value requestFunction(Emitter &emit, StringRef name, Type type,
                      ValueRange operands, LLVM::FastmathFlags flags) {
  return emit.mapLanes(type, operands, [&](Type scalar, ValueRange lane) {
    return emit.create<spvk::LibraryCallOp>(scalar, name, lane, flags)
        .getResult();
  });
}

static const Rule *findRule(Inst inst) {
  static const auto byInstruction = [] {
    DenseMap<Inst, const Rule *> map;
    for (ArrayRef<Rule> table : {getConversionRules(), getFloatRules(),
                                 getIntegerRules(), getVectorRules()})
      for (const Rule &rule : table)
        for (Inst each : rule.instructions)
          map[each] = &rule;
    return map;
  }();
  return byInstruction.lookup(inst);
}

static bool hasShape(Operation *op, StringRef shape) {
  return shape.empty() || builtins::matchesShape(op, shape);
}

static bool isLongRotation(Operation *op) {
  return isa<LLVM::FshlOp, LLVM::FshrOp>(op) &&
         op->getOperand(0) == op->getOperand(1) &&
         getWidth(op->getResult(0)) == 64;
}

static Value expandLongRotation(Emitter &emit, Operation *op) {
  Value count = op->getOperand(2);
  return rotateLong(emit, op->getOperand(0),
                    isa<LLVM::FshlOp>(op) ? count : emit.negate(count));
}

namespace {
struct ExpandInstructions
    : RewritingPass<impl::ExpandInstructionsPassBase<ExpandInstructions>> {
  using RewritingPass::RewritingPass;

  bool needsExpansion(Operation *op) {
    auto call = dyn_cast<spvk::InstOp>(op);
    const InstInfo *info = call ? &call.getInfo() : nullptr;
    const Rule *rule = info ? findRule(info->inst) : nullptr;
    if (!rule)
      return isLongRotation(op);
    // Core instructions also take matrices and the like, which stay.
    if (info->set == InstructionSet::Core && !hasShape(op, rule->shape))
      return false;

    return !(info->is(InstInfo::IntegerDot) && nativeIntegerDot &&
             getLaneCount(op->getOperand(0).getType()) <= 4);
  }

  Outcome rewrite(ModuleOp module) override {
    auto expand = [](Emitter &emit, Operation *op) -> Rewrite {
      if (isLongRotation(op))
        return expandLongRotation(emit, op);
      Inst inst = cast<spvk::InstOp>(op).getInst();
      const Rule *rule = findRule(inst);
      Instruction call{
          {op, rule->function.empty() ? getInfo(inst).name : rule->function},
          inst};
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
