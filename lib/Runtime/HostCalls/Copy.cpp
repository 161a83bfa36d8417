//===- Copy.cpp - Copies and fills of strided memrefs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host.h"

using namespace mlir::spv::runtime;
using namespace mlir::spv::runtime::host;

/// A run of this many bytes is worth a transfer of its own.
static constexpr int64_t kLongRun = 4096;

namespace {
/// Two memrefs of one shape, as runs of elements that are contiguous in both.
struct Runs {
  Runs(const SpvRtHostMemRef &target, const SpvRtHostMemRef &source)
      : target(target), source(source), outerRank(target.rank) {
    for (; outerRank; --outerRank) {
      uint64_t axis = outerRank - 1;
      if (target.sizes[axis] != 1 &&
          (target.strides[axis] != length || source.strides[axis] != length))
        break;
      length *= target.sizes[axis];
    }
  }

  /// Calls `visit` with the bit at which each run starts in the target and in
  /// the source, for as long as it returns true.
  template <typename Visit>
  void forEach(Visit visit) const {
    walk(visit, 0, target.offset, source.offset);
  }

  int64_t getBits(int64_t elements) const {
    return elements * static_cast<int64_t>(target.elementBits);
  }

  const SpvRtHostMemRef &target, &source;
  /// The axes before this one choose a run, which has `length` elements.
  uint64_t outerRank;
  int64_t length = 1;

private:
  template <typename Visit>
  bool walk(Visit &visit, uint64_t axis, int64_t to, int64_t from) const {
    if (axis == outerRank)
      return visit(getBits(to), getBits(from));
    for (int64_t index = 0; index < target.sizes[axis]; ++index)
      if (!walk(visit, axis + 1, to + index * target.strides[axis],
                from + index * source.strides[axis]))
        return false;
    return true;
  }
};

/// The bytes of an extent where the host can reach them.
class Mirror {
public:
  explicit Mirror(const Extent &extent) : extent(extent) {}

  Fault download() {
    if (!extent.allocation)
      return std::nullopt;
    copy.resize(extent.end - extent.begin);
    return describe(extent.allocation->buffer.read(extent.base + extent.begin,
                                                   copy.data(), copy.size()));
  }
  Fault upload() const {
    if (!extent.allocation)
      return std::nullopt;
    return describe(extent.allocation->buffer.write(extent.base + extent.begin,
                                                    copy.data(), copy.size()));
  }
  uint8_t *findByte(int64_t bit) {
    return extent.allocation ? &copy[bit / 8 - extent.begin]
                             : toPointer<uint8_t>(extent.base + bit / 8);
  }

private:
  const Extent &extent;
  std::vector<uint8_t> copy;
};
} // namespace

/// Copies short runs and packed elements on the host.
static Fault copyOnHost(const Runs &runs, const Extent &to,
                        const Extent &from) {
  Mirror target(to), source(from);
  for (Mirror *mirror : {&target, &source})
    if (Fault fault = mirror->download())
      return fault;
  int64_t width = runs.getBits(1), runBits = runs.getBits(runs.length);
  runs.forEach([&](int64_t toBit, int64_t fromBit) {
    int64_t done = (toBit | fromBit) % 8 ? 0 : runBits / 8 * 8;
    std::memmove(target.findByte(toBit), source.findByte(fromBit), done / 8);
    for (; done < runBits; done += width) {
      unsigned mask = (1U << width) - 1, shift = (toBit + done) % 8;
      unsigned element =
          *source.findByte(fromBit + done) >> (fromBit + done) % 8 & mask;
      uint8_t &byte = *target.findByte(toBit + done);
      byte = (byte & ~(mask << shift)) | element << shift;
    }
    return true;
  });
  return target.upload();
}

/// Copies each run with a transfer of the device's.
static Fault copyOnDevice(const Runs &runs, const Extent &to,
                          const Extent &from) {
  uint64_t size = runs.getBits(runs.length) / 8;
  auto transfer = [&](uint64_t target, uint64_t source) {
    if (!from.allocation)
      return to.allocation->buffer.write(target, toPointer(source), size);
    if (!to.allocation)
      return from.allocation->buffer.read(source, toPointer(target), size);
    return to.allocation->buffer.copyFrom(target, from.allocation->buffer,
                                          source, size);
  };
  Fault fault;
  runs.forEach([&](int64_t toBit, int64_t fromBit) {
    fault = describe(transfer(to.base + toBit / 8, from.base + fromBit / 8));
    return !fault;
  });
  return fault;
}

static std::string describeShape(const SpvRtHostMemRef &memref) {
  std::string text;
  for (uint64_t axis = 0; axis < memref.rank; ++axis)
    text += (axis ? "x" : "") + std::to_string(memref.sizes[axis]);
  return text;
}

Fault Host::copy(const SpvRtHostMemRef &target, const SpvRtHostMemRef &source) {
  if (!std::equal(target.sizes, target.sizes + target.rank, source.sizes))
    return "cannot copy " + describeShape(source) + " elements to " +
           describeShape(target) + "; the shapes must be equal";
  Extent to, from;
  if (Fault fault = locate(target, to); fault || to.isEmpty())
    return fault;
  if (Fault fault = locate(source, from))
    return fault;

  Runs runs(target, source);
  bool hasOneDevice =
      to.allocation && from.allocation
          ? to.allocation->device.get() == from.allocation->device.get()
          : to.allocation || from.allocation;
  bool hasLongRuns =
      runs.outerRank == 0 || runs.getBits(runs.length) / 8 >= kLongRun;
  return hasOneDevice && hasLongRuns && target.elementBits >= 8
             ? copyOnDevice(runs, to, from)
             : copyOnHost(runs, to, from);
}

Fault Host::fill(const SpvRtHostMemRef &target, const void *element) {
  Extent to;
  if (Fault fault = locate(target, to); fault || to.isEmpty())
    return fault;
  if (to.allocation && target.elementBits >= 8 &&
      Runs(target, target).outerRank == 0)
    return describe(to.allocation->buffer.fill(to.base + to.begin,
                                               to.end - to.begin, element,
                                               target.elementBits / 8));
  std::vector<int64_t> noStrides(target.rank);
  return copy(target,
              {reinterpret_cast<uint64_t>(element), target.elementBits,
               /*offset=*/0, target.rank, target.sizes, noStrides.data()});
}
