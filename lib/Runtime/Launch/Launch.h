//===- Launch.h - A checked launch, for any API -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `bindLaunch` matches what the caller gives with what the kernel takes, and
// needs no device. `Staging` then brings arrays to the device, and a backend
// queues the result. None of this allocates for an ordinary launch.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_LAUNCH_LAUNCH_H
#define SPVDIALECT_LIB_RUNTIME_LAUNCH_LAUNCH_H

#include "Device.h"
#include "llvm/ADT/SmallString.h"

namespace mlir::spv::rt {

struct Grid {
  unsigned dimensions = 1;
  Extent groups = {1, 1, 1};
  Extent groupSize = {1, 1, 1};
  Extent offset = {0, 0, 0};
};

/// An array as the kernel will see it, counted in the items that were given.
struct ArrayView {
  llvm::SmallVector<int64_t, 4> shape, strides;
  uint64_t itemBits = 0;
};

/// What one parameter or descriptor gets.
struct Slot {
  /// How errors refer to it.
  std::string getLabel() const;
  bool isArray() const { return memory || isOnHost; }
  bool isResource() const { return number == 0; }

  const Parameter *parameter = nullptr;
  /// The argument that it comes from, or is derived from.
  const SpvRtArgument *given = nullptr;
  /// That argument's name, and its place among the parameters, counted from 1.
  llvm::StringRef name;
  uint32_t number = 0;
  /// Its index in an array of descriptors.
  uint32_t element = 0;

  /// A value, as it lies in memory. A resource's buffer may have one too.
  llvm::SmallString<16> bytes;

  /// An array has `size` bytes at `offset` in `memory`. On the host, `offset`
  /// is its address. Workgroup memory has only a size.
  const Memory *memory = nullptr;
  bool isOnHost = false;
  uint64_t offset = 0, size = 0;
  /// The bytes at its start that lie before the array that was given.
  uint64_t lead = 0;
  ArrayView view;
  /// Whether a host array's own strides differ from those of `view`.
  bool needsPacking = false;
  /// The index of the slot that holds this memref's offset, if it has one.
  std::optional<uint32_t> offsetSlot;

  const Image *image = nullptr;
  SpvRtImageInfo imageInfo = {};
  /// Whether the kernel needs an image here, but not the one that was given.
  bool isBlank = false;
};

struct Launch {
  explicit Launch(const EntryPoint &entry) : entry(entry) {}

  const EntryPoint &entry;
  Grid grid;
  /// One for each parameter, and then those given by set and binding.
  llvm::SmallVector<Slot, 12> slots;
  /// A shader's own.
  llvm::SmallString<128> pushConstants;
  uint64_t *nanoseconds = nullptr;
};

/// Fills in `launch`, which then refers to the arguments of `given`.
llvm::Error bindLaunch(const SpvRtLaunch &given, Launch &launch);

/// The error for an argument of the wrong kind or type.
llvm::Error makeMismatch(const Parameter &parameter, const llvm::Twine &given);
llvm::Error makeMismatch(const Parameter &parameter,
                         const SpvRtArgument &given);

/// Checks a value or converts a number. A parameter of size 0 takes any value.
llvm::Error getValueBytes(const SpvRtArgument &given,
                          const Parameter &parameter,
                          llvm::SmallVectorImpl<char> &bytes);

/// Stores the low bytes of `value` as an integer of `size` bytes, up to 8.
void storeInteger(uint64_t value, size_t size,
                  llvm::SmallVectorImpl<char> &bytes);

//===----------------------------------------------------------------------===//
// Arrays
//===----------------------------------------------------------------------===//

/// Checks `slot.given` against the parameter, and finds its bytes and its view.
/// With `isBase`, it is only the storage of a memref that the caller lays out.
llvm::Error bindArray(Slot &slot, bool isBase = false);

/// Returns a size or a stride of the array in `source`.
llvm::Expected<uint64_t> deriveFromArray(const abi::Derivation &derivation,
                                         const Slot &source);

/// Copies a host array that needs packing to row-major order, or back.
void packArray(const Slot &slot, char *packed);
void unpackArray(const Slot &slot, const char *packed);

//===----------------------------------------------------------------------===//
// Images and samplers
//===----------------------------------------------------------------------===//

/// Checks what a user gave, and returns it with 1 for each size that is unused.
llvm::Expected<SpvRtImageInfo> checkImageInfo(SpvRtImageInfo info);
uint64_t getImageSize(const SpvRtImageInfo &info);
/// Width, height and depth. Layers take the first that is unused.
Extent getImageExtent(const SpvRtImageInfo &info);
TexelKind getTexelKind(const SpvRtImageInfo &info);

/// OpenCL's numbers for a format, such as CL_RGBA and CL_FLOAT.
uint32_t getChannelOrder(const SpvRtImageInfo &info);
uint32_t getChannelType(const SpvRtImageInfo &info);

/// Checks an image, or a host array that stands for one, against the parameter.
llvm::Error bindImage(Slot &slot);
/// Gives the image of `source` to whichever of it and `alias` suits its texels.
void bindImageAlias(Slot &source, Slot &alias);
/// Checks the texels, once all aliases are bound.
llvm::Error checkTexels(const Slot &slot);

llvm::Error checkSampler(const SpvRtSampler &sampler);
/// To and from the CLK_ constants of OpenCL C.
uint32_t getSamplerBits(const SpvRtSampler &sampler);
SpvRtSampler getSampler(uint32_t bits);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_LAUNCH_LAUNCH_H
