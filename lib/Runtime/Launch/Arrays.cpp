//===- Arrays.cpp - Checks an array against a memref ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The caller counts in items, and the kernel in elements. The two differ when
// bytes hold packed numbers, or when numbers make up vectors. Then the memref's
// last dimension stands for all the array's remaining ones:
//
//   u8  (3, 4)     is  memref<3x8xi4>
//   f32 (3, 5, 4)  is  memref<3x5xvector<4xf32>>, as is f32 (3, 20)
//
//===----------------------------------------------------------------------===//

#include "Launch/Launch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

/// No device has so many bits, and a few such numbers can be added safely.
static constexpr uint64_t maxBits = uint64_t{1} << 56;

static uint64_t multiply(ArrayRef<int64_t> sizes, uint64_t product = 1) {
  for (uint64_t size : sizes)
    product = SaturatingMultiply(product, size);
  return product;
}

static void setRowMajor(ArrayView &view) {
  view.strides.resize(view.shape.size());
  uint64_t stride = 1;
  for (size_t axis = view.shape.size(); axis-- > 0; stride *= view.shape[axis])
    view.strides[axis] = stride;
}

/// Whether the dimensions from `first` on have no gaps and are in order.
static bool isRowMajor(const ArrayView &view, size_t first = 0) {
  if (is_contained(view.shape, 0))
    return true;
  int64_t stride = 1;
  for (size_t axis = view.shape.size(); axis-- > first;
       stride *= view.shape[axis])
    if (view.shape[axis] != 1 && view.strides[axis] != stride)
      return false;
  return true;
}

/// The bytes from the first item to the end of the last. No stride is negative.
static uint64_t getSpan(const ArrayView &view) {
  if (is_contained(view.shape, 0))
    return 0;
  uint64_t items = 1;
  for (auto [size, stride] : zip(view.shape, view.strides))
    items = SaturatingMultiplyAdd<uint64_t>(size - 1, stride, items);
  return divideCeil(SaturatingMultiply(items, view.itemBits), 8);
}

static std::string formatList(ArrayRef<int64_t> numbers) {
  return "(" + join(map_range(numbers, itostr), ", ") + ")";
}

//===----------------------------------------------------------------------===//
// From items to elements
//===----------------------------------------------------------------------===//

/// In these, `elementBits` is 0 if an item is an element.
static Expected<uint64_t> countElements(uint64_t items, const ArrayView &view,
                                        uint64_t elementBits) {
  if (!elementBits)
    return items;
  uint64_t bits = items * view.itemBits;
  if (bits % elementBits != 0)
    return makeError("its rows of " + Twine(bits) +
                     " bits hold no whole number of the kernel's elements of " +
                     Twine(elementBits));
  return bits / elementBits;
}

static Expected<uint64_t> getSize(const ArrayView &view, size_t axis,
                                  uint64_t elementBits) {
  if (!elementBits)
    return view.shape[axis];
  return countElements(multiply(ArrayRef(view.shape).drop_front(axis)), view,
                       elementBits);
}

static Expected<uint64_t> getStride(const ArrayView &view, size_t axis,
                                    uint64_t elementBits) {
  bool isInnermost = axis + 1 == view.shape.size();
  return countElements(view.strides[axis], view, isInnermost ? 0 : elementBits);
}

static uint64_t getElementBits(const Slot &slot) {
  uint64_t bits = getBits(slot.parameter->type);
  return bits == slot.view.itemBits ? 0 : bits;
}

Expected<uint64_t> rt::deriveFromArray(const abi::Derivation &derivation,
                                       const Slot &source) {
  const Parameter &parameter = *source.parameter;
  const ArrayView &view = source.view;
  size_t axis = derivation.dimension;
  bool isSize = derivation.what == abi::Derivation::What::Size;
  if (view.itemBits == 0 && source.isArray())
    return makeError("the kernel needs the array's shape and type");
  if (view.itemBits == 0)
    return 0;
  if (axis >= view.shape.size())
    return makeError("the kernel takes an array of more than " + Twine(axis) +
                     " dimensions, and this has " + Twine(view.shape.size()));
  uint64_t bits = derivation.elementBits;
  if (parameter.slot.array && parameter.slot.type)
    bits = !isSize || axis + 1 == parameter.shape.size()
               ? getElementBits(source)
               : 0;
  return isSize ? getSize(view, axis, bits) : getStride(view, axis, bits);
}

//===----------------------------------------------------------------------===//
// Memrefs
//===----------------------------------------------------------------------===//

