//===- BlockLayout.cpp - Where a host puts the members of a block ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockLayout.h"

#include "HLSL.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

constexpr uint64_t kRowSize = 16;
/// The most rows or columns that a matrix has.
constexpr uint64_t kMaxMatrixExtent = 4;

static bool isPadding(Type type) { return isHandle(type, "Padding"); }

static bool straddlesRows(uint64_t offset, uint64_t size) {
  return offset % kRowSize && offset % kRowSize + size > kRowSize;
}

/// clang writes an array whose last element has no padding as
/// `<{[N x <{T, padding}>], T}>`. Returns the array in that, or null.
static LLVM::LLVMArrayType getPaddedElements(Type type) {
  auto whole = dyn_cast<LLVM::LLVMStructType>(type);
  if (!whole || whole.isIdentified() || whole.getBody().size() != 2)
    return nullptr;
  auto array = dyn_cast<LLVM::LLVMArrayType>(whole.getBody()[0]);
  auto pair =
      array ? dyn_cast<LLVM::LLVMStructType>(array.getElementType()) : nullptr;
  return pair && pair.getBody().size() == 2 &&
                 pair.getBody()[0] == whole.getBody()[1] &&
                 isPadding(pair.getBody()[1])
             ? array
             : nullptr;
}

BlockLayout::Shape BlockLayout::layOutArray(Type element, uint64_t count,
                                            uint64_t codeStride) {
  const Shape &inner = getShape(element);
  bool hasRows = rules == Rules::ConstantBuffer;
  Shape shape;
  shape.element = element;
  shape.overlaps = inner.overlaps;
  shape.codeStride = codeStride;
  shape.alignment = hasRows ? kRowSize : inner.alignment;
  shape.stride = llvm::alignTo(inner.size, shape.alignment);
  // What follows an array in a constant buffer may share its last row.
  shape.size =
      count * shape.stride - (hasRows && count ? shape.stride - inner.size : 0);
  shape.isAddressedRightly =
      inner.isAddressedRightly && shape.stride == codeStride;
  return shape;
}

void BlockLayout::noteMatrix(Type variable, const Access &access) {
  auto vector = dyn_cast_if_present<VectorType>(access.type);
  if (!vector)
    return;
  Type matrix = LLVM::LLVMArrayType::get(vector.getElementType(),
                                         vector.getNumElements());
  Type type = variable;
  auto offset = static_cast<uint64_t>(access.offset.constant);
  while (type != matrix && isAggregate(type) && getMemberCount(type) > 0) {
    unsigned index = 0;
    if (isa<LLVM::LLVMStructType>(type)) {
      while (index + 1 < getMemberCount(type) &&
             layout.getOffset(type, index + 1) <= offset)
        ++index;
      offset -= layout.getOffset(type, index);
    } else {
      offset %= std::max<uint64_t>(layout.getSize(getMemberType(type, 0)), 1);
    }
    type = getMemberType(type, index);
  }
  if (type == matrix && offset == 0)
    loadedArrays.insert(matrix);
}

uint64_t BlockLayout::countRows(LLVM::LLVMArrayType type) const {
  // In a constant buffer, a real array of scalars has padding.
  uint64_t count = type.getNumElements();
  if (count < 2 || !type.getElementType().isIntOrFloat() ||
      (rules == Rules::PushConstants && !loadedArrays.contains(type)))
    return 0;
  for (uint64_t shorter = 1; shorter <= kMaxMatrixExtent; ++shorter)
    if (count % shorter == 0 && count / shorter <= kMaxMatrixExtent)
      return matrices == Matrices::Widest ? shorter : count / shorter;
  return 0;
}

BlockLayout::Shape BlockLayout::layOutMatrix(LLVM::LLVMArrayType type,
                                             uint64_t rows) {
  Type scalar = type.getElementType();
  uint64_t columns = type.getNumElements() / rows;
  Shape shape = layOutArray(VectorType::get(static_cast<int64_t>(rows), scalar),
                            columns, rows * layout.getSize(scalar));
  shape.isMatrix = true;
  shape.isAddressedRightly |= columns == 1;
  return shape;
}

