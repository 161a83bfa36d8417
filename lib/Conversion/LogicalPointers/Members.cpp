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

/// Stores `value`, or without one loads a `type`.
static Value move(Emitter &emit, const Address &address, uint64_t offset,
                  Type type, Value value, LLVMLayout &layout) {
  if (!legalize::isAggregate(type)) {
    if (!value)
      return address.load(emit, type, offset);
    address.store(emit, value, offset);
    return nullptr;
  }
  SmallVector<Value> members =
      value ? emit.members(value) : SmallVector<Value>(getMemberCount(type));
  for (auto [index, member] : llvm::enumerate(members))
    member = move(emit, address, offset + getMemberOffset(type, index, layout),
                  getMemberType(type, index), member, layout);
  return value ? Value() : emit.compose(type, members);
}

Value accessByMembers(Emitter &emit, Operation *access, LLVMLayout &layout) {
  Value stored = isa<LLVM::StoreOp>(access) ? access->getOperand(0) : Value();
  return move(emit, getAddress(access, layout), 0, getMovedType(access), stored,
              layout);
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
