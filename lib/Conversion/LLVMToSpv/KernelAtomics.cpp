//===- KernelAtomics.cpp - OpenCL's rules for atomics and barriers --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The validation rules of OpenCL's SPIR-V environment allow fewer scopes,
// orders and storage classes than LLVM IR has. spirv-val checks few of them.
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;
using Semantics = MemorySemantics;

static constexpr Semantics kOrders = Semantics::Acquire | Semantics::Release |
                                     Semantics::AcquireRelease |
                                     Semantics::SequentiallyConsistent;
static constexpr Semantics kLocalAndGlobal =
    Semantics::WorkgroupMemory | Semantics::CrossWorkgroupMemory;
/// How many casts and offsets to look through. The bound keeps this linear.
static constexpr unsigned kMaxPointerSteps = 64;

/// Whether `pointer` plainly leads to memory that no other work-item changes.
static bool isUnshared(Value pointer) {
  for (unsigned step = 0;
       step < kMaxPointerSteps &&
       getStorageClass(pointer.getType()) == StorageClass::Generic;
       ++step) {
    Operation *op = pointer.getDefiningOp();
    if (!isInst(op, Inst::PtrCastToGeneric) && !isInst(op, Inst::Bitcast) &&
        !isInst(op, Inst::PtrAccessChain) &&
        !isInst(op, Inst::InBoundsPtrAccessChain))
      break;
    pointer = op->getOperand(0);
  }
  return llvm::is_contained(
      {StorageClass::Function, StorageClass::UniformConstant},
      getStorageClass(pointer.getType()));
}

/// Does the work of an atomic with a plain load and store. Gives nothing for an
/// instruction that no atomic of LLVM becomes.
std::optional<Value>
FunctionTranslator::emitPlainAccess(Inst inst, Type type,
                                    ArrayRef<Operand> operands) {
  struct Update {
    Inst atomic, plain;
    /// Whether `plain` is a comparison that picks one of its operands.
    bool picks = false;
  };
  static constexpr Update kUpdates[] = {
      {Inst::AtomicIAdd, Inst::IAdd},
      {Inst::AtomicISub, Inst::ISub},
      {Inst::AtomicAnd, Inst::BitwiseAnd},
      {Inst::AtomicOr, Inst::BitwiseOr},
      {Inst::AtomicXor, Inst::BitwiseXor},
      {Inst::AtomicSMin, Inst::SLessThan, true},
      {Inst::AtomicSMax, Inst::SGreaterThan, true},
      {Inst::AtomicUMin, Inst::ULessThan, true},
      {Inst::AtomicUMax, Inst::UGreaterThan, true}};
  const Update *update = llvm::find_if(
      kUpdates, [&](const Update &each) { return each.atomic == inst; });
  bool compares = inst == Inst::AtomicCompareExchange;
  if ((update == std::end(kUpdates) && !compares &&
       !llvm::is_contained(
           {Inst::AtomicLoad, Inst::AtomicStore, Inst::AtomicExchange},
           inst)) ||
      operands.size() != getInfo(inst).operands.size())
    return std::nullopt;

  Value old = type ? emit(Inst::Load, type, operands[0]) : Value();
  if (inst == Inst::AtomicLoad)
    return old;
  Operand next = operands.back();
  Type boolean = builder.getI1Type();
  if (compares)
    next = emit(Inst::Select, type,
                {emit(Inst::IEqual, boolean, {old, next}), operands[4], old});
  else if (update != std::end(kUpdates) && update->picks)
    next = emit(Inst::Select, type,
                {emit(update->plain, boolean, {old, next}), old, next});
  else if (update != std::end(kUpdates))
    next = emit(update->plain, type, {old, next});
  emit(Inst::Store, nullptr, {operands[0], next});
  return old;
}

/// OpenCL 1.2 has one form of barrier and fence, and only relaxed atomics. An
/// atomic that orders other accesses gets a fence on the side that it orders.
Value FunctionTranslator::emitForOpenCL12(Inst inst, Type type,
                                          MutableArrayRef<Operand> operands,
                                          size_t scopeAt) {
  std::optional<uint64_t> known = getKnown(operands[scopeAt + 1]);
  Semantics given = known ? Semantics(*known) : kOrders | kLocalAndGlobal;
  Semantics fenced = (given & (kLocalAndGlobal | Semantics::ImageMemory)) |
                     Semantics::SequentiallyConsistent;
  if (inst == Inst::ControlBarrier || inst == Inst::MemoryBarrier) {
    operands[scopeAt] = Scope::Workgroup;
    operands[scopeAt + 1] = fenced;
    return create(inst, type, operands);
  }

  bool isAlone = getKnown(operands[scopeAt]) == uint64_t(Scope::Invocation);
  auto fenceUnless = [&](bool isNeedless, Semantics otherHalf) {
    if (!isAlone && !isNeedless &&
        bitEnumContainsAny(given, kOrders ^ otherHalf))
      create(Inst::MemoryBarrier, nullptr, {Scope::Workgroup, fenced});
  };
  operands[scopeAt] = Scope::Device;
  operands[scopeAt + 1] = Semantics{};
  if (inst == Inst::AtomicCompareExchange && operands.size() > scopeAt + 2)
    operands[scopeAt + 2] = Semantics{};
  fenceUnless(inst == Inst::AtomicLoad, Semantics::Acquire);
  Value old = create(inst, type, operands);
  // A later load must not pass a sequentially consistent store.
  fenceUnless(inst == Inst::AtomicStore &&
                  !bitEnumContainsAny(given, Semantics::SequentiallyConsistent),
              Semantics::Release);
  return old;
}

Value FunctionTranslator::emitSynchronization(Inst inst, Type type,
                                              ArrayRef<Operand> given) {
  SmallVector<Operand> operands(given);
  size_t scopeAt = inst == Inst::MemoryBarrier ? 0 : 1;
  if (operands.size() < scopeAt + 2)
    return create(inst, type, operands);

  // OpenCL defines atomics only on workgroup and global memory.
  bool isBarrier = inst == Inst::ControlBarrier || inst == Inst::MemoryBarrier;
  if (!isBarrier && operands[0].value && isUnshared(operands[0].value))
    if (std::optional<Value> old = emitPlainAccess(inst, type, operands))
      return *old;
  if (module.options.target.getName() == "opencl1.2")
    return emitForOpenCL12(inst, type, operands, scopeAt);

  // A work-item's own scope is only for a fence between its image accesses.
  std::optional<uint64_t> scope = getKnown(operands[scopeAt]);
  std::optional<uint64_t> semantics = getKnown(operands[scopeAt + 1]);
  bool fencesOnlyImages =
      inst == Inst::MemoryBarrier && semantics &&
      !bitEnumContainsAny(Semantics(*semantics), kLocalAndGlobal);
  if (scope == uint64_t(Scope::Invocation) && !fencesOnlyImages)
    operands[scopeAt] = Scope::Workgroup;
  else if (scope > uint64_t(Scope::Invocation))
    operands[scopeAt] = Scope::Device;
  return create(inst, type, operands);
}
