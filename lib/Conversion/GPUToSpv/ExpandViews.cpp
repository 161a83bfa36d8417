//===- ExpandViews.cpp - Computes the offsets, sizes and strides of views -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDVIEWSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

namespace {
/// Upstream's own pass would merge blocks.
struct ExpandViewsPass
    : Stage<spv::impl::ExpandViewsPassBase<ExpandViewsPass>> {
  LogicalResult run(ModuleOp module) override {
    if (collect<memref::CollapseShapeOp, memref::ExpandShapeOp,
                memref::ExtractAlignedPointerAsIndexOp,
                memref::ExtractStridedMetadataOp, memref::ReshapeOp,
                memref::SubViewOp, memref::AtomicRMWOp>(module)
            .empty())
      return success();
    RewritePatternSet patterns(&getContext());
    memref::populateExpandOpsPatterns(patterns);
    memref::populateExpandStridedMetadataPatterns(patterns);
    applyPatterns(module, std::move(patterns));
    return success();
  }
};
} // namespace