/// Gives `bytes` without a shape the memref's, if only one size is open.
static Error inferShape(const Parameter &parameter, uint64_t bytes,
                        ArrayView &view) {
  view.itemBits = getBits(parameter.type);
  view.shape.assign(parameter.shape.begin(), parameter.shape.end());
  auto *open = find(view.shape, -1);
  if (open == view.shape.end()) {
    view.shape = {static_cast<int64_t>(bytes * 8 / view.itemBits)};
  } else {
    *open = 1;
    if (is_contained(view.shape, -1))
      return makeMismatch(parameter, "an array without a shape");
    uint64_t rowBits = multiply(view.shape, view.itemBits);
    if (rowBits && bytes * 8 % rowBits != 0)
      return makeMismatch(parameter, "an array of " + Twine(bytes) + " bytes");
    *open = rowBits ? bytes * 8 / rowBits : 0;
  }
  setRowMajor(view);
  return Error::success();
}

/// Whether a memref with a fixed layout just lies somewhere in the array, whose
/// own shape then means little.
static bool isStorage(const Slot &slot) {
  return !is_contained(slot.parameter->shape, -1) &&
         !is_contained(slot.parameter->slot.array->strides, 0) &&
         isRowMajor(slot.view);
}

static Error checkShape(const Slot &slot) {
  const Parameter &parameter = *slot.parameter;
  const ArrayView &view = slot.view;
  size_t rank = parameter.shape.size();
  uint64_t elementBits = getElementBits(slot);
  bool isStrided = !parameter.slot.array->strides.empty();
  auto makeWrongShape = [&] {
    return makeMismatch(parameter,
                        "an array of shape " + formatList(view.shape));
  };
  if (isStorage(slot)) {
    // Rows of another length are a mistake, such as a transposed matrix.
    bool hasOtherRows = rank > 1 && rank == view.shape.size() && !isStrided &&
                        !elementBits &&
                        !std::equal(view.shape.begin() + 1, view.shape.end(),
                                    parameter.shape.begin() + 1);
    return hasOtherRows ? makeWrongShape() : Error::success();
  }
  if (view.shape.size() < rank ||
      (view.shape.size() > rank &&
       (!elementBits || multiply(ArrayRef(view.shape).drop_front(rank),
                                 view.itemBits) != elementBits)))
    return makeWrongShape();
  for (auto [axis, wanted] : enumerate(parameter.shape)) {
    Expected<uint64_t> size =
        getSize(view, axis, axis + 1 == rank ? elementBits : 0);
    if (!size)
      return size.takeError();
    // A strided memref may be a corner of the array.
    auto least = static_cast<uint64_t>(wanted);
    if (wanted >= 0 && (isStrided ? *size < least : *size != least))
      return makeWrongShape();
  }
  return Error::success();
}

