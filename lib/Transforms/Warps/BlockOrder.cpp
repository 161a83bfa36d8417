//===- BlockOrder.cpp - The order in which lanes run blocks ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockOrder.h"

#include "SpvDialect/Kernel/Rewrite/Simplify.h"

namespace mlir::spv::warps {

BlockOrder::BlockOrder(LLVM::LLVMFuncOp function) {
  SmallVector<Block *> blocks = getLiveBlocks(function);
  if (blocks.size() > 1)
    loops.emplace(dominance.getDomTree(&function.getBody()));

  // The blocks and inner loops of each loop, in reverse post-order.
  DenseMap<CFGLoop *, SmallVector<Step>> members;
  for (Block *block : blocks) {
    CFGLoop *loop = getLoop(block);
    if (loop && loop->getHeader() == block)
      members[loop->getParentLoop()].push_back({nullptr, loop});
    members[loop].push_back({block, nullptr});
  }

  // A loop is popped twice: first to be opened, and then as its own end.
  auto pending = llvm::to_vector(llvm::reverse(members[nullptr]));
  while (!pending.empty()) {
    Step step = pending.pop_back_val();
    if (step.loop && ends.try_emplace(step.loop).second) {
      pending.push_back(step);
      llvm::append_range(pending, llvm::reverse(members[step.loop]));
      continue;
    }
    (step.loop ? ends[step.loop] : positions[step.block]) = steps.size();
    steps.push_back(step);
  }
}

unsigned BlockOrder::follow(Block *from, Block *to) const {
  CFGLoop *loop = getLoop(to);
  return loop && loop->getHeader() == to && loop->contains(from)
             ? ends.at(loop)
             : getPosition(to);
}

} // namespace mlir::spv::warps
