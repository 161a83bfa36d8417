//===- OutputFiles.h - Writes all of several files, or none -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_OUTPUTFILES_H
#define SPVDIALECT_SUPPORT_OUTPUTFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace mlir::spv {

struct OutputFile {
  /// A file that holds `bytes`, which must outlive it.
  static OutputFile withBytes(llvm::StringRef path, llvm::StringRef bytes);

  /// "-" is the standard output.
  std::string path;
  std::function<void(llvm::raw_ostream &)> write;
  /// If it is not empty, an error about this file starts with it.
  std::string label = {};
};

/// Refuses a path that cannot be written, and two paths of the same file.
llvm::Error checkOutputFiles(llvm::ArrayRef<OutputFile> files);

/// Writes each file beside its destination, and renames them only when all are
/// complete. A device or a pipe is written directly, just before the renames.
llvm::Error writeOutputFiles(llvm::ArrayRef<OutputFile> files);

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_OUTPUTFILES_H
