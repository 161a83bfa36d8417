//===- Runtime.h - The C interface to the runtime -----------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libSpvRuntime.so runs SPIR-V on Vulkan and OpenCL. This header needs neither
// MLIR nor the headers of those APIs. docs/reference/runtime.md is the manual.
//
//   bytes -> SpvRtModule -+-> SpvRtProgram -> SpvRtKernel -> spvRtLaunch
//            SpvRtDevice -+-> SpvRtBuffer, SpvRtImage ---------^
//
// - A function that can fail returns an error, or null for success.
// - The caller releases each handle once, in any order. An object lives on
//   while other objects or queued work need it. Releasing null does nothing.
// - Any thread may call any function. Each device has one queue, which runs its
//   work in the order of the calls.
// - No argument needs to outlive its call. A returned pointer lives as long as
//   the handle that it came from.
// - Start each structure from zeros, which are the defaults.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_C_RUNTIME_H
#define SPVDIALECT_C_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SpvRtErrorImpl *SpvRtError;
typedef struct SpvRtDeviceImpl *SpvRtDevice;
typedef struct SpvRtBufferImpl *SpvRtBuffer;
typedef struct SpvRtImageImpl *SpvRtImage;
typedef struct SpvRtModuleImpl *SpvRtModule;
typedef struct SpvRtProgramImpl *SpvRtProgram;
typedef struct SpvRtKernelImpl *SpvRtKernel;

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

/// The process can go on after each kind. A lost device fails all further work.
typedef enum SpvRtErrorKind {
  /// A wrong argument or a damaged module.
  SpvRtErrorInvalid,
  /// There is no device, or it lacks a feature, or a limit is exceeded.
  SpvRtErrorUnsupported,
  SpvRtErrorOutOfMemory,
  /// A kernel trapped, failed an assertion or filled its printf buffer. The
  /// next call that waits for the device reports this, once.
  SpvRtErrorKernel,
  /// The driver failed, or the validation layers objected.
  SpvRtErrorDriver,
  SpvRtErrorDeviceLost
} SpvRtErrorKind;

SpvRtErrorKind spvRtErrorGetKind(SpvRtError error);
const char *spvRtErrorGetMessage(SpvRtError error);
void spvRtErrorRelease(SpvRtError error);

//===----------------------------------------------------------------------===//
// Types of values and of the items of arrays
//===----------------------------------------------------------------------===//

typedef enum SpvRtTypeKind {
  /// Plain bytes, such as a struct. Only sizes are checked.
  SpvRtTypeUnknown,
  /// Takes a byte.
  SpvRtTypeBool,
  /// A kernel's integers have no sign, so it takes either of these.
  SpvRtTypeInt,
  SpvRtTypeUInt,
  SpvRtTypeFloat,
  SpvRtTypeBFloat,
  /// A float of 8 bits or fewer, in any encoding.
  SpvRtTypeSmallFloat,
  /// `bits` counts both parts.
  SpvRtTypeComplex
} SpvRtTypeKind;

/// Integers of the same width may stand in for bfloat and for small floats, and
/// bytes for packed numbers.
typedef struct SpvRtType {
  SpvRtTypeKind kind;
  /// Of one lane. For an array of unknown type, the bits of an item, or 0.
  uint32_t bits;
  /// Of a vector. 0 means 1.
  uint32_t lanes;
} SpvRtType;

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

typedef enum SpvRtApi { SpvRtApiVulkan, SpvRtApiOpenCL } SpvRtApi;

enum SpvRtDeviceFlags {
  /// Turns on Vulkan's validation layers, with their synchronization checks.
  /// Their messages come back as errors.
  SpvRtDeviceValidate = 1
};

typedef struct SpvRtDeviceInfo {
  SpvRtApi api;
  /// Its place among the devices of its API.
  uint32_t number;
  const char *name;
  /// One line with the name, the API and the SPIR-V that the device takes.
  const char *description;
  /// The compiler's `target-env` for this device. Empty if it takes no SPIR-V.
  const char *target;
  bool isCPU;
  /// Whether spvRtBufferGetAddress works.
  bool hasAddresses;
  /// The default size of a subgroup, or 0 if it is not known.
  uint32_t subgroupSize;
  /// The most work-items in a group, and bytes of workgroup memory.
  uint64_t maxGroupSize, maxLocalSize;
  uint64_t maxBufferSize;
} SpvRtDeviceInfo;

