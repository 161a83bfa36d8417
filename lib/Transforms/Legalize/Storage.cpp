//===- Storage.cpp - Legal types for the bytes of illegal ones ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Storage.h"
#include "SpvDialect/Kernel/IR/Legality.h"

namespace mlir::spv::legalize {

bool Storage::hasAddressableLanes(Type type) {
  if (!isa<VectorType>(type))
    return false;
  return !getElementTypeOrSelf(type).isIntOrFloat() ||
         (getWidth(type) >= 8 && llvm::isPowerOf2_32(getWidth(type)));
}

Type Storage::getLeafType(Type type, uint64_t size) {
  if (hasAddressableLanes(type)) {
    Type lane = getElementTypeOrSelf(type);
    if (isa<FloatType>(lane))
      if (Type bits = withIntegerWidth(type, getWidth(type));
          !illegal.findIn(bits))
        return bits;
    return LLVM::LLVMArrayType::get(getExactType(lane),
                                    size / layout.getStoreSize(lane));
  }
  unsigned unit = llvm::MinAlign(size, kLimbWidth / 8);
  Type piece = IntegerType::get(type.getContext(), 8 * unit);
  return unit == size ? piece : LLVM::LLVMArrayType::get(piece, size / unit);
}

Type Storage::getStructType(LLVM::LLVMStructType type) {
  MLIRContext *context = type.getContext();
  SmallVector<Type> members = llvm::map_to_vector(
      type.getBody(), [&](Type member) { return getPaddedType(member); });
  auto plain =
      LLVM::LLVMStructType::getLiteral(context, members, type.isPacked());
  uint64_t size = layout.getSize(type);
  if (layout.getSize(plain) == size &&
      llvm::all_of(llvm::seq<unsigned>(members.size()), [&](unsigned member) {
        return layout.getOffset(plain, member) ==
               layout.getOffset(type, member);
      }))
    return plain;

  SmallVector<Type> body;
  uint64_t end = 0;
  auto padTo = [&](uint64_t offset) {
    if (offset > end)
      body.push_back(
          LLVM::LLVMArrayType::get(IntegerType::get(context, 8), offset - end));
    end = offset;
  };
  for (auto [index, member] : llvm::enumerate(members)) {
    padTo(layout.getOffset(type, index));
    memberIndices[type].push_back(body.size());
    body.push_back(member);
    end += layout.getSize(member);
  }
  padTo(size);
  return LLVM::LLVMStructType::getLiteral(context, body, /*isPacked=*/true);
}

Type Storage::getPaddedType(Type type) {
  if (!illegal.findIn(type))
    return type;
  if (Type known = paddedTypes.lookup(type))
    return known;
  Type result;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    result = LLVM::LLVMArrayType::get(getPaddedType(array.getElementType()),
                                      array.getNumElements());
  else if (auto structure = dyn_cast<LLVM::LLVMStructType>(type))
    result = getStructType(structure);
  else
    result = getLeafType(type, layout.getSize(type));
  return paddedTypes[type] = result;
}

Type Storage::getExactType(Type type) {
  if (isAggregate(type) || !illegal.findIn(type))
    return getPaddedType(type);
  return getLeafType(type, layout.getStoreSize(type));
}

unsigned Storage::getMemberIndex(Type aggregate, unsigned member) {
  auto indices = memberIndices.find(aggregate);
  return indices == memberIndices.end() ? member : indices->second[member];
}

/// Whether `storage` holds each member of `type` as a member of its own.
static bool isStoredByMember(Type type, Type storage) {
  return isAggregate(type) ||
         (Storage::hasAddressableLanes(type) && isAggregate(storage));
}

/// An integer with all the bits of a scalar or vector.
static Type getBitsType(Type type) {
  return IntegerType::get(type.getContext(),
                          getLaneCount(type) * getWidth(type));
}

// An operation on a wide integer costs as much as the integer has limbs. So the
// next two functions work by halves, and shift single pieces only within a
// limb.

SmallVector<Value> splitBits(Emitter &emit, Value bits, unsigned width,
                             uint64_t count) {
  SmallVector<Value> pieces;
  if (count <= 2 || getWidth(bits) <= kLimbWidth) {
    for (uint64_t index = 0; index < count; ++index)
      pieces.push_back(emit.resize(
          emit.lshr(bits, static_cast<int64_t>(index * width)), width));
    return pieces;
  }
  uint64_t half = llvm::bit_floor(count - 1);
  unsigned middle = half * width;
  Value high = emit.resize(emit.lshr(bits, middle), getWidth(bits) - middle);
  pieces = splitBits(emit, emit.resize(bits, middle), width, half);
  pieces.append(splitBits(emit, high, width, count - half));
  return pieces;
}

Value joinBits(Emitter &emit, ArrayRef<Value> pieces, unsigned width) {
  unsigned pieceWidth = getWidth(pieces[0]);
  if (pieces.size() <= 2 || width <= kLimbWidth) {
    Value bits = emit.zero(emit.getIntegerType(width));
    for (auto [index, piece] : llvm::enumerate(pieces))
      bits =
          emit.bitOr(bits, emit.shl(emit.resize(piece, width),
                                    static_cast<int64_t>(index * pieceWidth)));
    return bits;
  }
  size_t half = llvm::bit_floor(pieces.size() - 1);
  unsigned middle = half * pieceWidth;
  Value low =
      emit.resize(joinBits(emit, pieces.take_front(half), middle), width);
  Value high = joinBits(emit, pieces.drop_front(half), width - middle);
  return emit.bitOr(low, emit.shl(emit.resize(high, width), middle));
}

/// Packs an array that is blank but for some insertions, at a cost that does
/// not depend on its length. Null for any other value.
Value Storage::packInsertions(Emitter &emit, Value array, Type storage) {
  if (!isa<LLVM::LLVMArrayType>(array.getType()))
    return nullptr;
  SmallVector<LLVM::InsertValueOp> insertions;
  while (auto insert = array.getDefiningOp<LLVM::InsertValueOp>()) {
    if (insert.getPosition().size() != 1 ||
        insertions.size() == getMemberCount(storage))
      return nullptr;
    insertions.push_back(insert);
    array = insert.getContainer();
  }
  if (!isBlank(array))
    return nullptr;
  Value stored = pack(emit, array, storage);
  for (LLVM::InsertValueOp insert : llvm::reverse(insertions))
    stored = emit.create<LLVM::InsertValueOp>(
        stored, pack(emit, insert.getValue(), getMemberType(storage, 0)),
        insert.getPosition());
  return stored;
}

Value Storage::pack(Emitter &emit, Value value, Type storage) {
  Type type = value.getType();
  if (type == storage)
    return value;
  if (value.getDefiningOp<LLVM::ZeroOp>())
    return emit.zero(storage);
  if (isUndefined(value))
    return emit.recreate(value.getDefiningOp(), storage, {});
  if (isa<VectorType>(storage))
    return emit.bitcast(value, storage);
  if (Value stored = packInsertions(emit, value, storage))
    return stored;

  if (isStoredByMember(type, storage)) {
    SmallVector<Value> stored = emit.members(emit.zero(storage));
    for (auto [index, member] : llvm::enumerate(emit.members(value))) {
      Value &slot = stored[getMemberIndex(type, index)];
      slot = pack(emit, member, slot.getType());
    }
    return emit.compose(storage, stored);
  }

  Value bits = emit.bitcast(value, getBitsType(type));
  if (!isAggregate(storage))
    return emit.resize(bits, getWidth(storage));
  // The pieces that the bits do not reach are padding.
  SmallVector<Value> pieces = emit.members(emit.zero(storage));
  unsigned pieceWidth = getWidth(pieces[0]);
  llvm::copy(splitBits(emit, bits, pieceWidth,
                       llvm::divideCeil(getWidth(bits), pieceWidth)),
             pieces.begin());
  return emit.compose(storage, pieces);
}

Value Storage::unpack(Emitter &emit, Value stored, Type type) {
  Type storage = stored.getType();
  if (type == storage || isa<VectorType>(storage))
    return emit.bitcast(stored, type);

  if (isStoredByMember(type, storage)) {
    SmallVector<Value> members;
    for (unsigned index = 0; index < getMemberCount(type); ++index)
      members.push_back(unpack(emit,
                               emit.member(stored, getMemberIndex(type, index)),
                               getMemberType(type, index)));
    return emit.compose(type, members);
  }

  SmallVector<Value> pieces =
      isAggregate(storage) ? emit.members(stored) : SmallVector<Value>{stored};
  unsigned width = getWidth(getBitsType(type));
  pieces.truncate(llvm::divideCeil(width, getWidth(pieces[0])));
  return emit.bitcast(joinBits(emit, pieces, width), type);
}

} // namespace mlir::spv::legalize
