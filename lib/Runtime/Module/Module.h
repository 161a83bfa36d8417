//===- Module.h - What a launch must know of a module -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_MODULE_MODULE_H
#define SPVDIALECT_LIB_RUNTIME_MODULE_MODULE_H

#include "Module/Types.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace mlir::spv::rt {

struct Instruction;

SpvRtParameterKind getParameterKind(abi::Kind kind);

/// From an OpTypeBool, OpTypeInt or OpTypeFloat. Any other is of unknown kind.
SpvRtType decodeNumberType(const Instruction &instruction);

/// How a kernel sees the texels of an image.
enum class TexelKind : uint8_t { Any, Float, Signed, Unsigned };

struct ImageType {
  /// 1, 2 or 3, not counting an array's layers.
  unsigned dimensions = 1;
  bool isBuffer = false;
  bool isArray = false;
  bool isDepth = false;
  TexelKind texelKind = TexelKind::Any;
  /// The format that a shader requires, such as "Rgba8", or empty.
  llvm::StringRef format;

  /// From an OpTypeImage. None for what no array can stand for, such as a cube.
  static std::optional<ImageType> decode(const Instruction &instruction);
};

struct Parameter {
  /// Empty if the module has no name for it.
  std::string name;
  SpvRtParameterKind kind = SpvRtParameterUnsupported;
  /// The bytes of a value.
  uint64_t size = 0;
  /// Of a value or of a memref's elements.
  SpvRtType type = {};
  /// A memref's sizes, with -1 for those that the host gives.
  std::vector<int64_t> shape;
  ImageType image;
  bool mayWrite = false;
  /// What the reflection says of it.
  abi::Argument slot;
  /// Whether a shader has no variable for it, and so no image type.
  bool isUnused = false;
  /// For a shader's own resource, its descriptors; 0 if the host chooses.
  uint64_t count = 1;
};

/// Says what `parameter` takes, such as "a value of type f32".
std::string describe(const Parameter &parameter);

using Extent = std::array<uint64_t, 3>;

/// Returns "X,Y,Z".
std::string formatExtent(const Extent &extent);

using BindingKey = std::pair<uint32_t, uint32_t>;

/// The sizes M, N and K of a cooperative matrix product, and the types of A, B,
/// C and the result as MLIR spells them, without signs.
struct MatrixProduct {
  Extent size;
  std::array<std::string, 4> types;
};

/// What only Vulkan needs to know of an entry point.
struct Shader {
  /// The resources that the user fills by set and binding.
  std::map<BindingKey, Parameter> descriptors;
  /// The bytes of push constants that the user gives.
  uint64_t pushConstantSize = 0;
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
  SpvRtApi api = SpvRtApiOpenCL;
  bool isGraphics = false;
  std::optional<Extent> requiredGroupSize;
  Extent defaultGroupSize = {1, 1, 1};
  std::vector<Parameter> parameters;
  /// Points into the module's reflection, if that lists the entry point.
  const abi::Kernel *kernel = nullptr;
  Shader shader;
  /// Whether a launch may leave something in the program's fault status.
  bool mayFault = false;

  /// What the C interface shows, and the storage behind it.
  SpvRtKernelInfo info = {};
  std::vector<SpvRtParameter> shownParameters;
  std::vector<std::string> descriptions;
};

struct SpecConstant {
  /// A value with the constant's name and type.
  Parameter parameter;
  /// Whether its type is a signed integer, whose literals extend their sign.
  bool isSigned = false;
  /// Where each instruction with this SpecId starts, in words.
  std::vector<size_t> offsets;
};

/// A binary and what it declares. It belongs to no device, and any thread may
/// use it.
class Module {
public:
  /// This does not validate the binary.
  static llvm::Expected<std::shared_ptr<Module>> read(llvm::StringRef binary);

  /// Returns all that the module and its reflection say of the entry point
  /// called `name`, or an error that lists those there are.
  llvm::Expected<const EntryPoint &> getEntryPoint(llvm::StringRef name) const;

  /// In the host's byte order.
  std::vector<uint32_t> words;
  /// The SPIR-V version, such as "1.4".
  std::string version;
  unsigned pointerBits = 64;
  /// As the binary declares them, without what the reflection adds.
  std::vector<EntryPoint> entryPoints;
  std::map<uint32_t, SpecConstant> specConstants;
  /// Empty unless `hasReflection`.
  abi::Reflection reflection;
  bool hasReflection = false;
  /// The kernels to launch after loading and before unloading.
  std::vector<std::string> constructors, destructors;
  /// Where the OpExecutionMode instructions lie that ask a driver to run those.
  std::vector<size_t> lifetimeModes;

  /// The same kernels for a device that lacks their matrix shapes, or null.
  std::shared_ptr<const Module> fallback;

  SpvRtModuleInfo info = {};

private:
  /// Adds the reflection's facts, and fills in `info`.
  void summarize();
  /// Takes a symbol, or the name in the source of one C++ kernel.
  llvm::Expected<const EntryPoint &> findEntryPoint(llvm::StringRef name) const;

  std::vector<const char *> kernelNames;
  std::vector<SpvRtSymbol> shownVariables, shownConstants;
  mutable std::mutex mutex;
  mutable llvm::StringMap<std::unique_ptr<EntryPoint>> describedEntries;
};

/// Fills in `entry.shader` and the group size from the module's instructions.
llvm::Error scanShader(const Module &module, EntryPoint &entry);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_MODULE_MODULE_H
