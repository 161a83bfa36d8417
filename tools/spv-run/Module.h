//===- Module.h - What a launch must know of a module -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_MODULE_H
#define SPVDIALECT_TOOLS_SPV_RUN_MODULE_H

#include "SpvDialect/Target/Reflection/Reflection.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mlir::spv::run {

struct Instruction;

enum class API : uint8_t { OpenCL, Vulkan };

enum class ArgumentKind : uint8_t { Buffer, Value, Local, Image, Sampler };

ArgumentKind getArgumentKind(abi::Kind kind);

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
  /// NumPy's letter for the texels that a shader reads or writes, or 0.
  char texelKind = 0;
  /// The format that a shader requires, such as "Rgba8", or empty.
  llvm::StringRef format;

  /// From an OpTypeImage. None for what no array can stand for, such as a cube.
  static std::optional<ImageType> decode(const Instruction &instruction);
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
  /// What the reflection says of it.
  abi::Argument slot;
  /// Whether a shader has no variable for it, and so no image type.
  bool isUnused = false;
};

using Extent = std::array<uint64_t, 3>;

/// A binding that the user fills by its set and number.
struct Descriptor : Parameter {
  /// 0 for an array that the host sizes.
  uint64_t count = 1;
};

using BindingKey = std::pair<uint32_t, uint32_t>;

/// The sizes M, N and K of a cooperative matrix product, and the types of A, B,
/// C and the result, without their signs.
struct MatrixProduct {
  Extent size;
  std::array<std::string, 4> types;
};

/// What only Vulkan needs to know of an entry point.
struct Shader {
  std::map<BindingKey, Descriptor> descriptors;
  /// The bytes of push constants that the user gives.
  uint64_t pushConstantSize = 0;
  /// The bytes of each specialization constant.
  std::map<uint32_t, uint64_t> specConstants;
  std::array<std::optional<uint32_t>, 3> groupSizeIds;
  /// Capabilities and SPIR-V extensions.
  std::set<std::string> declarations;
  /// Vulkan's names of the features and properties that those do not imply.
  std::set<std::string> features;
  std::vector<MatrixProduct> matrixProducts;
  /// Whether the entry point, and not just its module, has cooperative
  /// matrices.
  bool usesMatrices = false;
};

struct EntryPoint {
  std::string name;
  uint32_t function = 0;
  API api = API::OpenCL;
  bool isGraphics = false;
  std::optional<Extent> requiredGroupSize;
  Extent defaultGroupSize = {1, 1, 1};
  std::vector<Parameter> parameters;
  /// Points into the module's reflection, if that lists the entry point.
  const abi::Kernel *kernel = nullptr;
  Shader shader;
};

struct Module {
  /// In the host's byte order.
  std::vector<uint32_t> words;
  /// The SPIR-V version, such as "1.4".
  std::string version;
  unsigned pointerBits = 64;
  std::vector<EntryPoint> entryPoints;
  std::optional<abi::Reflection> reflection;
};

/// Finds the entry points of a binary. This does not validate it.
llvm::Expected<Module> scanModule(llvm::StringRef binary);

/// Fills in `entry.shader` and the group size from the module's instructions.
llvm::Error scanShader(const Module &module, EntryPoint &entry);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_MODULE_H
