//===- Target.h - SPIR-V objects for gpu.binary -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_OFFLOADING_TARGET_H
#define SPVDIALECT_TARGET_OFFLOADING_TARGET_H

namespace mlir {
class DialectRegistry;

namespace spv {

/// Lets `--gpu-module-to-binary` compile for `#spv.target`, and for upstream's
/// `#spirv.target_env` unless that has a compiler already.
void registerOffloadingTarget(DialectRegistry &registry);

} // namespace spv
} // namespace mlir

#endif // SPVDIALECT_TARGET_OFFLOADING_TARGET_H
