//===- Launch.cpp - The arguments of a host program's launch --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host.h"

using namespace mlir::spv::runtime;
using namespace mlir::spv::runtime::host;

namespace {
/// Host memory that a kernel may write, with all that overlaps it. The kernel
/// works on a copy, and only the bytes that it changes go back. The rest may be
/// constants, or lie between a view's elements and belong to other threads.
struct WrittenRange {
  char *start;
  std::vector<char> before, after;

  void storeChanges() const {
    constexpr size_t kBlock = 256;
    for (size_t first = 0; first < after.size(); first += kBlock) {
      size_t end = std::min(first + kBlock, after.size());
      if (std::memcmp(&before[first], &after[first], end - first) == 0)
        continue;
      for (size_t byte = first; byte < end; ++byte)
        if (before[byte] != after[byte])
          start[byte] = after[byte];
    }
  }
};

class ArgumentList {
public:
  ArgumentList(const Host &host, const Device &device,
               const SpvRtKernelInfo &kernel)
      : host(host), device(device), kernel(kernel) {}

  Fault add(const SpvRtHostArgument &given);
  Fault addSharedMemory(int64_t size);
  Fault launch(const Kernel &callee, const SpvRtGrid &grid);

private:
  Fault addMemory(const Extent &extent);
  std::vector<WrittenRange> copyWrittenRanges();

  const Host &host;
  const Device &device;
  const SpvRtKernelInfo &kernel;
  std::vector<Argument> arguments;
  std::vector<Buffer> views;
  /// The kernel's parameter that comes next. Layouts do not count.
  size_t parameter = 0;
};
} // namespace

Fault ArgumentList::addMemory(const Extent &extent) {
  if (extent.isEmpty()) {
    arguments.emplace_back(nullptr);
    return std::nullopt;
  }
  if (!extent.allocation) {
    Argument &array = arguments.emplace_back(SpvRtArgumentHostArray);
    array.data = toPointer(extent.base);
    array.size = extent.end;
    if (parameter < kernel.parameterCount &&
        (kernel.parameters[parameter].kind != SpvRtParameterBuffer ||
         !kernel.parameters[parameter].mayWrite))
      array.flags = SpvRtArgumentInputOnly;
    return std::nullopt;
  }
  if (extent.allocation->device.get() != device.get())
    return "its memory is on another device; use 'gpu.memcpy'";
  Result<Buffer> view =
      extent.allocation->buffer.createView(extent.base, extent.end);
  if (!view)
    return describe(view.takeError());
  arguments.emplace_back(views.emplace_back(*view));
  return std::nullopt;
}

Fault ArgumentList::add(const SpvRtHostArgument &given) {
  Extent extent;
  Fault fault;
  switch (given.kind) {
  case SpvRtHostArgumentValue:
    arguments.push_back(Argument::bytes(given.data, given.number));
    break;
  case SpvRtHostArgumentIndex:
  case SpvRtHostArgumentLayout:
    arguments.emplace_back(SpvRtArgumentInteger).number.integer = given.number;
    break;
  case SpvRtHostArgumentMemRef:
    fault =
        host.locate(*static_cast<const SpvRtHostMemRef *>(given.data), extent);
    fault = fault ? fault : addMemory(extent);
    break;
  case SpvRtHostArgumentPointer:
    fault = host.locate(given.number, extent);
    if (extent.allocation)
      extent.end = static_cast<int64_t>(extent.allocation->size - extent.base);
    else if (!fault && given.number)
      fault = "a pointer must lead to the memory of a 'gpu.alloc' that the "
              "host does not access; pass other memory as a memref";
    fault = fault ? fault : addMemory(extent);
    break;
  }
  if (fault)
    return "argument " + std::to_string(parameter) + " of '" + kernel.name +
           "': " + *fault;
  parameter += given.kind != SpvRtHostArgumentLayout;
  return std::nullopt;
}

Fault ArgumentList::addSharedMemory(int64_t size) {
  if (parameter == kernel.parameterCount)
    return std::nullopt;
  if (size < 0)
    return "'" + std::string(kernel.name) +
           "' uses dynamic shared memory; give its launch a "
           "'dynamic_shared_memory_size'";
  arguments.push_back(Argument::local(size));
  return std::nullopt;
}

