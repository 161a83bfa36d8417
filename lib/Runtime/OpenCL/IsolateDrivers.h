//===- IsolateDrivers.h - Keeps a driver to its own LLVM --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_OPENCL_ISOLATEDRIVERS_H
#define SPVDIALECT_LIB_RUNTIME_OPENCL_ISOLATEDRIVERS_H

namespace mlir::spv::rt {

/// In a process that exports an LLVM, as mlir-runner does, loads the OpenCL
/// drivers so that each prefers its own libraries' symbols. Call it before the
/// loader is first used. PoCL's clang otherwise calls into the wrong release.
void isolateOpenCLDrivers();

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_OPENCL_ISOLATEDRIVERS_H
