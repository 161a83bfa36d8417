//===- Atomics.cpp - Atomic, barrier and fence builtins -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"
#include "SpvDialect/Kernel/Builtins/Ordering.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

using Semantics = MemorySemantics;
using Mapping = ArrayRef<Semantics>;

constexpr Semantics kRelaxed = Semantics::Relaxed,
                    kAcquire = Semantics::Acquire,
                    kRelease = Semantics::Release,
                    kAcquireRelease = Semantics::AcquireRelease,
                    kSequential = Semantics::SequentiallyConsistent;
constexpr Semantics kLocal = Semantics::WorkgroupMemory,
                    kGlobal = Semantics::CrossWorkgroupMemory,
                    kImage = Semantics::ImageMemory;
constexpr Semantics kLocalAndGlobalMemory = kLocal | kGlobal;

/// kOrderSemantics for a load, which cannot release, and for a store, which
/// cannot acquire.
static constexpr Semantics kLoadOrders[] = {kRelaxed, kAcquire, kAcquire,
                                            kRelaxed, kAcquire, kSequential};
static constexpr Semantics kStoreOrders[] = {kRelaxed, kRelaxed, kRelaxed,
                                             kRelease, kRelease, kSequential};

/// The memory that each value of cl_mem_fence_flags names.
static constexpr Semantics kFencedMemory[] = {
    {},     kLocal,          kGlobal,          kLocal | kGlobal,
    kImage, kImage | kLocal, kImage | kGlobal, kImage | kLocal | kGlobal};

/// Gives the SPIR-V enumerant for the value `key` of an OpenCL enum. Maps a
/// constant at once, and any other value at run time.
template <typename Table>
static Value map(BuiltinCall &call, Value key, const Table &table) {
  auto values = ArrayRef(table);
  if (std::optional<uint64_t> constant = getNumber(key))
    return call.word(values[std::min<uint64_t>(*constant, values.size() - 1)]);
  Value result = call.word(values.back());
  for (auto [index, value] : llvm::enumerate(values.drop_back())) {
    Value isThis = call.create<LLVM::ICmpOp>(
        LLVM::ICmpPredicate::eq, key, call.constant(key.getType(), index));
    result = call.create<LLVM::SelectOp>(isThis, call.word(value), result);
  }
  return result;
}

static Value getScope(BuiltinCall &call, unsigned argument, Scope otherwise) {
  return argument < call.size() ? map(call, call[argument], kMemoryScopes)
                                : call.word(otherwise);
}

//===----------------------------------------------------------------------===//
// Barriers and fences
//===----------------------------------------------------------------------===//

static Value getFenceSemantics(BuiltinCall &call, Value order) {
  std::optional<uint64_t> flags = getNumber(call[0]);
  std::optional<uint64_t> knownOrder = getNumber(order);
  if (flags && knownOrder)
    return call.word(kFencedMemory[*flags % std::size(kFencedMemory)] |
                     Semantics(*knownOrder));
  return call.create<LLVM::OrOp>(map(call, call[0], kFencedMemory), order);
}

template <Scope Execution>
static Value lowerBarrier(BuiltinCall &call, Inst inst) {
  return call.emit(inst, nullptr,
                   {call.word(Execution), getScope(call, 1, Execution),
                    getFenceSemantics(call, call.word(kSequential))});
}

template <Semantics Order>
static Value lowerFence(BuiltinCall &call, Inst inst) {
  Value order =
      call.size() > 1 ? map(call, call[1], kOrderSemantics) : call.word(Order);
  return call.emit(
      inst, nullptr,
      {getScope(call, 2, Scope::Workgroup), getFenceSemantics(call, order)});
}

static constexpr Builtin kBarriers[] = {
    {"barrier", "vw", lowerBarrier<Scope::Workgroup>, Inst::ControlBarrier},
    {"work_group_barrier", "vw|w", lowerBarrier<Scope::Workgroup>,
     Inst::ControlBarrier},
    {"sub_group_barrier", "vw|w", lowerBarrier<Scope::Subgroup>,
     Inst::ControlBarrier},
    {"mem_fence", "vw", lowerFence<kAcquireRelease>, Inst::MemoryBarrier},
    {"read_mem_fence", "vw", lowerFence<kAcquire>, Inst::MemoryBarrier},
    {"write_mem_fence", "vw", lowerFence<kRelease>, Inst::MemoryBarrier},
    {"atomic_work_item_fence", "vwww", lowerFence<kSequential>,
     Inst::MemoryBarrier},
};

//===----------------------------------------------------------------------===//
// OpenCL 1.2's atomics, which order nothing
//===----------------------------------------------------------------------===//

static Value lowerRelaxed(BuiltinCall &call, Inst inst) {
  Value relaxed = call.word(kRelaxed);
  SmallVector<Value> operands = {call[0], call.word(Scope::Device), relaxed};
  if (inst == Inst::AtomicCompareExchange)
    operands.append({relaxed, call[2], call[1]});
  else if (call.size() > 1)
    operands.push_back(call[1]);
  Value result = call.emitExact(inst, call.resultType, operands);
  call.requirePointee(0, call.resultType);
  return result;
}

//===----------------------------------------------------------------------===//
// C11's atomics
//===----------------------------------------------------------------------===//

static Value getSemantics(BuiltinCall &call, unsigned argument,
                          Mapping orders) {
  SmallVector<Semantics> semantics(orders);
  for (Semantics &value : semantics)
    if (value != kRelaxed)
      value = value | kLocalAndGlobalMemory;
  return argument < call.size() ? map(call, call[argument], semantics)
                                : call.word(semantics[kOrderSequential]);
}