uint64_t BlockLayout::placeMember(Type type, uint64_t end) {
  const Shape &shape = getShape(type);
  bool isRelaxed = rules == Rules::PushConstants && isa<VectorType>(type);
  uint64_t offset =
      llvm::alignTo(end, isRelaxed ? layout.getSize(getMemberType(type, 0))
                                   : shape.alignment);
  return isa<VectorType>(type) && straddlesRows(offset, shape.size)
             ? llvm::alignTo(offset, kRowSize)
             : offset;
}

BlockLayout::Shape BlockLayout::layOutStruct(LLVM::LLVMStructType type) {
  bool hasRows = rules == Rules::ConstantBuffer;
  Shape shape;
  shape.alignment = hasRows ? kRowSize : 1;
  // The offsets that clang's padding states. It measures an aggregate by LLVM's
  // layout, so they count only where they differ from the ones it would choose.
  SmallVector<uint64_t> stated;
  uint64_t statedEnd = 0, padding = 0;
  bool hasPackOffsets = false;
  for (auto [position, member] : llvm::enumerate(type.getBody())) {
    if (isPadding(member)) {
      padding += layout.getSize(member);
      continue;
    }
    const Shape &inner = getShape(member);
    unsigned index = miscounts ? shape.members.size() : position;
    uint64_t offset = placeMember(member, shape.size);
    shape.members.push_back(
        {member, index, layout.getOffset(type, index), offset});
    shape.size = offset + inner.size;
    shape.alignment = std::max(shape.alignment, hasRows ? 1 : inner.alignment);

    stated.push_back(statedEnd + std::exchange(padding, 0));
    hasPackOffsets |= stated.back() != placeMember(member, statedEnd);
    statedEnd = stated.back() +
                (isAggregate(member) ? layout.getSize(member) : inner.size);
  }

  uint64_t codeEnd = 0;
  for (auto [member, offset] : llvm::zip(shape.members, stated)) {
    const Shape &inner = getShape(member.type);
    shape.overlaps |= inner.overlaps || member.codeOffset < codeEnd;
    codeEnd =
        std::max(codeEnd, member.codeOffset + (isAggregate(member.type)
                                                   ? layout.getSize(member.type)
                                                   : inner.size));
    if (hasRows && hasPackOffsets) {
      member.offset = offset;
      shape.size = offset + inner.size;
    }
    shape.isAddressedRightly &=
        inner.isAddressedRightly && member.offset == member.codeOffset;
  }
  if (!hasRows)
    shape.size = llvm::alignTo(shape.size, shape.alignment);
  return shape;
}

/// Types nest no deeper than the import allows.
const BlockLayout::Shape &BlockLayout::getShape(Type type) {
  if (const Shape *known = shapeOf.lookup(type))
    return *known;
  Shape shape;
  if (LLVM::LLVMArrayType padded = getPaddedElements(type)) {
    shape = layOutArray(getMemberType(type, 1), padded.getNumElements() + 1,
                        layout.getSize(padded.getElementType()));
  } else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    uint64_t rows = countRows(array);
    shape = rows ? layOutMatrix(array, rows)
                 : layOutArray(array.getElementType(), array.getNumElements(),
                               layout.getSize(array.getElementType()));
  } else if (auto structure = dyn_cast<LLVM::LLVMStructType>(type)) {
    shape = layOutStruct(structure);
  } else {
    shape.size = getCodeSize(type);
    shape.alignment = llvm::bit_ceil(shape.size);
  }
  return *(shapeOf[type] = &shapes.emplace_back(std::move(shape)));
}

