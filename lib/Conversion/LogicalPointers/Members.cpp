//===- Members.cpp - Accesses to the members of an aggregate --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Members.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace mlir::spv::pointers {

static Value advance(Emitter &emit, Value base, uint64_t offset) {
  OpBuilder &builder = emit.getBuilder();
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

Type getMovedType(Operation *op) {
  if (isa<LLVM::LoadOp>(op))
    return op->getResult(0).getType();
  return isa<LLVM::StoreOp>(op) ? op->getOperand(0).getType() : Type();
}

Address getAddress(Operation *access, LLVMLayout &layout, unsigned index) {
  auto describe = [&](auto op) -> Address {
    uint64_t alignment = op.getAlignment().value_or(0);
    return {op.getAddr(),
            alignment ? alignment : layout.getAlignment(getMovedType(op)),
            op.getVolatile_()};
  };
  if (auto load = dyn_cast<LLVM::LoadOp>(access))
    return describe(load);
  if (auto store = dyn_cast<LLVM::StoreOp>(access))
    return describe(store);

  Address address = {access->getOperand(index)};
  if (auto all = access->getAttrOfType<ArrayAttr>("arg_attrs");
      all && index < all.size())
    if (auto stated =
            cast<DictionaryAttr>(all[index])
                .getAs<IntegerAttr>(LLVM::LLVMDialect::getAlignAttrName()))
      address.alignment = std::max<int64_t>(stated.getInt(), 1);
  auto isVolatile = access->getAttrOfType<IntegerAttr>("isVolatile");
  address.isVolatile = isVolatile && !isVolatile.getValue().isZero();
  return address;
}

uint64_t getMemberOffset(Type aggregate, uint64_t index, LLVMLayout &layout) {
  if (isa<LLVM::LLVMStructType>(aggregate))
    return layout.getOffset(aggregate, index);
  return index * layout.getSize(getMemberType(aggregate, index));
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
        emit.getBuilder().getI32Type()));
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
                                        emit.getBuilder().getI32Type())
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
  if (!legalize::isAggregate(type)) {
    if (!value)
      return address.load(emit, type, offset);
    address.store(emit, value, offset);
    return nullptr;
  }
  SmallVector<Value> members =
      value ? emit.members(value) : SmallVector<Value>(getMemberCount(type));
  for (size_t index = 0, count = 0; index < members.size(); index += count) {
    uint64_t at = offset + getMemberOffset(type, index, layout);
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

Incoming getIncoming(ArrayRef<Block *> blocks,
                     function_ref<bool(Type)> isWanted) {
  Incoming incoming;
  for (Block *block : blocks) {
    for (auto [edge, target] : llvm::enumerate(block->getSuccessors())) {
      if (llvm::none_of(target->getArgumentTypes(), isWanted))
        continue;
      SuccessorOperands passed =
          cast<BranchOpInterface>(block->back()).getSuccessorOperands(edge);
      for (auto [operand, phi] : llvm::zip(passed.getMutableForwardedOperands(),
                                           target->getArguments()))
        if (isWanted(phi.getType()))
          incoming[phi].push_back(&operand);
    }
  }
  return incoming;
}

legalize::Predicate withSign(legalize::Predicate predicate, bool isSigned) {
  using P = legalize::Predicate;
  static constexpr std::pair<P, P> kPairs[] = {
      {P::ult, P::slt}, {P::ule, P::sle}, {P::ugt, P::sgt}, {P::uge, P::sge}};
  for (auto [plain, twin] : kPairs)
    if (predicate == plain || predicate == twin)
      return isSigned ? twin : plain;
  return predicate;
}

SmallVector<Block *> getLiveBlocks(LLVM::LLVMFuncOp function) {
  auto order = llvm::to_vector_of<Block *>(
      llvm::ReversePostOrderTraversal<Block *>(&function.front()));
  if (order.size() == function.getBlocks().size())
    return order;
  DenseSet<Block *> live(order.begin(), order.end());
  SmallVector<Block *> dead;
  for (Block &block : function.getBody())
    if (!live.contains(&block))
      dead.push_back(&block);
  for (Block *block : dead)
    block->dropAllReferences();
  for (Block *block : dead)
    block->erase();
  return order;
}

/// How far to look back through insertions. The bound keeps the pass linear.
constexpr unsigned kLookBack = 128;

static Value findInserted(LLVM::ExtractValueOp extract) {
  Value whole = extract.getContainer();
  ArrayRef<int64_t> path = extract.getPosition();
  for (unsigned step = 0; step < kLookBack && !path.empty(); ++step) {
    auto insert = whole.getDefiningOp<LLVM::InsertValueOp>();
    if (!insert)
      return nullptr;
    ArrayRef<int64_t> position = insert.getPosition();
    size_t common = std::min(path.size(), position.size());
    if (path.take_front(common) != position.take_front(common)) {
      whole = insert.getContainer();
    } else if (common == position.size()) {
      whole = insert.getValue();
      path = path.drop_front(common);
    } else {
      return nullptr;
    }
  }
  return path.empty() ? whole : Value();
}

void simplifyValues(ArrayRef<Block *> blocks) {
  for (Block *block : blocks)
    for (auto extract : block->getOps<LLVM::ExtractValueOp>())
      if (Value member = findInserted(extract))
        extract.replaceAllUsesWith(member);
  for (Block *block : llvm::reverse(blocks))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (op.getNumResults() && op.use_empty() && isOpTriviallyDead(&op))
        op.erase();
}

} // namespace mlir::spv::pointers