/// No instruction takes 16 bits; the legalization emulates LLVM's operations.
static bool isNarrow(Type type) { return type.getIntOrFloatBitWidth() < 32; }
static constexpr unsigned kNarrowAlignment = 2;
static constexpr auto kStrongest = LLVM::AtomicOrdering::seq_cst;

Value builtins::emitFloatAtomic(BuiltinCall &call, LLVM::AtomicBinOp operation,
                                Value pointer, Value operand) {
  return call.create<LLVM::AtomicRMWOp>(
      operation, pointer, operand, kStrongest, /*syncscope=*/"device",
      /*alignment=*/operand.getType().getIntOrFloatBitWidth() / 8);
}

template <LLVM::AtomicBinOp Operation>
static Value lowerFloatUpdate(BuiltinCall &call, Inst) {
  Value result = emitFloatAtomic(call, Operation, call[0], call[1]);
  auto update = result.getDefiningOp<LLVM::AtomicRMWOp>();
  if (call.size() > 2 && getNumber(call[2]) == uint64_t(kOrderRelaxed))
    update.setOrdering(LLVM::AtomicOrdering::monotonic);
  if (call.size() > 3 &&
      Scope(getNumber(getScope(call, 3, Scope::Device))
                .value_or(llvm::to_underlying(Scope::CrossDevice))) ==
          Scope::CrossDevice)
    update.removeSyncscopeAttr();
  return result;
}

static Value lowerCompareExchange(BuiltinCall &call, Inst inst) {
  Type type = call.getIntegerType(call[2].getType().getIntOrFloatBitWidth());
  Value expected = call.create<LLVM::LoadOp>(type, call[1]);
  Value desired = call.bitcast(call[2], type);
  Value found;
  if (isNarrow(type)) {
    Value pair = call.create<LLVM::AtomicCmpXchgOp>(
        call[0], expected, desired, kStrongest, kStrongest, StringRef(),
        type.getIntOrFloatBitWidth() / 8);
    found = call.create<LLVM::ExtractValueOp>(pair, 0);
  } else {
    found =
        call.emitExact(inst, type,
                       {call[0], getScope(call, 5, Scope::Device),
                        getSemantics(call, 3, kOrderSemantics),
                        getSemantics(call, 4, kLoadOrders), desired, expected});
    call.requirePointee(0, type);
  }
  call.create<LLVM::StoreOp>(found, call[1]);
  return call.fromBool(
      call.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, found, expected),
      call.resultType);
}

static Value lowerOrdered(BuiltinCall &call, Inst inst) {
  if (inst == Inst::AtomicCompareExchange)
    return lowerCompareExchange(call, inst);
  bool isFlag = isAtomicOnFlag(inst);
  bool hasValue = !isFlag && inst != Inst::AtomicLoad;
  Type type = isFlag     ? call.getI32Type()
              : hasValue ? call[1].getType()
                         : call.resultType;
  if (isNarrow(type) && isa<FloatType>(type)) {
    if (!hasValue)
      return call.create<LLVM::LoadOp>(type, call[0], kNarrowAlignment, false,
                                       false, false, false, kStrongest);
    return emitFloatAtomic(call, LLVM::AtomicBinOp::xchg, call[0], call[1]);
  }

  Mapping orders = inst == Inst::AtomicLoad ? Mapping(kLoadOrders)
                   : call.resultType        ? Mapping(kOrderSemantics)
                                            : Mapping(kStoreOrders);
  unsigned order = hasValue ? 2 : 1;
  SmallVector<Value> operands = {call[0],
                                 getScope(call, order + 1, Scope::Device),
                                 getSemantics(call, order, orders)};
  if (hasValue)
    operands.push_back(call[1]);
  bool givesBool = inst == Inst::AtomicFlagTestAndSet;
  Value result = call.emitExact(
      inst, givesBool ? call.getI1Type() : call.resultType, operands);
  call.requirePointee(0, type);
  return givesBool ? call.fromBool(result, call.resultType) : result;
}

static Value lowerInit(BuiltinCall &call, Inst) {
  call.create<LLVM::StoreOp>(call[1], call[0]);
  return nullptr;
}

/// These become operations of the LLVM dialect.
static constexpr Builtin kOtherAtomics[] = {
    {"init", "vpx", lowerInit},
    {"fetch_add", "fpf|w|w", lowerFloatUpdate<LLVM::AtomicBinOp::fadd>},
    {"fetch_sub", "fpf|w|w", lowerFloatUpdate<LLVM::AtomicBinOp::fsub>},
    {"fetch_min", "fpf|w|w", lowerFloatUpdate<LLVM::AtomicBinOp::fmin>},
    {"fetch_max", "fpf|w|w", lowerFloatUpdate<LLVM::AtomicBinOp::fmax>},
};

Lowering builtins::findAtomic(const Signature &signature) {
  StringRef name = signature.getName();
  if (Lowering found = findInTable(kBarriers, name, signature))
    return found;
  LLVM::LLVMFunctionType type = signature.getType();
  if ((!name.consume_front("atomic_") && !name.consume_front("atom_")) ||
      isa<VectorType>(type.getReturnType()) ||
      llvm::any_of(type.getParams(), llvm::IsaPred<VectorType>))
    return nullptr;
  if (Lowering found =
          findInFamily(Family::RelaxedAtomic, name, signature, lowerRelaxed))
    return found;
  name.consume_back("_explicit");
  if (Lowering found =
          findInFamily(Family::OrderedAtomic, name, signature, lowerOrdered))
    return found;
  return findInTable(kOtherAtomics, name, signature);
}