/// `rest` is an offset into `type` by the code's layout, and `done` is where
/// that value of `type` lies in memory.
void BlockLayout::findMatches(Type type, GEPOffset rest, GEPOffset done,
                              const Access &access,
                              SmallVectorImpl<Match> &matches) {
  const Shape &shape = getShape(type);
  if (shape.isMatrix) {
    // clang loads a whole matrix to use any part of it.
    bool hasGaps = !shape.isAddressedRightly;
    if (isa<VectorType>(access.type) && rest.constant == 0 &&
        rest.terms.empty() &&
        getMemberCount(access.type) == getMemberCount(type) &&
        getMemberType(access.type, 0) == getMemberType(type, 0))
      return matches.push_back(
          {{done, hasGaps ? getMemberCount(shape.element) : 0,
            hasGaps ? shape.stride : 0},
           layout.getSize(type)});
    // This may be an array of the same type as one of the block's matrices.
    if (rules == Rules::PushConstants || (hasGaps && !rest.terms.empty()))
      return;
  }
  if (auto codeStride = static_cast<int64_t>(shape.codeStride)) {
    auto stride = static_cast<int64_t>(shape.stride);
    llvm::erase_if(rest.terms, [&](std::pair<Value, int64_t> term) {
      if (term.second % codeStride == 0)
        done.terms.emplace_back(term.first, term.second / codeStride * stride);
      return term.second % codeStride == 0;
    });
    done.constant +=
        llvm::divideFloorSigned(rest.constant, codeStride) * stride;
    rest.constant = llvm::mod(rest.constant, codeStride);
    return findMatches(shape.element, rest, done, access, matches);
  }

  auto offset = static_cast<uint64_t>(rest.constant);
  const auto *named = llvm::find_if(
      access.named, [&](const auto &entry) { return entry.first == type; });
  for (const Member &member : shape.members) {
    if (offset - member.codeOffset >= layout.getSize(member.type) ||
        (named != access.named.end() && named->second != member.index))
      continue;
    findMatches(
        member.type,
        {static_cast<int64_t>(offset - member.codeOffset), rest.terms},
        {done.constant + static_cast<int64_t>(member.offset), done.terms},
        access, matches);
  }
  if (isAggregate(type) || isAggregate(access.type))
    return;

  uint64_t size = getShape(access.type).size;
  if (offset >= shape.size || offset + size > shape.size ||
      llvm::any_of(rest.terms, [&](std::pair<Value, int64_t> term) {
        return static_cast<uint64_t>(term.second) >= shape.size;
      }))
    return;
  append(done, rest);
  matches.push_back({{done}, shape.size});
}

uint64_t BlockLayout::getCodeSize(Type type) {
  return layout.getSize(getElementTypeOrSelf(type)) *
         std::max<uint64_t>(getMemberCount(type), 1);
}

std::optional<BlockLayout::Place> BlockLayout::translate(Type variable,
                                                         const Access &access) {
  SmallVector<Match, 1> matches;
  findMatches(variable, access.offset, {}, access, matches);
  // clang loads a whole vector to use one lane.
  auto isWhole = [&](const Match &match) {
    return match.memberSize == getCodeSize(access.type);
  };
  if (llvm::any_of(matches, isWhole))
    llvm::erase_if(matches, std::not_fn(isWhole));
  if (matches.size() != 1)
    return std::nullopt;
  return matches.front().place;
}

bool BlockLayout::mayServeTwoMembers(Type variable, const Access &access) {
  // No member is smaller than this.
  Type probe = IntegerType::get(variable.getContext(), 16);
  uint64_t size = getCodeSize(access.type), step = layout.getSize(probe);
  uint64_t laneSize = layout.getSize(getElementTypeOrSelf(access.type));
  for (uint64_t offset = 0; offset < size; offset += step) {
    uint64_t lane = offset / laneSize;
    if (lane < 64 && !(access.usedLanes >> lane & 1))
      continue;
    Access part = {access.offset, probe, {}};
    part.offset.constant += static_cast<int64_t>(offset);
    SmallVector<Match, 2> matches;
    findMatches(variable, part.offset, {}, part, matches);
    if (llvm::count_if(matches, [&](const Match &match) {
          return match.memberSize <= size;
        }) > 1)
      return true;
  }
  return false;
}
