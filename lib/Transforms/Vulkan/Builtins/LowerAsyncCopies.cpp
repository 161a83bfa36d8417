//===- LowerAsyncCopies.cpp - Asynchronous copies as loops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/AttrTypeSubElements.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERASYNCCOPIESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

static bool isLocal(Value value) {
  return isPointer(value) && getSpace(value) == kLocalSpace;
}

/// The stride applies to the side that is not workgroup memory.
static FailureOr<Value> lowerCopy(Emitter &e, spvk::InstOp call) {
  Value destination = call.getArgs()[1], source = call.getArgs()[2],
        stride = call.getArgs()[4];
  Type element = call.getPointee(1);
  if (!element || isLocal(destination) == isLocal(source) ||
      !stride.getType().isInteger() || !call.getArgs()[3].getType().isInteger())
    return emitError(call.getLoc(),
                     "an asynchronous copy needs a known element type, and "
                     "workgroup memory on exactly one side");
  if (auto vector = dyn_cast<VectorType>(element);
      vector && vector.getNumElements() == 3)
    element = VectorType::get(4, vector.getElementType());

  // Workgroup memory has fewer elements than 32 bits can count.
  Value count = e.resize(call.getArgs()[3], 32);
  Value first = e.builtIn(BuiltIn::LocalInvocationIndex),
        step = countWorkItems(e);
  e.ifThen(e.ult(first, count), [&] {
    e.repeatUntil(first, [&](MutableArrayRef<Value> index) {
      auto locate = [&](Value pointer) {
        return e.elementAddress(
            pointer, element,
            isLocal(pointer)
                ? index[0]
                : e.mul(e.resize(index[0], getWidth(stride)), stride));
      };
      Value value = e.create<LLVM::LoadOp>(element, locate(source));
      e.create<LLVM::StoreOp>(value, locate(destination));
      index[0] = e.add(index[0], step);
      return e.compare(Predicate::uge, index[0], count);
    });
  });
  return call.getArgs()[5];
}

static bool makesEvent(Operation *op) {
  bool found =
      op->getNumResults() == 1 && isHandle(op->getResult(0).getType(), "Event");
  if (auto slot = dyn_cast<LLVM::AllocaOp>(op))
    slot.getElemType().walk(
        [&](Type type) { found |= isHandle(type, "Event"); });
  return found;
}

static bool isCopy(const InstInfo &info) {
  return info.inst == Inst::GroupAsyncCopy ||
         info.inst == Inst::GroupWaitEvents;
}

static void replaceEvents(ModuleOp module) {
  if (findOps(module, makesEvent).empty())
    return;
  // An event keeps its size, so that no layout changes.
  Type integer = IntegerType::get(module.getContext(),
                                  LLVMLayout(module).getPointerWidth());
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](LLVM::LLVMTargetExtType type) -> Type {
    return isHandle(type, "Event") ? integer : type;
  });
  replacer.addReplacement(
      [](LLVM::LLVMStructType type) -> std::pair<Type, WalkResult> {
        return {type, type.isIdentified() ? WalkResult::skip()
                                          : WalkResult::advance()};
      });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

namespace {
struct LowerAsyncCopies : impl::LowerAsyncCopiesPassBase<LowerAsyncCopies> {
  LogicalResult run(ModuleOp module) override {
    auto &inventory = getAnalysis<Inventory>();
    if (!inventory.hasHandles && !inventory.hasInstruction(isCopy))
      return leaveUnchanged();
    Helpers helpers(module);
    auto lower = [](Emitter &e, spvk::InstOp call) -> FailureOr<Value> {
      if (getConstant(call.getArgs()[0]) !=
          llvm::to_underlying(Scope::Workgroup))
        return emitError(call.getLoc(),
                         "on Vulkan only a work-group can copy asynchronously");
      if (call.getInst() == Inst::GroupAsyncCopy)
        return lowerCopy(e, call);
      emitBarrier(e, /*ordersBuffers=*/true);
      return Value();
    };
    if (failed(replaceInstructions(
            module, helpers,
            [](spvk::InstOp op) { return isCopy(op.getInfo()); }, lower)))
      return failure();
    replaceEvents(module);
    return success();
  }
};
} // namespace

} // namespace mlir::spv::shader
