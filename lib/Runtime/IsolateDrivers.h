//===- IsolateDrivers.h - Keeps a driver to its own LLVM --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_ISOLATEDRIVERS_H
#define SPVDIALECT_LIB_RUNTIME_ISOLATEDRIVERS_H

namespace mlir::spv::rt {

/// In a process that exports an LLVM, as mlir-runner does, loads the OpenCL
/// drivers so that each prefers its own libraries' symbols. Call it before the
/// loader is first used. PoCL's clang otherwise calls into the wrong release.
void isolateOpenCLDrivers();

/// Makes each release of LLVM in the process use its own static variables. Call
/// it after a driver was loaded, and before it compiles anything.
///
/// GCC marks the statics of inline functions as unique, and glibc then shares
/// each across the process, whatever its version. conda-forge's PoCL and
/// lavapipe would share tables of functions, and crash in each other's LLVM.
void separateLLVMReleases();

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_ISOLATEDRIVERS_H