/// Calls `take` for each device of `api`, the best first, and fails if there is
/// none. The caller owns the devices. Each is opened when it is first used, and
/// shares nothing with a device from another call.
SpvRtError spvRtFindDevices(SpvRtApi api, uint32_t flags,
                            void (*take)(SpvRtDevice device, void *context),
                            void *context);

/// Whether `selector` is the device's number, or a part of its description in
/// any case. Null or an empty text matches every device.
bool spvRtDeviceMatches(SpvRtDevice device, const char *selector);

/// Gives the best device that takes SPIR-V and matches `selector`.
SpvRtError spvRtChooseDevice(SpvRtApi api, uint32_t flags, const char *selector,
                             SpvRtDevice *device);

const SpvRtDeviceInfo *spvRtDeviceGetInfo(SpvRtDevice device);

/// Hands all queued work to the device, without waiting for it.
SpvRtError spvRtDeviceFlush(SpvRtDevice device);

/// Waits for all queued work.
SpvRtError spvRtDeviceWait(SpvRtDevice device);

/// Calls `take` with what kernels have printed since the last call, if they
/// have. A Vulkan kernel's text is there when its launch returns. An OpenCL
/// driver writes to the standard output by itself.
void spvRtDeviceTakeOutput(SpvRtDevice device,
                           void (*take)(const char *text, size_t size,
                                        void *context),
                           void *context);

void spvRtDeviceRelease(SpvRtDevice device);

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

/// Makes a buffer in the device's memory. Its contents are undefined.
SpvRtError spvRtBufferCreate(SpvRtDevice device, uint64_t size,
                             SpvRtBuffer *buffer);

/// Makes a buffer that is a part of another. Any offset works, but a launch
/// copies a view that is not aligned as the device and the kernel need.
SpvRtError spvRtBufferCreateView(SpvRtBuffer buffer, uint64_t offset,
                                 uint64_t size, SpvRtBuffer *view);

uint64_t spvRtBufferGetSize(SpvRtBuffer buffer);

/// Gives the pointer by which kernels reach the buffer, to put in a struct or
/// in another buffer. It holds for all work that is queued before the buffer
/// and its views are released.
SpvRtError spvRtBufferGetAddress(SpvRtBuffer buffer, uint64_t *address);

/// Queues a copy from the host. `data` may change as soon as this returns.
SpvRtError spvRtBufferWrite(SpvRtBuffer buffer, uint64_t offset,
                            const void *data, uint64_t size);

/// Waits for all queued work, and copies to the host.
SpvRtError spvRtBufferRead(SpvRtBuffer buffer, uint64_t offset, void *data,
                           uint64_t size);

/// Queues a copy within one device. The two ranges may overlap.
SpvRtError spvRtBufferCopy(SpvRtBuffer target, uint64_t targetOffset,
                           SpvRtBuffer source, uint64_t sourceOffset,
                           uint64_t size);

/// Queues a fill with copies of `pattern`, whose size must divide `size`.
SpvRtError spvRtBufferFill(SpvRtBuffer buffer, uint64_t offset, uint64_t size,
                           const void *pattern, size_t patternSize);

void spvRtBufferRelease(SpvRtBuffer buffer);

//===----------------------------------------------------------------------===//
// Images and samplers
//===----------------------------------------------------------------------===//

typedef struct SpvRtImageInfo {
  /// 1, 2 or 3, not counting layers.
  uint32_t dimensions;
  /// Width, height and depth, as far as there are dimensions.
  uint64_t size[3];
  /// 0 for an image that is no array.
  uint64_t layers;
  /// A float of 16 or 32 bits, or an integer of 8, 16 or 32. Its lanes are the
  /// channels: 1, 2 or 4.
  SpvRtType texel;
  /// Whether kernels see integer texels as fractions of their range.
  bool isNormalized;
  /// For OpenCL's image1d_buffer_t or Vulkan's texel buffer.
  bool isBuffer;
  bool isDepth;
} SpvRtImageInfo;

/// Makes an image whose texels are undefined.
SpvRtError spvRtImageCreate(SpvRtDevice device, const SpvRtImageInfo *info,
                            SpvRtImage *image);
const SpvRtImageInfo *spvRtImageGetInfo(SpvRtImage image);

/// These copy all texels, row after row, and wait as those of buffers do.
SpvRtError spvRtImageWrite(SpvRtImage image, const void *data, uint64_t size);
SpvRtError spvRtImageRead(SpvRtImage image, void *data, uint64_t size);

void spvRtImageRelease(SpvRtImage image);

