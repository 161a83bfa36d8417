//===- ExpandFreeze.cpp - Replaces freeze ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has no freeze, and a driver that is built on LLVM turns undefined
// results back into poison, so forwarding the operand is not always enough.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDFREEZEPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

/// How many values to examine for one freeze. The bound keeps the pass linear.
constexpr unsigned kSearchBudget = 48;

/// Whether `op` gives a defined result for defined operands, flags aside.
static bool preservesDefinedness(Operation *op) {
  using namespace LLVM;
  auto isBelow = [](Value value, uint64_t limit) {
    std::optional<APInt> known = getConstant(value);
    if (auto mask = value.getDefiningOp<AndOp>())
      known = getConstant(mask.getRhs());
    return known && known->ult(limit);
  };
  if (isa<ShlOp, LShrOp, AShrOp>(op))
    return isBelow(op->getOperand(1), getWidth(op->getOperand(0)));
  if (isa<ExtractElementOp, InsertElementOp>(op))
    return isBelow(op->getOperands().back(),
                   getMemberCount(op->getOperand(0).getType()));
  if (auto flags = dyn_cast<FastmathFlagsInterface>(op))
    return !bitEnumContainsAny(flags.getFastmathAttr().getValue(),
                               FastmathFlags::nnan | FastmathFlags::ninf);
  return isa<ConstantOp, ZeroOp, AddressOfOp, AddOp, SubOp, MulOp, UDivOp,
             SDivOp, URemOp, SRemOp, AndOp, OrOp, XOrOp, ICmpOp, TruncOp,
             ZExtOp, SExtOp, SIToFPOp, FPExtOp, FPTruncOp, BitcastOp,
             ExtractValueOp, InsertValueOp, SMinOp, SMaxOp, UMinOp, UMaxOp>(op);
}

/// Whether `value` comes from outside the code that a driver can see through:
/// the host, a buffer, a built-in variable, or a source that promises to be
/// defined.
static bool isDefinedSource(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto function =
        dyn_cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
    return function && argument.getOwner()->isEntryBlock() &&
           (function.getCConv() == LLVM::CConv::SPIR_KERNEL ||
            function.getArgAttr(argument.getArgNumber(),
                                LLVM::LLVMDialect::getNoUndefAttrName()));
  }
  if (auto load = value.getDefiningOp<LLVM::LoadOp>()) {
    return load.getVolatile_() ||
           load.getAddr().getType().getAddressSpace() == kGlobalSpace;
  }
  return isa<LLVM::FreezeOp, spvk::BuiltInOp>(value.getDefiningOp());
}

static void dropPoisonFlags(Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp, LLVM::TruncOp>(
          [](auto wrapping) {
            wrapping.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
          });
  for (StringRef flag : {"isExact", "isDisjoint", "nonNeg"})
    op->removeAttr(flag);
}

/// Drops the flags that could make `value` poison. Fails, and changes nothing,
/// if that would not be enough.
static bool makeDefined(Value value) {
  SetVector<Value> values;
  SmallVector<Operation *> computation;
  values.insert(value);
  for (unsigned next = 0; next < values.size(); ++next) {
    if (next == kSearchBudget)
      return false;
    if (isDefinedSource(values[next]))
      continue;
    Operation *op = values[next].getDefiningOp();
    if (!op) {
      if (!isPhi(values[next]))
        return false;
      SmallVector<OpOperand *> incoming =
          getIncoming(values[next], kSearchBudget + 1);
      if (incoming.size() > kSearchBudget)
        return false;
      for (OpOperand *operand : incoming)
        values.insert(operand->get());
      continue;
    }
    if (isa<LLVM::CallOp, LLVM::CallIntrinsicOp>(op) ||
        isa<spvk::SpvkDialect>(op->getDialect()) || !preservesDefinedness(op))
      return false;
    computation.push_back(op);
    values.insert_range(op->getOperands());
  }
  llvm::for_each(computation, dropPoisonFlags);
  return true;
}

static Rewrite expandFreeze(Emitter &emit, Operation *op) {
  Value value = op->getOperand(0);
  if (isa<LLVM::LLVMTargetExtType>(value.getType()))
    return value;
  if (isa_and_nonnull<LLVM::UndefOp, LLVM::PoisonOp>(value.getDefiningOp()))
    return emit.zero(value.getType());
  return makeDefined(value) ? value : emit.makeOpaque(value);
}

namespace {
struct ExpandFreeze : RewritingPass<impl::ExpandFreezePassBase<ExpandFreeze>> {
  Outcome rewrite(ModuleOp module) override {
    return expandOps(module, llvm::IsaPred<LLVM::FreezeOp>, expandFreeze);
  }
};
} // namespace

} // namespace mlir::spv::legalize
