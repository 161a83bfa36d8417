//===- HostCalls.h - What lowered host programs call --------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// --gpu-lower-to-spv-pipeline emits calls of these functions, which are in
// libSpvRuntime.so. It builds each structure as an array of 64-bit words.
//
// Each function but the last returns null, or an error message that lasts until
// the thread calls it again. Any thread may call them; they run one at a time.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_C_HOSTCALLS_H
#define SPVDIALECT_C_HOSTCALLS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Element (i, j) lies `offset + i * strides[0] + j * strides[1]` elements
/// after `address`. Elements of under 8 bits are packed, the first lowest.
typedef struct SpvRtHostMemRef {
  uint64_t address, elementBits;
  int64_t offset;
  uint64_t rank;
  const int64_t *sizes, *strides;
} SpvRtHostMemRef;

typedef enum SpvRtHostArgumentKind {
  /// `number` bytes at `data`.
  SpvRtHostArgumentValue,
  /// An index in `number`, which takes the width that the kernel gives it.
  SpvRtHostArgumentIndex,
  /// A SpvRtHostMemRef at `data`.
  SpvRtHostArgumentMemRef,
  /// A dynamic size, stride or offset of the last memref, in `number`.
  SpvRtHostArgumentLayout,
  /// An address in `number`, which is null or in the device's memory.
  SpvRtHostArgumentPointer
} SpvRtHostArgumentKind;

typedef struct SpvRtHostArgument {
  uint64_t kind;
  const void *data;
  int64_t number;
} SpvRtHostArgument;

typedef struct SpvRtHostLaunch {
  /// A SpvRtApi.
  uint64_t api;
  const void *binary;
  uint64_t binarySize;
  /// A variable of the program's for this binary, which starts as 0. The first
  /// launch loads the binary and notes that here.
  uint64_t *loaded;
  const char *kernel;
  int64_t groups[3], groupSize[3];
  /// The bytes of dynamic shared memory, or -1 if the launch states none.
  int64_t sharedSize;
  const SpvRtHostArgument *arguments;
  uint64_t argumentCount;
} SpvRtHostLaunch;

/// Chooses the calling thread's device, by its place among those of the
/// SpvRtApi `api` that take SPIR-V. The default is 0, which is the best.
const char *spvRtHostSetDevice(uint64_t api, int64_t number);

/// Allocates memory for `memref` and sets its address. The host may access the
/// memory only if `isShared` is not 0.
const char *spvRtHostAllocate(uint64_t api, uint64_t isShared,
                              SpvRtHostMemRef *memref);
const char *spvRtHostFree(uint64_t address);

/// These take memory of the host and of any device.
const char *spvRtHostCopy(const SpvRtHostMemRef *target,
                          const SpvRtHostMemRef *source);
const char *spvRtHostFill(const SpvRtHostMemRef *target, const void *element);

/// Queues a launch. If the kernel may write the host's memory, this waits for
/// it and stores the bytes that it changed.
const char *spvRtHostLaunch(const SpvRtHostLaunch *launch);

/// Waits for the work of all devices.
const char *spvRtHostWait(void);

/// Frees what the launches of a binary have loaded.
const char *spvRtHostUnload(uint64_t *loaded);

/// What kernels have printed since the last call, or null. The text lasts until
/// the thread calls this again.
const char *spvRtHostTakeOutput(void);

#ifdef __cplusplus
}
#endif

#endif // SPVDIALECT_C_HOSTCALLS_H
