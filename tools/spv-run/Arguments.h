//===- Arguments.h - Kernel arguments on the command line -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H
#define SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H

#include "Module.h"
#include "Npy.h"

namespace mlir::spv::run {

struct Sampler {
  enum class Addressing : uint8_t {
    None,
    ClampToEdge,
    Clamp,
    Repeat,
    MirroredRepeat
  };
  Addressing addressing = Addressing::ClampToEdge;
  bool isLinear = false;
  bool isNormalized = false;
};

struct Argument {
  ArgumentKind kind = ArgumentKind::Value;
  /// How errors refer to it.
  std::string label;

  /// The contents of a buffer or image; none for a null pointer.
  std::optional<NpyArray> array;
  /// Where `array` goes after the launch, or empty.
  std::string outputPath;

  /// A value, as it lies in memory.
  std::string bytes;
  uint64_t localSize = 0;
  Sampler sampler;

  ImageType image;
  /// Width, height and depth. Layers take the first that is unused.
  Extent imageSize = {1, 1, 1};
  unsigned channels = 1;
  /// Whether the kernel sees integer texels as fractions of their range.
  bool isNormalized = false;
};

/// Parses one word per parameter of `entry`, reads the files that they name and
/// checks each against its parameter.
llvm::Expected<std::vector<Argument>>
parseArguments(llvm::ArrayRef<std::string> words, const EntryPoint &entry);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H
