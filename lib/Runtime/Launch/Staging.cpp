//===- Staging.cpp - Brings a launch's arrays to the device ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Staging.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

/// No type and no device needs more alignment than this.
static constexpr uint64_t widestAlignment = 4096;

/// A host array's offset is its address.
static char *getHostPointer(uint64_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<char *>(static_cast<uintptr_t>(offset));
}

static bool isWritten(const Slot &slot) {
  return slot.parameter->mayWrite &&
         !(slot.given->kind == SpvRtArgumentHostArray &&
           (slot.given->flags & SpvRtArgumentInputOnly));
}

Error Staging::pack(Slot &slot) {
  const SpvRtArgument &given = *slot.given;
  // An array that is passed twice stays one array.
  for (const auto &[other, packed] : packedArrays) {
    if (other->given->data == given.data &&
        other->view.shape == slot.view.shape &&
        other->view.itemBits == slot.view.itemBits &&
        std::equal(given.strides, given.strides + given.rank,
                   other->given->strides)) {
      slot.offset =
          reinterpret_cast<uintptr_t>(packed->getBufferStart()) - slot.lead;
      return Error::success();
    }
  }
  uint64_t size = slot.size - slot.lead;
  std::unique_ptr<WritableMemoryBuffer> packed;
  if (size <= device.info.maxBufferSize)
    packed = WritableMemoryBuffer::getNewUninitMemBuffer(size);
  if (!packed)
    return makeError("cannot allocate " + Twine(size) + " bytes to copy it",
                     SpvRtErrorOutOfMemory);
  packArray(slot, packed->getBufferStart());
  slot.offset =
      reinterpret_cast<uintptr_t>(packed->getBufferStart()) - slot.lead;
  packedArrays.emplace_back(&slot, std::move(packed));
  return Error::success();
}

Error Staging::stageImage(Slot &slot) {
  if (slot.parameter->isUnused || (!slot.isOnHost && !slot.isBlank))
    return Error::success();
  if (Error error =
          device.createImage(slot.imageInfo).moveInto(images.emplace_back()))
    return error;
  slot.image = images.back().get();
  if (slot.isBlank)
    return Error::success();
  if (isWritten(slot))
    returns.push_back({&slot, nullptr, slot.offset});
  return device.writeImage(*slot.image, getHostPointer(slot.offset));
}

bool Staging::canAlign(const Slot &slot, uint64_t base) const {
  uint64_t excess = (slot.offset - base) % device.getAlignment(*slot.parameter);
  uint64_t elementBits = getBits(slot.parameter->type);
  return excess == 0 ||
         (slot.offsetSlot && elementBits && excess * 8 % elementBits == 0);
}

void Staging::align(Slot &slot) {
  uint64_t excess = slot.offset % device.getAlignment(*slot.parameter);
  if (excess == 0)
    return;
  Slot &offset = launch.slots[*slot.offsetSlot];
  storeInteger(excess * 8 / getBits(slot.parameter->type), offset.bytes.size(),
               offset.bytes);
  slot.offset -= excess;
  slot.size += excess;
  slot.lead += excess;
}

Error Staging::move(ArrayRef<Slot *> slots, uint64_t base) {
  uint64_t end = 0;
  for (const Slot *slot : slots)
    end = std::max(end, slot->offset + slot->size);
  if (Error error =
          device.allocate(end - base).moveInto(buffers.emplace_back()))
    return locateError(slots.front()->getLabel(), std::move(error));
  const Memory &buffer = *buffers.back();
  for (Slot *slot : slots) {
    uint64_t start = slot->offset + slot->lead, size = slot->size - slot->lead;
    if (Error error =
            slot->memory
                ? device.copy(buffer, start - base, *slot->memory, start, size)
                : device.write(buffer, start - base,
                               {getHostPointer(start), size}))
      return locateError(slot->getLabel(), std::move(error));
    if (isWritten(*slot))
      returns.push_back({slot, slot->memory, start});
    slot->memory = &buffer;
    slot->offset -= base;
    align(*slot);
  }
  return Error::success();
}

