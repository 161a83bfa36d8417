//===- Arguments.h - Kernel arguments on the command line -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H
#define SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H

#include "Npy.h"
#include "SpvDialect/Runtime/Runtime.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace mlir::spv::run {

/// One word of the command line, and the memory behind it.
struct Argument {
  /// Returns what the runtime takes, which refers to this object.
  runtime::Argument get();

  std::string word;
  /// How errors refer to it.
  std::string label;
  /// All but the pointers.
  runtime::Argument fields;
  /// The id of a specialization constant.
  std::optional<uint32_t> constantId;

  /// A value, as it lies in memory.
  std::string bytes;
  /// The contents of a buffer or an image.
  std::optional<NpyArray> array;
  llvm::SmallVector<int64_t, 4> shape;
  /// Where `array` goes after the launch, or empty.
  std::string outputPath;
};

/// Parses each word, and reads the file that it names. The runtime checks the
/// results against the kernel, which here only says how to read some forms.
llvm::Expected<std::vector<Argument>>
parseArguments(llvm::ArrayRef<std::string> words,
               const SpvRtKernelInfo &kernel);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H
