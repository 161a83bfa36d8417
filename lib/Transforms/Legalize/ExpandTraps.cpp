//===- ExpandTraps.cpp - Turns traps into returns -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has no trap. Dropping one would leave its `unreachable`, from which a
// driver concludes that the check before it never fails, and removes it.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "LegalForm.h"

#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDTRAPSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

static void returnZero(Emitter &emit, Operation *op) {
  TypeRange types = op->getParentOfType<LLVM::LLVMFuncOp>().getResultTypes();
  emit.create<LLVM::ReturnOp>(types.empty() ? Value() : emit.zero(types[0]));
}

namespace {
struct ExpandTraps : RewritingPass<impl::ExpandTrapsPassBase<ExpandTraps>> {
  Outcome rewrite(ModuleOp module) override {
    Outcome outcome =
        expandOps(module, isTrap, [](Emitter &emit, Operation *trap) {
          Block *block = trap->getBlock();
          block->splitBlock(trap);
          emit.setInsertionPointToEnd(block);
          returnZero(emit, trap);
          return Rewrite::erase();
        });
    if (outcome != Outcome::Changed)
      return outcome;

    // A function that was to trap now comes back to its caller.
    removeLegalMarks(module);
    expandOps(module, llvm::IsaPred<LLVM::UnreachableOp>,
              [](Emitter &emit, Operation *op) {
                returnZero(emit, op);
                return Rewrite::erase();
              });
    IRRewriter rewriter(&getContext());
    module->walk([&](LLVM::LLVMFuncOp function) {
      (void)eraseUnreachableBlocks(rewriter, function.getBody());
    });
    return outcome;
  }
};
} // namespace

} // namespace mlir::spv::legalize
