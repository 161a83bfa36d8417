//===- Reflection.h - How a host launches a module's kernels ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler writes this into the module as JSON, in OpSourceExtension
// instructions that start with `kReflectionPrefix` and are joined in order.
// docs/abi.md describes the format. This library knows no MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_REFLECTION_REFLECTION_H
#define SPVDIALECT_TARGET_REFLECTION_REFLECTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace mlir::spv::abi {

inline constexpr unsigned kVersion = 1;
inline constexpr llvm::StringLiteral kReflectionPrefix = "SpvDialect.abi:";

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
};

/// What a host provides for an argument or a resource.
enum class Kind {
  /// A storage buffer on Vulkan; a memory object on OpenCL.
  Buffer,
  /// One with a `size` holds a value of that many bytes.
  UniformBuffer,
  /// A buffer's device address, as 8 bytes of the argument block.
  Address,
  /// Bytes of the argument block, or of a storage buffer if it has a binding.
  Value,
  /// Workgroup memory whose size the host chooses.
  Local,
  SampledImage,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  Sampler,
};

/// An argument that follows from another, so that no user gives it.
struct Derivation {
  enum class What {
    /// Of an array, in elements.
    Size,
    Stride,
    Offset,
    /// Of an image, as OpenCL's CL_RGBA, CL_FLOAT and so on.
    ChannelOrder,
    ChannelType,
    /// Of a sampler, as the CLK_ constants of OpenCL C.
    SamplerBits,
    /// An image's place for when it has another type of texel.
    Alias,
  };
  What what = What::Size;
  uint32_t argument = 0;
  uint32_t dimension = 0;
  /// Of a Size or a Stride whose elements are not the array's items, but parts
  /// of bytes or vectors: the bits of one. A Size that has it is the last.
  uint32_t elementBits = 0;
};

struct Argument {
  std::string name;
  Kind kind = Kind::Buffer;
  std::optional<Binding> binding;
  /// Where a Value or an Address lies in the argument block.
  uint32_t offset = 0;
  uint32_t size = 0;
  /// The specialization constant that holds a Local's bytes.
  uint32_t specId = 0;
  /// The most bytes that the kernel can address in a Buffer, or 0 for any.
  uint64_t maxSize = 0;
  std::optional<Derivation> derivation;
};

/// A descriptor that is no argument, and has one binding in the whole module.
struct Resource {
  enum class Role {
    /// Declared by the source, and filled by the user.
    User,
    /// The module's variables: `data` at first, and kept between launches.
    Globals,
    /// Receives what the kernel prints.
    Printf,
    /// A sampler with the OpenCL sampler bits `value`.
    LiteralSampler,
  };
  std::string name;
  Role role = Role::User;
  Kind kind = Kind::Buffer;
  Binding binding;
  /// The number of descriptors, or 0 for an array that the host sizes.
  uint32_t count = 1;
  uint32_t value = 0;
  /// Globals has `size` bytes, which are zero after `data`.
  uint64_t size = 0;
  std::vector<uint8_t> data;
  /// The formats and `%s` arguments that Printf's records refer to by index.
  std::vector<std::string> strings;
};

struct Kernel {
  std::string name;
  std::vector<Argument> arguments;
  /// Indices into the module's resources.
  std::vector<uint32_t> resources;
  /// The first bytes of the argument block are push constants. The rest fill
  /// the storage buffer at `overflow`, from its start.
  uint32_t pushConstantSize = 0;
  uint32_t overflowSize = 0;
  std::optional<Binding> overflow;
  std::optional<std::array<uint32_t, 3>> requiredGroupSize;
  std::optional<uint32_t> requiredSubgroupSize;
  /// Bytes for each work-item, and for each group without Local arguments.
  uint64_t privateSize = 0;
  uint64_t workgroupSize = 0;
};

struct Reflection {
  std::vector<Kernel> kernels;
  std::vector<Resource> resources;
  /// Ids of 32-bit specialization constants. The host sets the group size even
  /// for a kernel that requires one. The others default to 0 and to 3.
  std::optional<std::array<uint32_t, 3>> groupSizeIds;
  std::optional<std::array<uint32_t, 3>> globalOffsetIds;
  std::optional<uint32_t> workDimensionId;
};

std::string toJSON(const Reflection &reflection, bool pretty = false);
/// Fails on malformed text, on an index that refers to nothing and on a version
/// that is newer than `kVersion`.
llvm::Expected<Reflection> fromJSON(llvm::StringRef json);

/// The operands of the OpSourceExtension instructions that carry `reflection`.
std::vector<std::string> toModuleStrings(const Reflection &reflection);
/// The reflection of a binary in the machine's byte order, if it has one.
llvm::Expected<std::optional<Reflection>>
readReflection(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::abi

#endif // SPVDIALECT_TARGET_REFLECTION_REFLECTION_H
