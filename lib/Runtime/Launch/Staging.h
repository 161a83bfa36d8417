//===- Staging.h - Brings a launch's arrays to the device -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_LAUNCH_STAGING_H
#define SPVDIALECT_LIB_RUNTIME_LAUNCH_STAGING_H

#include "Launch/Launch.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::spv::rt {

/// Gives temporary buffers and images to the arguments that a kernel cannot use
/// where they are: host arrays, and views that are not aligned. Arguments that
/// overlap share one buffer, so that the kernel sees the overlap.
class Staging {
public:
  Staging(Device &device, Launch &launch) : device(device), launch(launch) {}

  /// Afterwards each array is in aligned memory of the device.
  llvm::Error bringIn();
  /// Copies back what the kernel may have written, and waits if that is on the
  /// host or the launch is timed.
  llvm::Error takeBack();

private:
  /// A slot whose contents must return to `offset` in `memory`, or on the host.
  struct Return {
    const Slot *slot;
    const Memory *memory;
    uint64_t offset;
  };

  llvm::Error pack(Slot &slot);
  llvm::Error stageImage(Slot &slot);
  llvm::Error stageOverlapping(llvm::ArrayRef<Slot *> slots);
  /// Copies `slots` to one new buffer, which stands for their memory from
  /// `base` on.
  llvm::Error move(llvm::ArrayRef<Slot *> slots, uint64_t base);
  bool canAlign(const Slot &slot, uint64_t base) const;
  /// Moves the start of a memref back to an aligned byte, and raises its
  /// offset.
  void align(Slot &slot);

  Device &device;
  Launch &launch;
  std::vector<std::shared_ptr<Memory>> buffers;
  std::vector<std::shared_ptr<Image>> images;
  std::vector<
      std::pair<const Slot *, std::unique_ptr<llvm::WritableMemoryBuffer>>>
      packedArrays;
  std::vector<Return> returns;
};

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_LAUNCH_STAGING_H
