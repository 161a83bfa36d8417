//===- VerifyLegalLLVM.cpp - Checks the legal form ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_VERIFYLEGALLLVMPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

namespace {
struct VerifyLegalLLVM
    : RewritingPass<impl::VerifyLegalLLVMPassBase<VerifyLegalLLVM>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    if (failed(checkTypesAreSupported(module)))
      return Outcome::Failed;
    LegalForm form({nativeHalf, maxVectorLength, nativeDouble});
    auto check = [&](Operation *op) {
      if (isMarkedLegal(op))
        return WalkResult::skip();
      std::string fault = form.findFault(op);
      if (fault.empty())
        return WalkResult::advance();
      return WalkResult(emitError(op->getLoc())
                        << "'" << op->getName()
                        << "' is not in the legal form: " << fault);
    };
    if (module->walk<WalkOrder::PreOrder>(check).wasInterrupted())
      return Outcome::Failed;
    removeLegalMarks(module);
    return Outcome::Changed;
  }
};
} // namespace

} // namespace mlir::spv::legalize
