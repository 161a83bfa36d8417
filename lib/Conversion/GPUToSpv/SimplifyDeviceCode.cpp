//===- SimplifyDeviceCode.cpp - The canonicalizer, for kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "SpvDialect/Dialect/IR/Dialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SIMPLIFYDEVICECODEPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

namespace {
struct SimplifyDeviceCodePass
    : Stage<spv::impl::SimplifyDeviceCodePassBase<SimplifyDeviceCodePass>> {
  LogicalResult run(ModuleOp module) override {
    RewritePatternSet patterns(&getContext());
    for (RegisteredOperationName name : getContext().getRegisteredOperations())
      // The patterns for casts of indices drop the truncation in a round trip.
      if (!isa<vector::VectorDialect, spv::SpvDialect>(name.getDialect()) &&
          !name.getStringRef().starts_with("arith.index_cast"))
        name.getCanonicalizationPatterns(patterns, &getContext());
    applyPatterns(module, std::move(patterns));
    return success();
  }
};
} // namespace
