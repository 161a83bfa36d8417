//===- Place.cpp - One access to one variable -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access takes the first of three forms that its variable allows: the whole
// value at once, lane by lane, or as bits of the words that hold it.
//
//===----------------------------------------------------------------------===//

#include "Place.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"

namespace mlir::spv::pointers {

using Ordering = LLVM::AtomicOrdering;

std::optional<VariableAccess> getVariableAccess(Operation *op,
                                                LLVMLayout &layout) {
  std::optional<Access> plain = getAccess(op);
  if (!plain)
    return std::nullopt;
  VariableAccess access = {*plain};
  if (isa<spvk::InstOp>(op)) {
    // An instruction keeps its type, where LLVM's atomics are done on integers.
    access.isAtomic = false;
    uint64_t size = layout.getSize(access.type);
    access.alignment = std::max(access.alignment, size);
    if (std::optional<unsigned> stride = getMatrixStrideIndex(op)) {
      std::optional<APInt> known = *stride < op->getNumOperands()
                                       ? getConstant(op->getOperand(*stride))
                                       : std::nullopt;
      access.rowAlignment =
          size * (known
                      ? llvm::MinAlign(known->getLimitedValue(), kMaxAccessSize)
                      : 1);
    }
    return access;
  }
  if (!access.alignment)
    access.alignment = layout.getAlignment(access.type);
  if (isa<LLVM::LLVMPointerType>(access.type))
    access.type = IntegerType::get(op->getContext(), layout.getPointerWidth());
  else if (access.isAtomic)
    access.type = IntegerType::get(op->getContext(), getWidth(access.type));
  if (!getMovedType(op))
    access.alignment = layout.getSize(access.type);
  return access;
}

namespace {

class Place {
public:
  Place(Emitter &emit, AccessContext context, Variable &variable,
        Position position, const VariableAccess &access)
      : emit(emit), variables(context.variables), views(context.views),
        variable(variable), layout(context.layout), position(position),
        access(access), alignment(access.alignment) {}

  Value load();
  void store(Value value);
  FailureOr<Value> atomic(ArrayRef<Value> operands);
  FailureOr<Value> instruction(ArrayRef<Value> operands);

private:
  bool canAccess(Type type);
  /// The element of type `type` that holds the byte at `offset`.
  Value getPointer(Type type, uint64_t offset);
  Value getIndex(uint64_t size, uint64_t offset);
  /// The position of that byte's bits in a word.
  Value getShift(Type word, uint64_t offset);
  Value read(Type type, uint64_t offset);
  void write(Value value, uint64_t offset);
  bool fillsUnits();

  Type chooseWord();
  void writePart(Type word, Value bits, uint64_t size, uint64_t offset);
  Value combine(Value old, ArrayRef<Value> operands);
  Value getResult(Value old, ArrayRef<Value> operands);
  Value updateHalfOfUnit(ArrayRef<Value> operands);

