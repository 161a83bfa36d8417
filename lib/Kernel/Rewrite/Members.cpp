//===- Members.cpp - Accesses to the members of an aggregate --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Members.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/Intrinsic.h"

namespace mlir::spv {

static Value advance(Emitter &emit, Value base, uint64_t offset) {
  OpBuilder &builder = emit;
  return emit.elementAddress(
      base, builder.getI8Type(),
      emit.constant(builder.getI64Type(), static_cast<int64_t>(offset)));
}

bool Address::suitsWideAccess() const {
  return !isVolatile && getSpace(base) != kPrivateSpace;
}

Value Address::load(Emitter &emit, Type type, uint64_t offset) const {
  return emit.create<LLVM::LoadOp>(type, advance(emit, base, offset),
                                   llvm::MinAlign(alignment, offset),
                                   isVolatile);
}

void Address::store(Emitter &emit, Value value, uint64_t offset) const {
  emit.create<LLVM::StoreOp>(value, advance(emit, base, offset),
                             llvm::MinAlign(alignment, offset), isVolatile);
}

void emitCopy(OpBuilder &builder, Location location, Value to, Value from,
              uint64_t size, uint64_t alignment) {
  auto copy = LLVM::MemcpyOp::create(
      builder, location, to, from,
      LLVM::ConstantOp::create(builder, location, builder.getI64Type(),
                               static_cast<int64_t>(size)),
      /*isVolatile=*/false);
  Attribute aligned = builder.getDictionaryAttr(builder.getNamedAttr(
      LLVM::LLVMDialect::getAlignAttrName(),
      builder.getI64IntegerAttr(static_cast<int64_t>(alignment))));
  copy.setArgAttrsAttr(
      builder.getArrayAttr({aligned, aligned, builder.getDictionaryAttr({})}));
}

Address getAddress(Operation *access, LLVMLayout &layout, unsigned index) {
  if (std::optional<Access> known = getAccess(access))
    return {known->getAddress(),
            known->alignment ? known->alignment
                             : layout.getAlignment(known->type),
            known->isVolatile};
  auto isVolatile = access->getAttrOfType<IntegerAttr>("isVolatile");
  return {access->getOperand(index),
          std::max(Intrinsic{access, {}}.getAlignment(index), 1U),
          isVolatile && !isVolatile.getValue().isZero()};
}

static int64_t getLanesPerWord(Type lane) {
  return 32 / lane.getIntOrFloatBitWidth();
}

SmallVector<Value> packWords(Emitter &emit, ArrayRef<Value> lanes) {
  Type lane = lanes[0].getType();
  int64_t count = getLanesPerWord(lane);
  SmallVector<Value> words;
  for (; !lanes.empty(); lanes = lanes.drop_front(count))
    words.push_back(emit.bitcast(
        emit.compose(VectorType::get(count, lane), lanes.take_front(count)),
        emit.getI32Type()));
  return words;
}

SmallVector<Value> unpackWords(Emitter &emit, ArrayRef<Value> words,
                               Type lane) {
  SmallVector<Value> lanes;
  for (Value word : words)
    lanes.append(emit.members(
        emit.bitcast(word, VectorType::get(getLanesPerWord(lane), lane))));
  return lanes;
}

namespace {
/// Each method stores the values that it is given, or loads if they are null.
struct Mover {
  Value move(uint64_t offset, Type type, Value value);
  size_t countNeighbours(Type aggregate, size_t first, uint64_t offset);
  void moveTogether(uint64_t offset, Type scalar, MutableArrayRef<Value> lanes);

  Emitter &emit;
  LLVMLayout &layout;
  Address address;
  bool widen;
};
} // namespace

/// How many members, from the one at `offset` on, make one aligned vector.
size_t Mover::countNeighbours(Type aggregate, size_t first, uint64_t offset) {
  Type scalar = getMemberType(aggregate, first);
  if (!widen || !scalar.isIntOrFloat())
    return 1;
  uint64_t size = layout.getSize(scalar);
  uint64_t room =
      llvm::MinAlign(llvm::MinAlign(address.alignment, offset), kMaxAccessSize);
  size_t count = 1;
  while ((count + 1) * size <= room &&
         first + count < getMemberCount(aggregate) &&
         getMemberType(aggregate, first + count) == scalar)
    ++count;
  return llvm::bit_floor(count);
}

void Mover::moveTogether(uint64_t offset, Type scalar,
                         MutableArrayRef<Value> lanes) {
  // A vector has at most four lanes, so more travel as words.
  bool asWords = lanes.size() > 4;
  auto count = static_cast<int64_t>(lanes.size());
  Type type = asWords ? VectorType::get(count / getLanesPerWord(scalar),
                                        emit.getI32Type())
                      : VectorType::get(count, scalar);
  SmallVector<Value> parts;
  if (lanes[0]) {
    parts = asWords ? packWords(emit, lanes) : llvm::to_vector(lanes);
    return address.store(emit, emit.compose(type, parts), offset);
  }
  parts = emit.members(address.load(emit, type, offset));
  llvm::copy(asWords ? unpackWords(emit, parts, scalar) : parts, lanes.begin());
}

Value Mover::move(uint64_t offset, Type type, Value value) {
  if (!isAggregate(type)) {
    if (!value)
      return address.load(emit, type, offset);
    address.store(emit, value, offset);
    return nullptr;
  }
  SmallVector<Value> members =
      value ? emit.members(value) : SmallVector<Value>(getMemberCount(type));
  for (size_t index = 0, count = 0; index < members.size(); index += count) {
    uint64_t at = offset + layout.getOffset(type, index);
    Type member = getMemberType(type, index);
    count = countNeighbours(type, index, at);
    if (count == 1)
      members[index] = move(at, member, members[index]);
    else
      moveTogether(at, member, MutableArrayRef(members).slice(index, count));
  }
  return value ? Value() : emit.compose(type, members);
}

Value accessByMembers(Emitter &emit, Operation *access, LLVMLayout &layout,
                      bool widen) {
  Value stored = isa<LLVM::StoreOp>(access) ? access->getOperand(0) : Value();
  Address address = getAddress(access, layout);
  return Mover{emit, layout, address, widen && address.suitsWideAccess()}.move(
      0, getMovedType(access), stored);
}

} // namespace mlir::spv