typedef enum SpvRtAddressing {
  SpvRtAddressingClampToEdge,
  /// Gives transparent black outside the image.
  SpvRtAddressingClamp,
  /// These two need normalized coordinates.
  SpvRtAddressingRepeat,
  SpvRtAddressingMirroredRepeat,
  SpvRtAddressingNone
} SpvRtAddressing;

/// A sampler is a plain value. The device keeps the objects behind it.
typedef struct SpvRtSampler {
  SpvRtAddressing addressing;
  bool isLinear;
  bool isNormalized;
} SpvRtSampler;

//===----------------------------------------------------------------------===//
// Modules
//===----------------------------------------------------------------------===//

typedef enum SpvRtParameterKind {
  SpvRtParameterValue,
  SpvRtParameterBuffer,
  SpvRtParameterLocal,
  SpvRtParameterImage,
  SpvRtParameterSampler,
  /// What no host can pass, such as a pipe.
  SpvRtParameterUnsupported
} SpvRtParameterKind;

/// What a kernel takes. Every name in this section is empty if it is not known.
typedef struct SpvRtParameter {
  const char *name;
  /// Such as "a value of type f32".
  const char *description;
  SpvRtParameterKind kind;
  /// Of a value, or of a buffer's elements.
  SpvRtType type;
  /// The bytes of a value.
  uint64_t size;
  /// A memref's sizes, with -1 for a dynamic one. The rank is -1 otherwise.
  int32_t rank;
  const int64_t *shape;
  /// False if the kernel is known to leave this buffer or image unchanged.
  bool mayWrite;
  /// For a shader's own resource: its place, and its number of descriptors,
  /// which is 0 if the host chooses it.
  uint32_t set, binding, count;
} SpvRtParameter;

typedef struct SpvRtKernelInfo {
  const char *name;
  SpvRtApi api;
  /// Those that the caller gives. The runtime derives the rest.
  const SpvRtParameter *parameters;
  size_t parameterCount;
  /// What a shader declares in place of parameters.
  const SpvRtParameter *resources;
  size_t resourceCount;
  uint64_t pushConstantSize;
  /// Zeros if any size will do.
  uint64_t requiredGroupSize[3];
} SpvRtKernelInfo;

/// A variable that the host can read and write, or a specialization constant.
typedef struct SpvRtSymbol {
  const char *name;
  SpvRtType type;
  uint64_t size;
  /// Of a specialization constant.
  uint32_t id;
} SpvRtSymbol;

typedef struct SpvRtModuleInfo {
  const char *const *kernelNames;
  size_t kernelCount;
  const SpvRtSymbol *variables;
  size_t variableCount;
  const SpvRtSymbol *constants;
  size_t constantCount;
} SpvRtModuleInfo;

/// Reads a SPIR-V binary and its reflection. This needs no device, and does not
/// validate the module.
SpvRtError spvRtModuleCreate(const void *binary, size_t size,
                             SpvRtModule *module);
const SpvRtModuleInfo *spvRtModuleGetInfo(SpvRtModule module);

/// For an unknown name, the error lists the kernels that there are.
SpvRtError spvRtModuleGetKernelInfo(SpvRtModule module, const char *name,
                                    const SpvRtKernelInfo **info);

/// Fails with all that the device lacks to run the kernel called `name`.
SpvRtError spvRtModuleCheckDevice(SpvRtModule module, const char *name,
                                  SpvRtDevice device);

void spvRtModuleRelease(SpvRtModule module);

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

typedef enum SpvRtArgumentKind {
  /// A null pointer, for a buffer.
  SpvRtArgumentNull,
  /// `size` bytes at `data`, or in `number` if that is null. Its `type` must be
  /// the parameter's, unless either is unknown.
  SpvRtArgumentValue,
  /// A `number` without a type: its `integer`, `bits` or `real`. It becomes the
  /// parameter's type if it fits. A real never becomes an integer.
  SpvRtArgumentInteger,
  SpvRtArgumentUnsigned,
  SpvRtArgumentReal,
  /// An array in `buffer`, whose first item is `offset` bytes in.
  SpvRtArgumentBuffer,
  /// An array in the host's memory, whose first item is at `data`. It has
  /// `size` bytes unless it has a shape. The launch copies it to the device,
  /// and if the kernel may write it, waits and copies it back. Arrays that
  /// overlap on the host overlap on the device.
  ///
  /// It also fills a value of the same size, or an image. For an image its
  /// shape is ([layers,] [[depth,] height,] width [, channels]).
  SpvRtArgumentHostArray,
  /// `size` bytes of workgroup memory.
  SpvRtArgumentLocal,
  SpvRtArgumentImage,
  SpvRtArgumentSampler
} SpvRtArgumentKind;

