//===- SimplifyDeviceCode.cpp - Folds integers and drops dead ops ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"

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
    for (Operation *op : orderByDominance(module))
      if (Value simpler = foldSoundly(op))
        replaceOp(op, simpler);
    eraseDeadOps(module);
    return success();
  }
};
} // namespace
