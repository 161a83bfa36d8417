//===- TargetEnv.h - What a target environment allows -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_TRANSFORMS_TARGETENV_H
#define SPVDIALECT_DIALECT_TRANSFORMS_TARGETENV_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace mlir::spv {

enum class Capability : uint32_t;

/// A string on any op, with the target of the modules inside it.
inline constexpr StringLiteral kTargetEnvAttrName = "spv.target_env";

/// A matrix multiplication that a device has: (m x k) times (k x n).
struct MatrixShape {
  uint32_t m = 0, n = 0, k = 0;
  /// Types as MLIR spells them, or empty for any.
  std::string operandType, accumulatorType;
};

/// What a device has only so much of. `getName` spells each as Vulkan does.
enum class Limit : uint8_t {
  GroupItems,
  GroupSizeX,
  GroupSizeY,
  GroupSizeZ,
  WorkgroupBytes,
  PushConstantBytes,
  UniformBufferBytes,
  DescriptorSets,
  StorageBuffers,
  UniformBuffers,
  Samplers,
  SampledImages,
  StorageImages,
  InputAttachments,
};

StringRef getName(Limit limit);

/// A target is a name and any number of changes: `+` allows a capability or an
/// extension, `-` forbids it, and `~` uses it only where nothing else will do.
///
///   opencl+Float16-Int64Atomics
///
/// Further changes state facts about a device:
///
///   +spv1.4                              the highest version
///   +matrix16x8x16_f16_f32               a shape of cooperative matrices
///   +subgroup32                          a size that subgroups can have
///   +DenormPreserve_f16_f64              a capability for only some floats
///   +maxComputeSharedMemorySize=49152    a limit
class TargetEnv {
public:
  enum class Api : uint8_t { Any, OpenCL, Vulkan };

  /// Allows everything.
  TargetEnv() = default;

  /// The name may be left out, to change the target that allows everything.
  static llvm::Expected<TargetEnv> parse(StringRef text);
  /// Reports a failure at `op`.
  static std::optional<TargetEnv> parse(StringRef text, Operation *op);

  /// The text that the target was parsed from.
  StringRef getSpelling() const { return spelling; }
  /// Empty if there is none.
  StringRef getName() const;
  Api getApi() const;
  /// Whether it stands for every device of one version of its API.
  bool isVersioned() const;
  bool isVulkan() const { return getApi() == Api::Vulkan; }
  Version getMinVersion() const;
  Version getMaxVersion() const;

  bool allows(Capability capability) const;
  /// Whether the extension may be used other than for a capability's sake.
  bool allows(Extension extension) const;

  /// Whether the capability is allowed, is not avoided, and either needs no
  /// extension or was asked for. A lowering emulates the rest where it can.
  bool prefers(Capability capability) const;

  /// Whether the capability or extension was added by name.
  bool requests(Capability capability) const {
    return getChange(capability) == Change::Allow;
  }
  bool requests(Extension extension) const {
    return getChange(extension) == Change::Allow;
  }

  /// Whether the capability, if the target has it, is also for such floats.
  bool covers(Capability capability, unsigned floatWidth) const;
  /// Whether a shader may ask for SignedZeroInfNanPreserve on such floats.
  bool preservesSpecialFloats(unsigned width) const;
  /// Empty if the target does not say.
  ArrayRef<MatrixShape> getMatrixShapes() const { return matrixShapes; }
  /// Every size that a subgroup can have, in ascending order. Empty if the
  /// target does not say.
  ArrayRef<uint32_t> getSubgroupSizes() const { return subgroupSizes; }
  /// What the target states, or else what its version of Vulkan guarantees.
  std::optional<uint64_t> getLimit(Limit limit) const;
  /// Whether `getLimit` gives a number for any limit.
  bool hasLimits() const;

  bool avoids(Capability capability) const;
  bool avoids(Extension extension) const;
  bool forbids(Extension extension) const;

private:
  struct Profile;
  enum class Change : char { None, Allow = '+', Forbid = '-', Avoid = '~' };

  static ArrayRef<Profile> getProfiles();
  llvm::Error apply(Change change, StringRef word);
  llvm::Error addLimit(StringRef name, StringRef amount);
  Change getChange(Capability capability) const;
  Change getChange(Extension extension) const;

  std::string spelling;
  const Profile *profile = nullptr;
  llvm::SmallDenseMap<uint32_t, Change> capabilities, extensions;
  std::optional<Version> maxVersion;
  std::vector<MatrixShape> matrixShapes;
  std::vector<uint32_t> subgroupSizes;
  /// The sum of the widths that a capability is confined to.
  llvm::SmallDenseMap<uint32_t, unsigned> floatWidths;
  llvm::SmallDenseMap<uint32_t, uint64_t> limits;
};

/// The version, extensions and implied capabilities of a capability.
const Availability &getAvailability(Capability capability);

/// Whether declaring `capability` declares `other`. Each implies itself.
bool implies(Capability capability, Capability other);

/// Whether the extension is Khronos's or several vendors'.
bool isPortable(Extension extension);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_TRANSFORMS_TARGETENV_H
