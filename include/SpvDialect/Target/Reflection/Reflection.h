//===- Reflection.h - How a host launches a module's kernels ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler writes this into the module as JSON, in OpSourceExtension
// instructions that start with `kReflectionPrefix` and are joined in order.
// docs/reference/abi.md describes the format. This library knows no MLIR.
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

/// The latest version. A reflection states the lowest that its host needs.
inline constexpr unsigned kVersion = 2;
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

/// A number, or a vector of numbers.
struct NumberType {
  /// One lane, as MLIR spells it: i32, f16, f8E4M3FN or complex<f32>.
  std::string name;
  /// What a lane takes in memory: 8 for an i1, and 4 for a packed i4.
  uint32_t bits = 0;
  uint32_t lanes = 1;
};

/// The dimensions of a memref, in elements. A size or a stride of 0 is left to
/// the host, as is an offset that has a derived argument.
struct ArrayLayout {
  std::vector<uint64_t> shape;
  /// Empty if the rows lie one after another.
  std::vector<uint64_t> strides;
  uint64_t offset = 0;
};

/// What a kernel takes for the address of a buffer behind a descriptor.
struct MadeUpAddress {
  /// The specialization constant with the low word. The next has the high one.
  uint32_t specId = 0;
  /// Their default, which is not null and is far from any other argument's.
  uint64_t value = 0;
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
  /// The fewest bytes that a buffer may have.
  uint64_t minSize = 0;
  std::optional<Derivation> derivation;
  /// Of a Value that is a number or a vector, or of a memref's elements.
  std::optional<NumberType> type;
  /// Only a memref has this.
  std::optional<ArrayLayout> array;
  /// The kernel never writes the buffer through this argument.
  bool isReadOnly = false;
  /// Only a buffer whose address the kernel observes has this.
  std::optional<MadeUpAddress> madeUpAddress;
  /// The offsets in a Value of the pointers that may lead to buffers.
  std::vector<uint32_t> pointers;
};

/// What a kernel leaves when it traps. The host zeroes it beforehand.
struct FaultStatus {
  /// One more than the index of the first fault in `Reflection::faults`.
  uint32_t code = 0;
  /// The global id of the work-item.
  std::array<uint32_t, 3> workItem = {};
};

/// A trap or an assertion. Any part may be unknown.
struct Fault {
  std::string message;
  std::string function;
  /// Without its folder.
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// A variable of the module that the host can read and write.
struct Variable {
  std::string name;
  uint64_t size = 0;
  /// Of the number or vector that it is, or is an array of.
  std::optional<NumberType> type;
  /// On Vulkan, the index of the resource that holds it, and its place there.
  uint32_t resource = 0;
  uint64_t offset = 0;
};

/// A specialization constant that the source declares.
struct SpecConstant {
  /// Empty if the source gives none.
  std::string name;
  uint32_t id = 0;
  NumberType type;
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
  /// This Globals resource holds a FaultStatus and nothing else.
  bool isFaultStatus = false;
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
  /// The most work-items that a group may have, or 0 for any number.
  uint32_t maxGroupSize = 0;
  /// The results are wrong in a smaller subgroup.
  uint32_t minSubgroupSize = 0;
  /// The group size in x must be a multiple of the subgroup size.
  bool needsFullSubgroups = false;
  /// The lanes of the warps that the kernel emulates unless the host sets
  /// `Reflection::nativeWarpsId`, or 0 if there is no such choice.
  uint32_t warpSize = 0;
  /// The workgroup memory that the emulation takes for each work-item, in bytes
  /// and beyond `workgroupSize`.
  uint32_t warpScratchSize = 0;
  /// On Vulkan, the kernel takes a pointer in memory for a device address.
  bool usesAddresses = false;
  /// On OpenCL, the entry point that does the same and reports faults. Its one
  /// further argument is a buffer with a FaultStatus.
  std::string checkedEntry;
};

struct Reflection {
  std::vector<Kernel> kernels;
  std::vector<Resource> resources;
  /// Ids of 32-bit specialization constants. The host sets the group size even
  /// for a kernel that requires one. The others default to 0 and to 3.
  std::optional<std::array<uint32_t, 3>> groupSizeIds;
  std::optional<std::array<uint32_t, 3>> globalOffsetIds;
  std::optional<uint32_t> workDimensionId;
  /// The 32-bit specialization constant that is 1 if subgroups can be warps.
  std::optional<uint32_t> nativeWarpsId;
  std::vector<SpecConstant> specConstants;
  std::vector<Fault> faults;
  std::vector<Variable> variables;
  /// On OpenCL, the entry point that copies between a variable and a buffer.
  std::string copyEntry;
  /// Kernels without arguments. One work-item runs each, in this order, before
  /// the first launch and after the last.
  std::vector<std::string> constructors;
  std::vector<std::string> destructors;
};

/// The lowest version whose hosts get right results from the module.
inline unsigned getVersion(const Reflection &reflection) {
  return reflection.constructors.empty() ? 1 : 2;
}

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
