//===- KernelBinaries.h - Kernel binaries as LLVM IR ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_COMPILER_KERNELBINARIES_H
#define SPVDIALECT_LIB_COMPILER_KERNELBINARIES_H

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"

namespace mlir::spv::detail {

/// Whether a binary that is the only input must go back to LLVM IR, since the
/// options ask for what it cannot give as it is.
bool needsLoweringAgain(spv::ModuleOp binary, llvm::MemoryBufferRef bytes,
                        const CompileOptions &options);

/// Adds to `target` what `binary` declares beyond it.
void addRequirements(spv::ModuleOp binary, std::string &target);

/// The bitcode for `parent`, which holds only the Kernel module that was read
/// from `bytes`, and is changed.
FailureOr<std::string> convertToBitcode(mlir::ModuleOp parent,
                                        llvm::MemoryBufferRef bytes);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_COMPILER_KERNELBINARIES_H
