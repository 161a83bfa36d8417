//===- MarkLegalFunctions.cpp - Finds what needs no legalization ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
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
      LegalForm form({nativeHalf, maxVectorLength, nativeDouble});
      auto check = [&](Operation *op) {
        return WalkResult(success(form.findFault(op).empty()));
      };
      for (LLVM::LLVMFuncOp function : functions)
        if (!function->walk<WalkOrder::PreOrder>(check).wasInterrupted())
          spvk::kLegal.set(function);
    });
    return success();
  }
};

} // namespace
} // namespace mlir::spv::legalize