typedef enum SpvRtPlace {
  SpvRtPlaceNextParameter,
  /// The next descriptor of a shader's resource at `set` and `binding`. A value
  /// may fill a buffer there.
  SpvRtPlaceBinding,
  /// The next bytes of a shader's own push constants.
  SpvRtPlacePushConstants
} SpvRtPlace;

enum SpvRtArgumentFlags {
  /// A host array is not copied back, so the launch need not wait for it.
  SpvRtArgumentInputOnly = 1,
  /// A host array is an image whose integers the kernel sees as fractions.
  SpvRtArgumentNormalized = 2
};

/// Each kind reads only the fields that its comment names, and those for arrays
/// if it is one.
typedef struct SpvRtArgument {
  SpvRtArgumentKind kind;
  uint32_t flags;
  SpvRtType type;
  void *data;
  uint64_t size;
  union {
    uint64_t bits;
    int64_t integer;
    double real;
  } number;
  SpvRtBuffer buffer;
  uint64_t offset;
  /// An array's sizes and strides, in items of `type`. Without a shape it is
  /// all its bytes, in one dimension or in the parameter's static shape.
  /// Without strides it is row-major.
  uint32_t rank;
  const int64_t *shape, *strides;
  SpvRtImage image;
  SpvRtSampler sampler;
  SpvRtPlace place;
  uint32_t set, binding;
  /// What errors add to the argument's number and name, or null.
  const char *label;
} SpvRtArgument;

//===----------------------------------------------------------------------===//
// Programs and launches
//===----------------------------------------------------------------------===//

typedef struct SpvRtConstant {
  /// Names the specialization constant. If it is null, `id` does.
  const char *name;
  uint32_t id;
  /// A value or a number.
  SpvRtArgument value;
} SpvRtConstant;

/// Loads a module onto a device. Each program has variables of its own, and its
/// global constructors run once, before anything else uses them.
SpvRtError spvRtProgramCreate(SpvRtDevice device, SpvRtModule module,
                              const SpvRtConstant *constants, size_t count,
                              SpvRtProgram *program);

/// These copy a part of a variable, and wait as those of buffers do.
SpvRtError spvRtProgramWriteVariable(SpvRtProgram program, const char *name,
                                     uint64_t offset, const void *data,
                                     uint64_t size);
SpvRtError spvRtProgramReadVariable(SpvRtProgram program, const char *name,
                                    uint64_t offset, void *data, uint64_t size);

void spvRtProgramRelease(SpvRtProgram program);

/// Finds a kernel. Its pipelines are made by its launches, and the program
/// keeps them.
SpvRtError spvRtKernelCreate(SpvRtProgram program, const char *name,
                             SpvRtKernel *kernel);
const SpvRtKernelInfo *spvRtKernelGetInfo(SpvRtKernel kernel);
void spvRtKernelRelease(SpvRtKernel kernel);

typedef struct SpvRtGrid {
  /// 1, 2 or 3. `groups` is not read beyond these.
  uint32_t dimensions;
  /// A launch of no groups does nothing.
  uint64_t groups[3];
  /// All zeros stand for what the kernel requires, or else its default. Any
  /// other zero stands for 1.
  uint64_t groupSize[3];
  /// The first global id.
  uint64_t offset[3];
} SpvRtGrid;

enum SpvRtLaunchFlags {
  /// The arguments include each memref's dynamic sizes, strides and offset, as
  /// the reflection lists them. Each buffer is then the memref's base, and its
  /// type and shape are not checked.
  SpvRtLaunchGivesLayouts = 1
};

typedef struct SpvRtLaunch {
  SpvRtGrid grid;
  const SpvRtArgument *arguments;
  size_t argumentCount;
  uint32_t flags;
  /// If it is not null, the launch waits and gives its time on the device.
  uint64_t *nanoseconds;
} SpvRtLaunch;

/// Checks a launch and queues it. It waits only to copy a host array back, for
/// a time, for a kernel's printf, or when much work is in flight already.
SpvRtError spvRtLaunch(SpvRtKernel kernel, const SpvRtLaunch *launch);

/// Makes those checks of spvRtLaunch that need no device.
SpvRtError spvRtModuleCheckLaunch(SpvRtModule module, const char *name,
                                  const SpvRtLaunch *launch);

#ifdef __cplusplus
}
#endif

#endif // SPVDIALECT_C_RUNTIME_H
