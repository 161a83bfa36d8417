//===- Import.h - LLVM IR to the LLVM dialect -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_LLVMIMPORT_IMPORT_H
#define SPVDIALECT_TARGET_LLVMIMPORT_IMPORT_H

#include "SpvDialect/Support/KernelSelection.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::spv {

struct ImportOptions {
  /// Whether to import debug information. Locations keep its lines either way.
  bool debugInfo = true;
  /// Turns a crash on damaged bitcode into an error, with `runWithRecovery`.
  /// Has no effect if all inputs are text.
  bool isolate = true;
  /// What this does not need is left out, and so is never refused. A kernel
  /// that a selected one calls stays a kernel until `--spv-select-kernels`.
  KernelSelection selection;
};

/// Reads each input, as text or bitcode, links them and imports the result.
/// Unlike upstream's import, this keeps what matters to SPIR-V (see
/// LLVMMetadata.h) and gives every operation a location. Returns null after
/// reporting an error.
OwningOpRef<mlir::ModuleOp> importLLVMIR(ArrayRef<llvm::MemoryBufferRef> inputs,
                                         MLIRContext *context,
                                         const ImportOptions &options = {});

/// Whether `input` starts as LLVM bitcode does.
bool isBitcode(llvm::MemoryBufferRef input);

/// Registers `--import-llvm` and `--mlir-to-llvmir`.
void registerLLVMIRTranslations();

} // namespace mlir::spv

#endif // SPVDIALECT_TARGET_LLVMIMPORT_IMPORT_H
