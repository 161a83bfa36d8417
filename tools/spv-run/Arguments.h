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

  /// To and from the CLK_ constants of OpenCL C.
  uint32_t getBits() const;
  static Sampler fromBits(uint32_t bits);
};

struct Argument {
  ArgumentKind kind = ArgumentKind::Value;
  /// How errors refer to it.
  std::string label;
  /// Where Vulkan wants it, and its index in an array of descriptors.
  abi::Argument slot;
  uint32_t element = 0;
  /// Whether it was given by set and binding.
  bool isResource = false;
  /// Whether it is given but needs no object on a Vulkan device.
  bool isUnused = false;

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
  /// OpenCL's numbers for the format, such as CL_RGBA and CL_FLOAT.
  uint32_t channelOrder = 0, channelType = 0;

  /// NumPy's letter for the texels as a kernel sees them.
  char getTexelKind() const {
    return isNormalized || !array ? 'f' : array->kind;
  }
  llvm::StringRef getData() const { return array ? array->data : bytes; }
};

/// Says what `parameter` takes, and in which form.
std::string describe(const Parameter &parameter);

/// Parses one word, reads the file that it names and checks it. A value's
/// parameter of size 0 takes any size.
llvm::Error parseArgument(llvm::StringRef word, const Parameter &parameter,
                          Argument &argument);

struct ArgumentList {
  /// One for each parameter, and then those given by set and binding.
  std::vector<Argument> arguments;
  std::string pushConstants;
  std::map<uint32_t, std::string> specConstants;
};

/// Parses a command line's arguments, and adds those that follow from them.
llvm::Expected<ArgumentList> parseArguments(llvm::ArrayRef<std::string> words,
                                            const EntryPoint &entry);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_ARGUMENTS_H