  Emitter &emit;
  const Variables &variables;
  Views &views;
  Variable &variable;
  LLVMLayout &layout;
  Position position;
  const VariableAccess &access;
  uint64_t alignment;
};

} // namespace

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

bool Place::canAccess(Type type) {
  if (alignment < layout.getSize(type) && !isa<LLVM::LLVMTargetExtType>(type))
    return false;
  if (variable.unit)
    return type == variable.unit || type == getElementTypeOrSelf(variable.unit);
  return getMemberCount(type) != 3 &&
         variables.canStore(variable.memory, getElementTypeOrSelf(type));
}

Value Place::getIndex(uint64_t size, uint64_t offset) {
  int64_t power = llvm::Log2_64(size), granule = position.granule;
  auto whole = static_cast<int64_t>(offset / size);
  if (granule >= power)
    return emit.add(emit.shl(position.value, granule - power), whole);
  if (alignment >= size)
    return emit.add(emit.lshr(position.value, power - granule), whole);
  return emit.lshr(
      emit.add(emit.shl(position.value, granule), static_cast<int64_t>(offset)),
      power);
}

Value Place::getShift(Type word, uint64_t offset) {
  auto size = static_cast<int64_t>(layout.getSize(word));
  auto within = static_cast<int64_t>(offset) % size;
  if (alignment >= uint64_t(size))
    return emit.constant(withIntegerWidth(word, 8 * size), 8 * within);
  Value bytes = emit.shl(emit.resize(position.value, 32), position.granule);
  return emit.resize(
      emit.shl(emit.bitAnd(emit.add(bytes, within), size - 1), 3), 8 * size);
}

Value Place::getPointer(Type type, uint64_t offset) {
  uint64_t size = layout.getSize(type);
  if (variable.memory == Memory::Device) {
    Value address = emit.add(position.value, static_cast<int64_t>(offset));
    if (alignment < size)
      address = emit.bitAnd(address, -static_cast<int64_t>(size));
    return emit.create<LLVM::IntToPtrOp>(
        LLVM::LLVMPointerType::get(type.getContext(), kGlobalSpace), address);
  }
  Type unit = variable.unit ? variable.unit : type;
  auto [base, whole] = views.get(emit, variable, unit, layout);
  if (position.buffer)
    base =
        emit.create<spvk::PickBufferOp>(base.getType(), base, position.buffer);
  if (whole == type)
    return base;
  SmallVector<LLVM::GEPArg, 3> indices = {0};
  if (whole != unit)
    indices.emplace_back(getIndex(layout.getSize(unit), offset));
  if (type != unit) {
    auto lanes = static_cast<int64_t>(getMemberCount(unit));
    indices.emplace_back(
        alignment >= layout.getSize(unit)
            ? emit.constant(position.value.getType(),
                            static_cast<int64_t>(offset / size) % lanes)
            : emit.bitAnd(getIndex(size, offset), lanes - 1));
  }
  return emit.create<LLVM::GEPOp>(base.getType(), whole, base, indices);
}

Value Place::read(Type type, uint64_t offset) {
  return emit.create<LLVM::LoadOp>(type, getPointer(type, offset),
                                   layout.getSize(type), access.isVolatile);
}

void Place::write(Value value, uint64_t offset) {
  Type type = value.getType();
  emit.create<LLVM::StoreOp>(value, getPointer(type, offset),
                             layout.getSize(type), access.isVolatile);
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// Whether the value lies in whole units, and those are vectors.
bool Place::fillsUnits() {
  if (!isa_and_present<VectorType>(variable.unit))
    return false;
  uint64_t size = layout.getSize(variable.unit);
  return alignment >= size && layout.getStoreSize(access.type) % size == 0;
}

Type Place::chooseWord() {
  if (variable.unit)
    return getElementTypeOrSelf(variable.unit);
  uint64_t size = llvm::MinAlign(
      4, llvm::MinAlign(alignment, layout.getStoreSize(access.type)));
  Type narrow = emit.getIntegerType(8 * size);
  return variables.canStore(variable.memory, narrow) ? narrow
                                                     : emit.getI32Type();
}

Value Place::load() {
  Type type = access.type, scalar = getElementTypeOrSelf(type);
  if (canAccess(type))
    return read(type, 0);
  uint64_t laneSize = layout.getSize(scalar);
  SmallVector<Value> lanes(std::max<uint64_t>(getMemberCount(type), 1));
  bool readsUnits = fillsUnits();
  SmallVector<Value> held;
  auto readNext = [&](Type word, uint64_t offset) {
    if (!readsUnits)
      return read(word, offset);
    uint64_t within = offset % layout.getSize(variable.unit);
    if (within == 0)
      held = emit.members(read(variable.unit, offset));
    return held[within / layout.getSize(word)];
  };
  if (canAccess(scalar)) {
    for (auto [index, lane] : llvm::enumerate(lanes))
      lane = readNext(scalar, index * laneSize);
    return emit.compose(type, lanes);
  }

  Type word = chooseWord();
  uint64_t wordSize = layout.getSize(word),
           step = std::min(alignment, wordSize);
  uint64_t part = std::min(step, laneSize), total = lanes.size() * laneSize;
  for (uint64_t offset = 0; offset < total; offset += step) {
    Value bits = emit.toBits(readNext(word, offset));
    bits = emit.lshr(bits, getShift(word, offset));
    if (part < std::min(wordSize, laneSize))
      bits = emit.bitAnd(bits, APInt::getLowBitsSet(8 * wordSize, 8 * part));
    for (uint64_t at = offset; at < std::min(offset + step, total);
         at += part) {
      Value piece =
          emit.resize(emit.lshr(bits, static_cast<int64_t>(8 * (at - offset))),
                      8 * laneSize);
      piece = emit.shl(piece, static_cast<int64_t>(8 * (at % laneSize)));
      Value &lane = lanes[at / laneSize];
      lane = lane ? emit.bitOr(lane, piece) : piece;
    }
  }
  for (Value &lane : lanes)
    lane = emit.bitcast(lane, scalar);
  return type == scalar ? lanes[0] : emit.compose(type, lanes);
}

/// Stores the low `size` bytes of `bits`, whose other bytes are zero.
void Place::writePart(Type word, Value bits, uint64_t size, uint64_t offset) {
  Value shift = getShift(word, offset);
  Value others = emit.bitNot(
      emit.shl(emit.constant(bits.getType(),
                             APInt::getLowBitsSet(getWidth(bits), 8 * size)),
               shift));
  bits = emit.shl(bits, shift);
  if (variable.isUnshared()) {
    Value old = emit.toBits(read(word, offset));
    return write(emit.bitcast(emit.bitOr(emit.bitAnd(old, others), bits), word),
                 offset);
  }
  // Another invocation may be writing the rest of the word.
  Value pointer = getPointer(word, offset);
  for (auto [update, operand] : {std::pair(LLVM::AtomicBinOp::_and, others),
                                 std::pair(LLVM::AtomicBinOp::_or, bits)})
    emit.create<LLVM::AtomicRMWOp>(update, pointer, operand,
                                   Ordering::monotonic, "device");
}

void Place::store(Value value) {
  Type type = access.type, scalar = getElementTypeOrSelf(type);
  if (canAccess(type))
    return write(value, 0);
  uint64_t laneSize = layout.getSize(scalar);
  SmallVector<Value> lanes =
      type == scalar ? SmallVector<Value>{value} : emit.members(value);
  bool writesUnits = fillsUnits();
  SmallVector<Value> held;
  auto writeNext = [&](Value word, uint64_t offset) {
    if (!writesUnits)
      return write(word, offset);
    held.push_back(word);
    if (held.size() < getMemberCount(variable.unit))
      return;
    write(emit.compose(variable.unit, held),
          llvm::alignDown(offset, layout.getSize(variable.unit)));
    held.clear();
  };
  if (canAccess(scalar)) {
    for (auto [index, lane] : llvm::enumerate(lanes))
      writeNext(lane, index * laneSize);
    return;
  }

  Type word = chooseWord();
  uint64_t wordSize = layout.getSize(word),
           step = std::min(alignment, wordSize);
  uint64_t part = std::min(step, laneSize), total = lanes.size() * laneSize;
  for (Value &lane : lanes)
    lane = emit.toBits(lane);
  for (uint64_t offset = 0; offset < total; offset += step) {
    uint64_t size = std::min(step, total - offset);
    Value bits;
    for (uint64_t at = offset; at < offset + size; at += part) {
      Value piece =
          emit.resize(emit.lshr(lanes[at / laneSize],
                                static_cast<int64_t>(8 * (at % laneSize))),
                      8 * wordSize);
      if (part < std::min(wordSize, laneSize))
        piece =
            emit.bitAnd(piece, APInt::getLowBitsSet(8 * wordSize, 8 * part));
      piece = emit.shl(piece, static_cast<int64_t>(8 * (at - offset)));
      bits = bits ? emit.bitOr(bits, piece) : piece;
    }
    if (size == wordSize)
      writeNext(emit.bitcast(bits, word), offset);
    else
      writePart(word, bits, size, offset);
  }
}

//===----------------------------------------------------------------------===//
// Atomics and instructions
//===----------------------------------------------------------------------===//

/// What an atomic leaves in memory that held `old`.
Value Place::combine(Value old, ArrayRef<Value> operands) {
  if (!access.writes)
    return old;
  if (isa<LLVM::StoreOp>(access.op))
    return operands[0];
  Value value = operands.back();
  if (isa<LLVM::AtomicCmpXchgOp>(access.op))
    return emit.select(emit.eq(old, operands[1]), value, old);
  using Update = LLVM::AtomicBinOp;
  static constexpr std::pair<Update, Predicate> kChoices[] = {
      {Update::min, Predicate::slt},
      {Update::max, Predicate::sgt},
      {Update::umin, Predicate::ult},
      {Update::umax, Predicate::ugt}};
  Update update = cast<LLVM::AtomicRMWOp>(access.op).getBinOp();
  const auto *choice = llvm::find_if(
      kChoices, [&](const auto &each) { return each.first == update; });
  if (choice != std::end(kChoices))
    return emit.pick(choice->second, old, value);
  if (update == Update::xchg)
    return value;
  return emit.createNamed(stringifyAtomicBinOp(update).ltrim('_'), access.type,
                          {old, value});
}

/// What an atomic gives that found `old`.
Value Place::getResult(Value old, ArrayRef<Value> operands) {
  if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(access.op))
    return emit.compose(exchange.getType(), {old, emit.eq(old, operands[1])});
  return access.op->getNumResults() ? old : Value();
}

/// A 32-bit atomic in a variable that 64-bit ones have given its unit. Gives
/// the old value.
Value Place::updateHalfOfUnit(ArrayRef<Value> operands) {
  Value shift = getShift(variable.unit, 0), old;
  Ordering ordering = llvm::TypeSwitch<Operation *, Ordering>(access.op)
                          .Case<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp>(
                              [](auto op) { return op.getOrdering(); })
                          .Default([](auto) { return Ordering::acq_rel; });
  // The first guess is as good as any, since a failure gives the true one.
  emit.repeatUntil(emit.zero(variable.unit), [&](MutableArrayRef<Value> unit) {
    old = emit.resize(emit.lshr(unit[0], shift), 32);
    Value change = emit.resize(emit.bitXor(combine(old, operands), old), 64);
    Value desired = emit.bitXor(unit[0], emit.shl(change, shift));
    SmallVector<Value> outcome =
        emit.members(emit.create<LLVM::AtomicCmpXchgOp>(
            getPointer(variable.unit, 0), unit[0], desired,
            std::max(ordering, Ordering::monotonic), Ordering::monotonic,
            "device"));
    unit[0] = outcome[0];
    return outcome[1];
  });
  return old;
}

FailureOr<Value> Place::atomic(ArrayRef<Value> given) {
  Operation *op = access.op;
  SmallVector<Value> operands(given);
  for (auto [index, operand] : llvm::enumerate(operands))
    if (index != access.operand)
      operand = emit.toBits(operand);
  Type type = op->getNumResults() ? op->getResult(0).getType() : Type();
  bool isPair = isa<LLVM::AtomicCmpXchgOp>(op);

  Value result;
  bool isReadOnly = variable.memory == Memory::UniformBuffer ||
                    variable.memory == Memory::PushConstants;
  if (variable.isUnshared() || isReadOnly) {
    // Vulkan has no atomics on such memory, which needs none.
    Value old = load();
    if (access.writes)
      store(combine(old, operands));
    result = getResult(old, operands);
  } else if (variable.unit && variable.unit != access.type) {
    result = getResult(updateHalfOfUnit(operands), operands);

  } else if (access.type.isInteger(64) &&
             !variables.target.allows(Capability::Int64Atomics)) {
    return emitError(op->getLoc(), "a 64-bit atomic needs the capability "
                                   "Int64Atomics; add +Int64Atomics to the "
                                   "target");
  } else {
    alignment = layout.getSize(access.type);
    operands[access.operand] = getPointer(access.type, 0);
    Operation *copy = emit.clone(*op);
    copy->setOperands(operands);
    if (type)
      result = copy->getResult(0);
    if (type && !isPair)
      result.setType(access.type);
  }
  return result && !isPair ? emit.bitcast(result, type) : result;
}

/// An instruction that takes the address of an element.
FailureOr<Value> Place::instruction(ArrayRef<Value> given) {
  Operation *op = access.op;
  Inst inst = getInst(op);
  if (variable.isUnshared() || variable.memory == Memory::UniformBuffer ||
      variable.memory == Memory::PushConstants)
    return emitError(op->getLoc())
           << getInfo(inst).name << " needs a buffer or workgroup memory";
  Type type =
      variable.unit ? variable.unit
      : variables.canStore(variable.memory, getElementTypeOrSelf(access.type))
          ? access.type
          : emit.getI32Type();
  // A matrix starts, and steps, at a multiple of any such size.
  alignment = layout.getSize(type);
  SmallVector<Value> operands(given);
  operands[0] = getPointer(type, 0);
  if (inst != Inst::AtomicFAddEXT) {
    if (variable.memory == Memory::Device)
      operands[0] = emit.create<LLVM::GEPOp>(
          operands[0].getType(), LLVM::LLVMArrayType::get(type, 0), operands[0],
          ArrayRef<LLVM::GEPArg>{0, 0});
    unsigned stride = *getMatrixStrideIndex(op);
    int64_t change = int64_t(llvm::Log2_64(layout.getSize(access.type))) -
                     llvm::Log2_64(alignment);
    if (stride < operands.size())
      operands[stride] = change < 0 ? emit.lshr(operands[stride], -change)
                                    : emit.shl(operands[stride], change);
  }
  auto copy = cast<spvk::InstOp>(emit.clone(*op));
  copy->setOperands(operands);
  copy.removePointeesAttr();
  copy.removeAlignmentAttr();
  // A device address has no type of its own.
  if (inst == Inst::AtomicFAddEXT && variable.memory == Memory::Device)
    copy.setPointee(0, type);
  return copy.getResult();
}

FailureOr<Value> emitAccess(Emitter &emit, AccessContext context,
                            Variable &variable, Position position,
                            const VariableAccess &access,
                            ArrayRef<Value> operands) {
  Place place(emit, context, variable, position, access);
  if (isa<spvk::InstOp>(access.op))
    return place.instruction(operands);
  if (access.writes && (variable.memory == Memory::UniformBuffer ||
                        variable.memory == Memory::PushConstants))
    return emitError(access.op->getLoc(), "this writes to read-only memory");
  if (access.isAtomic)
    return place.atomic(operands);
  if (!access.writes)
    return place.load();
  place.store(operands[0]);
  return Value();
}

} // namespace mlir::spv::pointers
