//===- Assembly.cpp - Inline assembly that computes nothing ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// HIP code and Triton use inline assembly to wait for memory, to hold a
// barrier, or to hide a value from the optimizer. Only those uses are
// supported.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"

using namespace mlir;
using namespace mlir::spv;

/// Every access has finished when the next begins, so these have no work.
static constexpr StringLiteral kIdleInstructions[] = {"", "s_wait*", "s_nop",
                                                      "s_sleep", "s_setprio"};

/// Whether the only output is tied to the only input, as for `"+v"(x)`.
static bool passesValueOn(LLVM::InlineAsmOp op) {
  return op.getNumOperands() == 1 &&
         op.getOperand(0).getType() == op.getResult(0).getType() &&
         op.getConstraints().split(',').second.split(',').first == "0";
}

static Rewrite lower(Emitter &emit, LLVM::InlineAsmOp op) {
  for (StringRef line : llvm::split(op.getAsmString(), '\n')) {
    StringRef name = llvm::getToken(line.split(';').first).first;
    if (name == "s_barrier")
      emitBarrier(emit, /*ordersBuffers=*/true);
    else if (llvm::none_of(kIdleInstructions, [&](StringRef pattern) {
               return vendor::matches(pattern, name);
             }))
      return emit.emitError("the inline assembly '")
             << name << "' has no SPIR-V form; use a builtin";
  }
  if (op->use_empty())
    return Rewrite::erase();
  if (!passesValueOn(op))
    return emit.emitError("this inline assembly does not set its outputs");
  return op.getOperand(0);
}

LogicalResult amdgpu::lowerAssembly(mlir::ModuleOp module) {
  return failure(expandOps(module, llvm::IsaPred<LLVM::InlineAsmOp>,
                           [](Emitter &emit, Operation *op) {
                             return lower(emit, cast<LLVM::InlineAsmOp>(op));
                           }) == Outcome::Failed);
}