Error Staging::stageOverlapping(ArrayRef<Slot *> slots) {
  auto canAlignAll = [&](uint64_t base) {
    return all_of(slots, [&](Slot *slot) { return canAlign(*slot, base); });
  };
  Slot &first = *slots.front();
  if (first.memory && canAlignAll(0)) {
    for (Slot *slot : slots)
      align(*slot);
    return Error::success();
  }
  // Arrays of different types stay aligned if they keep their low address bits.
  if (slots.size() > 1 && slots.back()->offset != first.offset &&
      canAlignAll(0))
    return move(slots, alignDown(first.offset, widestAlignment));
  if (canAlignAll(first.offset))
    return move(slots, first.offset);

  for (Slot *slot : slots) {
    if (!slot->parameter->mayWrite)
      continue;
    Slot *other = slot == &first ? slots.back() : &first;
    return makeUnsupported(
        slot->getLabel() + " may be written and overlaps " + other->getLabel() +
        ", so their starts must be a multiple of " +
        Twine(device.getAlignment(*slot->parameter)) +
        " bytes apart on this device; pass a copy of one of them");
  }
  for (Slot *slot : slots)
    if (Error error = stageOverlapping(slot))
      return error;
  return Error::success();
}

Error Staging::bringIn() {
  SmallVector<Slot *, 12> arrays;
  bool isReady = true;
  for (Slot &slot : launch.slots) {
    if ((slot.memory && slot.memory->device.get() != &device) ||
        (slot.image && slot.image->device.get() != &device))
      return makeError(slot.getLabel() + ": it belongs to another device");
    if (slot.isOnHost && slot.needsPacking)
      if (Error error = pack(slot))
        return locateError(slot.getLabel(), std::move(error));
    if (slot.parameter->kind == SpvRtParameterImage) {
      if (Error error = stageImage(slot))
        return locateError(slot.getLabel(), std::move(error));
    } else if (slot.isArray()) {
      arrays.push_back(&slot);
      isReady &= slot.memory &&
                 slot.offset % device.getAlignment(*slot.parameter) == 0;
    }
  }
  if (isReady)
    return Error::success();

  llvm::sort(arrays, [](const Slot *a, const Slot *b) {
    return std::tie(a->memory, a->offset, a) <
           std::tie(b->memory, b->offset, b);
  });
  for (ArrayRef<Slot *> rest = arrays; !rest.empty();) {
    const Slot &first = *rest.front();
    uint64_t end = first.offset + first.size;
    size_t count = 1;
    for (; count < rest.size(); ++count) {
      const Slot &next = *rest[count];
      // An empty array at the end of another serves as a pointer to that end.
      if (next.memory != first.memory || next.offset > end ||
          (next.offset == end && next.size && end != first.offset))
        break;
      end = std::max(end, next.offset + next.size);
    }
    if (Error error = stageOverlapping(rest.take_front(count)))
      return error;
    rest = rest.drop_front(count);
  }
  return Error::success();
}

Error Staging::takeBack() {
  SmallVector<Download> downloads;
  bool waits = launch.nanoseconds != nullptr;
  for (const auto &[slot, memory, offset] : returns) {
    waits |= !memory;
    uint64_t start = slot->offset + slot->lead, size = slot->size - slot->lead;
    if (slot->image) {
      if (Error error = device.readImage(*slot->image, getHostPointer(offset)))
        return error;
    } else if (!memory) {
      downloads.push_back({slot->memory, start, size, getHostPointer(offset)});
    } else if (Error error =
                   device.copy(*memory, offset, *slot->memory, start, size)) {
      return error;
    }
  }
  if (!waits)
    return Error::success();
  // What a kernel wrote before a fault comes back too.
  Error error = device.finish(downloads);
  for (const auto &[slot, memory, offset] : returns)
    if (slot->needsPacking)
      unpackArray(*slot, getHostPointer(offset));
  return error;
}
