//===- LowerVectors.cpp - Simplifies the vector ops of host code ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostMemory.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERHOSTVECTORSPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::host;

/// Each set of patterns runs on what the one before it leaves.
static constexpr void (*kSteps[])(RewritePatternSet &) = {
    [](RewritePatternSet &patterns) {
      vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
      vector::MaskOp::getCanonicalizationPatterns(patterns,
                                                  patterns.getContext());
      vector::populateVectorMultiReductionLoweringPatterns(
          patterns, vector::VectorMultiReductionLowering::InnerReduction);
      vector::populateVectorScanLoweringPatterns(patterns);
      vector::populateVectorTransferPermutationMapLoweringPatterns(patterns);
    },
    [](RewritePatternSet &patterns) {
      // Loops would allocate on the stack each time that a transfer runs.
      populateVectorToSCFConversionPatterns(
          patterns, VectorTransferToSCFOptions().enableFullUnroll());
    },
    [](RewritePatternSet &patterns) {
      vector::populateVectorMaskMaterializationPatterns(
          patterns, /*force32BitVectorIndices=*/false);
      vector::populateVectorTransferLoweringPatterns(patterns,
                                                     /*maxTransferRank=*/1);
    },
};

namespace {
struct LowerHostVectorsPass
    : HostPass<spv::impl::LowerHostVectorsPassBase<LowerHostVectorsPass>> {
  LogicalResult run(ModuleOp module) override {
    for (auto populate : kSteps) {
      RewritePatternSet patterns(&getContext());
      populate(patterns);
      // An op that is left gets its own error later.
      (void)applyPatternsGreedily(module, std::move(patterns));
    }
    return success();
  }
};
} // namespace