/// Whether the kernel finds the items where they are.
static bool hasSuitableStrides(const Slot &slot) {
  const std::optional<abi::ArrayLayout> &array = slot.parameter->slot.array;
  const ArrayView &view = slot.view;
  if (!array || !slot.parameter->slot.type || array->strides.empty() ||
      isStorage(slot) || is_contained(view.shape, 0))
    return isRowMajor(view);
  size_t rank = array->strides.size();
  uint64_t elementBits = getElementBits(slot);
  if (any_of(view.strides, [](int64_t stride) { return stride < 0; }) ||
      (elementBits && !isRowMajor(view, std::min(rank, view.shape.size() - 1))))
    return false;
  for (auto [axis, wanted] : enumerate(array->strides)) {
    std::optional<uint64_t> stride =
        expectedToOptional(getStride(view, axis, elementBits));
    bool hasOneElement = view.shape[axis] == 1 && !elementBits;
    if (!stride || (wanted && wanted != *stride && !hasOneElement))
      return false;
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Any array
//===----------------------------------------------------------------------===//

static Error readView(const SpvRtArgument &given, ArrayView &view) {
  if (given.rank > 64)
    return makeError("an array has at most 64 dimensions");
  view.shape.assign(given.shape, given.shape + given.rank);
  uint64_t bits = view.itemBits;
  for (int64_t size : view.shape)
    bits = SaturatingMultiply<uint64_t>(bits, size ? size : 1);
  if (bits > maxBits)
    return makeError("no array can have the shape " + formatList(view.shape));
  setRowMajor(view);
  // A stride means nothing where there is no second item.
  if (given.strides && !is_contained(view.shape, 0))
    for (auto [axis, size] : enumerate(view.shape))
      if (size > 1)
        view.strides[axis] = given.strides[axis];
  return Error::success();
}

/// Sets the slot's view and size, for an array in `room` bytes.
static Error layOut(Slot &slot, uint64_t room) {
  const Parameter &parameter = *slot.parameter;
  const SpvRtArgument &given = *slot.given;
  ArrayView &view = slot.view;
  bool isMemRef = parameter.slot.array && getBits(parameter.type);
  view.itemBits = getBits(given.type);
  if (getBits(parameter.type) && view.itemBits &&
      !hasSuitableLanes(given.type, parameter.type) &&
      (given.type.kind != SpvRtTypeUnknown ||
       view.itemBits != getBits(parameter.type)))
    return makeMismatch(parameter, "an array of " + getName(given.type));
  if (isMemRef && !view.itemBits)
    view.itemBits = getBits(parameter.type);

  slot.size = room;
  bool hasShape = given.shape && view.itemBits;
  if (hasShape) {
    if (Error error = readView(given, view))
      return error;
  } else if (isMemRef) {
    if (Error error = inferShape(parameter, room, view))
      return error;
  } else {
    view.shape = {
        static_cast<int64_t>(view.itemBits ? room * 8 / view.itemBits : 0)};
    view.strides = {1};
    return Error::success();
  }
  if (isMemRef)
    if (Error error = checkShape(slot))
      return error;

  if (!hasSuitableStrides(slot)) {
    std::string strides = formatList(view.strides);
    setRowMajor(view);
    // Packed, a strided memref would be mistaken for its own storage.
    bool canPack = slot.isOnHost && view.itemBits % 8 == 0 &&
                   hasSuitableStrides(slot) &&
                   !(isMemRef && isStorage(slot) &&
                     !parameter.slot.array->strides.empty());
    if (!canPack)
      return makeError("the kernel cannot take an array with the strides " +
                       strides + "; copy it to the layout that the kernel has");
    slot.needsPacking = true;
  }
  if (hasShape)
    slot.size = getSpan(view);
  if (slot.size > (slot.isOnHost ? maxBits / 8 : room))
    return makeError("an array of shape " + formatList(view.shape) + " takes " +
                     Twine(slot.size) + " bytes, and the buffer has " +
                     Twine(room));
  if (!isMemRef || isStorage(slot))
    return Error::success();

  // The kernel adds its constant offset to the address that it gets.
  uint64_t leadBits =
      SaturatingMultiply(parameter.slot.array->offset, getBits(parameter.type));
  slot.lead = leadBits / 8;
  if (leadBits % 8 != 0 || slot.lead > slot.offset)
    return makeError("the kernel takes an array that starts " +
                     Twine(parameter.slot.array->offset) +
                     " elements into its buffer");
  slot.offset -= slot.lead;
  slot.size += slot.lead;
  return Error::success();
}

Error rt::bindArray(Slot &slot, bool isBase) {
  const SpvRtArgument &given = *slot.given;
  slot.isOnHost = given.kind == SpvRtArgumentHostArray;
  if (slot.isOnHost) {
    slot.offset = reinterpret_cast<uintptr_t>(given.data);
    slot.size = given.size;
  } else if (!given.buffer) {
    return makeError("its buffer is missing");
  } else if (given.offset > given.buffer->size) {
    return makeError("its offset is " + Twine(given.offset) +
                     ", and the buffer has " + Twine(given.buffer->size) +
                     " bytes");
  } else {
    slot.memory = given.buffer->memory.get();
    slot.offset = given.buffer->offset + given.offset;
    slot.size = given.buffer->size - given.offset;
  }
  if (!isBase)
    if (Error error = layOut(slot, slot.size))
      return error;
  if (slot.isOnHost && !given.data && slot.size)
    return makeError("its data is missing");

  const abi::Argument &limits = slot.parameter->slot;
  if (slot.size < limits.minSize)
    return makeError("the kernel takes " + describe(*slot.parameter) +
                     ", which needs " + Twine(limits.minSize) +
                     " bytes, and this has " + Twine(slot.size));
  if (limits.maxSize && slot.size > limits.maxSize)
    return makeError("the kernel can address only " + Twine(limits.maxSize) +
                     " bytes of this buffer");
  return Error::success();
}

/// Calls `visit` with the address and the size of each item, in row-major
/// order.
template <typename Visit>
static void forEachItem(const Slot &slot, size_t axis, char *start,
                        Visit &&visit) {
  const SpvRtArgument &given = *slot.given;
  auto itemSize = static_cast<int64_t>(slot.view.itemBits / 8);
  if (axis == given.rank)
    return visit(start, itemSize);
  for (int64_t index = 0; index < given.shape[axis]; ++index)
    forEachItem(slot, axis + 1, start + index * given.strides[axis] * itemSize,
                visit);
}

void rt::packArray(const Slot &slot, char *packed) {
  forEachItem(slot, 0, static_cast<char *>(slot.given->data),
              [&](const char *item, size_t size) {
                packed = std::copy_n(item, size, packed);
              });
}

void rt::unpackArray(const Slot &slot, const char *packed) {
  forEachItem(slot, 0, static_cast<char *>(slot.given->data),
              [&](char *item, size_t size) {
                std::memcpy(item, std::exchange(packed, packed + size), size);
              });
}