/// Points the host arrays at copies of the ranges that the kernel may write.
std::vector<WrittenRange> ArgumentList::copyWrittenRanges() {
  std::vector<Argument *> arrays;
  for (Argument &argument : arguments)
    if (argument.kind == SpvRtArgumentHostArray)
      arrays.push_back(&argument);
  auto getStart = [](Argument *array) {
    return reinterpret_cast<uint64_t>(array->data);
  };
  std::sort(arrays.begin(), arrays.end(), [&](Argument *a, Argument *b) {
    return getStart(a) < getStart(b);
  });

  std::vector<WrittenRange> ranges;
  for (auto first = arrays.begin(), next = first; first != arrays.end();
       first = next) {
    uint64_t start = getStart(*first), end = start + 1;
    bool isWritten = false;
    for (; next != arrays.end() && getStart(*next) < end; ++next) {
      end = std::max(end, getStart(*next) + (*next)->size);
      isWritten |= !((*next)->flags & SpvRtArgumentInputOnly);
    }
    if (!isWritten)
      continue;
    WrittenRange &range = ranges.emplace_back();
    range.start = toPointer(start);
    range.before.assign(range.start, toPointer(end));
    range.after = range.before;
    for (auto array = first; array != next; ++array)
      (*array)->data = &range.after[getStart(*array) - start];
  }
  return ranges;
}

Fault ArgumentList::launch(const Kernel &callee, const SpvRtGrid &grid) {
  std::vector<WrittenRange> ranges = copyWrittenRanges();
  if (Fault fault = describe(
          callee.launch({grid, arguments.data(), arguments.size(),
                         SpvRtLaunchGivesLayouts, /*nanoseconds=*/nullptr})))
    return fault;
  for (const WrittenRange &range : ranges)
    range.storeChanges();
  return std::nullopt;
}

Fault Host::getKernel(const SpvRtHostLaunch &launch, const Device &device,
                      Kernel &kernel) {
  if (!*launch.loaded) {
    Result<Module> module = Module::create(launch.binary, launch.binarySize);
    if (!module)
      return describe(module.takeError());
    *launch.loaded = ++lastBinary;
    binaries[lastBinary].module = *module;
  }
  Binary &binary = binaries[*launch.loaded];
  Program &program = binary.programs[device.get()];
  if (!program) {
    Result<Program> created = Program::create(device, binary.module);
    if (!created)
      return describe(created.takeError());
    program = *created;
  }
  Kernel &known = binary.kernels[{device.get(), launch.kernel}];
  if (!known) {
    Result<Kernel> found = program.getKernel(launch.kernel);
    if (!found)
      return describe(found.takeError());
    known = *found;
  }
  kernel = known;
  return std::nullopt;
}

void Host::unload(uint64_t &loaded) {
  binaries.erase(std::exchange(loaded, 0));
}

Fault Host::launch(const SpvRtHostLaunch &launch) {
  SpvRtGrid grid = {};
  grid.dimensions = 3;
  bool isEmpty = false;
  for (unsigned axis = 0; axis < grid.dimensions; ++axis) {
    int64_t least = std::min(launch.groups[axis], launch.groupSize[axis]);
    if (least < 0)
      return "the launch of '" + std::string(launch.kernel) + "' has " +
             std::to_string(least) + " blocks or threads in " + "xyz"[axis];
    isEmpty |= least == 0;
    grid.groups[axis] = launch.groups[axis];
    grid.groupSize[axis] = launch.groupSize[axis];
  }
  if (isEmpty)
    return std::nullopt;

  Device device;
  if (Fault fault = getDevice(static_cast<SpvRtApi>(launch.api), device))
    return fault;
  Kernel kernel;
  if (Fault fault = getKernel(launch, device, kernel))
    return fault;
  ArgumentList arguments(*this, device, kernel.getInfo());
  for (uint64_t index = 0; index < launch.argumentCount; ++index)
    if (Fault fault = arguments.add(launch.arguments[index]))
      return fault;
  if (Fault fault = arguments.addSharedMemory(launch.sharedSize))
    return fault;
  return arguments.launch(kernel, grid);
}
