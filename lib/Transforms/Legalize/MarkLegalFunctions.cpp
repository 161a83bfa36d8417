//===- MarkLegalFunctions.cpp - Finds what needs no legalization ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_MARKLEGALFUNCTIONSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {
namespace {

struct MarkLegalFunctions
    : impl::MarkLegalFunctionsPassBase<MarkLegalFunctions> {
  using Base::Base;

  LogicalResult run(ModuleOp module) override {
    removeLegalMarks(module);

    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      LegalForm form = makeForm();
      for (LLVM::LLVMFuncOp function : functions)
        if (isLegal(function, form))
          spvk::kLegal.set(function);
    });
    return success();
  }

private:
  LegalForm makeForm() const {
    return LegalForm({nativeHalf, maxVectorLength, nativeDouble});
  }

  bool isLegal(Operation *op, LegalForm &form) const {
    auto areLegal = [&](auto &&blocks, LegalForm &own) {
      return llvm::all_of(blocks, [&](Block &block) {
        return llvm::all_of(
            block, [&](Operation &inner) { return isLegal(&inner, own); });
      });
    };
    auto isLegalRun = [&](ArrayRef<Block *> run) {
      LegalForm own = makeForm();
      return areLegal(llvm::make_pointee_range(run), own);
    };
    return form.findFault(op).empty() &&
           llvm::all_of(op->getRegions(), [&](Region &region) {
             return isLarge(region) ? allRuns(getBlocks(region), isLegalRun)
                                    : areLegal(region, form);
           });
  }
};

} // namespace
} // namespace mlir::spv::legalize
