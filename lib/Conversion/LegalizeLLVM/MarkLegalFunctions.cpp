//===- MarkLegalFunctions.cpp - Finds what needs no legalization ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"
#include "Rewriting.h"
#include "SpvDialect/Conversion/Parallel.h"

namespace mlir::spv {
#define GEN_PASS_DEF_MARKLEGALFUNCTIONSPASS
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {
namespace {

struct MarkLegalFunctions
    : impl::MarkLegalFunctionsPassBase<MarkLegalFunctions> {
  using Base::Base;

  void runOnOperation() override {
    removeLegalMarks(getOperation());
    Builder builder(&getContext());
    StringAttr mark = builder.getStringAttr(kLegalMark);
    forEachShare(getOperation(), [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      LegalForm form({nativeHalf, maxVectorLength, nativeDouble});
      auto check = [&](Operation *op) {
        return WalkResult(success(form.findFault(op).empty()));
      };
      for (LLVM::LLVMFuncOp function : functions)
        if (!function->walk<WalkOrder::PreOrder>(check).wasInterrupted())
          function->setDiscardableAttr(mark, builder.getUnitAttr());
    });
  }
};

} // namespace
} // namespace mlir::spv::legalize
