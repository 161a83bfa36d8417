//===- Module.h - What a launch must know of a module -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_MODULE_H
#define SPVDIALECT_TOOLS_SPV_RUN_MODULE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mlir::spv::run {

enum class ArgumentKind : uint8_t { Buffer, Value, Local, Image, Sampler };

/// An integer or float, or a vector of them.
struct NumericType {
  bool isFloat = false;
  bool isBFloat = false;
  unsigned bits = 0;
  unsigned lanes = 1;

  /// A vector of three takes the room of four.
  uint64_t getSize() const {
    return uint64_t{bits / 8} * (lanes == 3 ? 4 : lanes);
  }

  /// Returns a name such as "f32" or "4 x i8".
  std::string getName() const;
};

struct ImageType {
  /// 1, 2 or 3, not counting an array's layers.
  unsigned dimensions = 1;
  bool isBuffer = false;
  bool isArray = false;
  bool isDepth = false;
};

struct Parameter {
  /// Empty if the module has no name for it.
  std::string name;
  /// None for what no command line can supply, such as a pipe.
  std::optional<ArgumentKind> kind;
  /// The bytes of a value.
  uint64_t size = 0;
  /// Set for a value that is no struct or array.
  std::optional<NumericType> numeric;
  ImageType image;
};

using Extent = std::array<uint64_t, 3>;

struct EntryPoint {
  std::string name;
  /// Whether the execution model is Kernel, and not one of Vulkan's.
  bool isKernel = false;
  std::optional<Extent> requiredGroupSize;
  std::vector<Parameter> parameters;
};

struct Module {
  /// In the host's byte order.
  std::vector<uint32_t> words;
  /// The SPIR-V version, such as "1.4".
  std::string version;
  unsigned pointerBits = 64;
  std::vector<EntryPoint> entryPoints;
};

/// Finds the entry points of a binary. This does not validate it.
llvm::Expected<Module> scanModule(llvm::StringRef binary);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_MODULE_H
