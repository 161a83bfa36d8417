//===- Files.h - Input and output for the tools -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function reports its own errors, under the name `tool`.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_COMMON_FILES_H
#define SPVDIALECT_TOOLS_COMMON_FILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::spv {

/// Reads a file, or standard input for "-". Text loses its byte-order mark.
/// Returns null after an error.
std::unique_ptr<llvm::MemoryBuffer> readInput(StringRef tool, StringRef path);

/// Refuses text that MLIR's parser must not be given, such as an empty file.
LogicalResult checkMLIRInput(llvm::MemoryBufferRef input);

struct Output {
  StringRef path, bytes;
};

/// Writes all of the outputs, or leaves each existing file as it was.
LogicalResult writeOutputs(StringRef tool, ArrayRef<Output> outputs);

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_COMMON_FILES_H
