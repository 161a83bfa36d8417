//===- Lowering.cpp - Finds and emits instruction calls -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::spv::shader {

LogicalResult replaceInstructions(Operation *root, Helpers &helpers,
                                  InstFilter filter, InstLowering lower) {
  SmallVector<spvk::InstOp> found;
  SmallVector<Operation *> children;
  for (Region &region : root->getRegions())
    llvm::append_range(children, llvm::make_pointer_range(region.getOps()));
  for (Operation *op : findOps(children, llvm::IsaPred<spvk::InstOp>))
    if (auto instruction = cast<spvk::InstOp>(op); filter(instruction))
      found.push_back(instruction);
  // The last one comes first, since splitting a block moves all that follows.
  SetVector<Operation *> functions;
  for (spvk::InstOp op : llvm::reverse(found)) {
    Emitter emitter(op, helpers);
    FailureOr<Value> result = lower(emitter, op);
    if (failed(result))
      return failure();
    if (*result)
      op.getResult().replaceAllUsesWith(*result);
    functions.insert(op->getParentOp());
  }
  for (spvk::InstOp op : found)
    op.erase();
  llvm::for_each(functions, eraseUnusedOps);
  return success();
}

SmallVector<Value> takeTurns(
    Emitter &e, Value id, Value total, SmallVector<Value> state,
    function_ref<void(Value slot, Value count, MutableArrayRef<Value>)> turn) {
  state.push_back(e.word(0));
  return e.repeatUntil(state, [&](MutableArrayRef<Value> current) {
    Value &first = current.back();
    turn(e.sub(id, first), e.pick(Predicate::ult, e.sub(total, first), kSlots),
         current);
    // No slot is written again until all have read it.
    emitBarrier(e);
    first = e.add(first, kSlots);
    return e.compare(Predicate::uge, first, total);
  });
}

} // namespace mlir::spv::shader
