//===- ConvertLLVMToSpv.cpp - Lowering the LLVM dialect -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CONVERTLLVMTOSPVPASS
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"

namespace {
struct ConvertLLVMToSpvPass
    : impl::ConvertLLVMToSpvPassBase<ConvertLLVMToSpvPass> {
  using Base::Base;

  template <typename To, typename From>
  friend To detail::copyLoweringOptions(const From &);

  void getDependentDialects(DialectRegistry &registry) const override {
    detail::registerLoweringDialects(registry);
  }

  void runOnOperation() override {
    OpPassManager stages(mlir::ModuleOp::getOperationName());
    if (failed(detail::addKernelLowering(
            stages, getOperation(),
            detail::copyLoweringOptions<LLVMToSpvOptions>(*this))) ||
        failed(runPipeline(stages, getOperation())))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::spv
