//===- OpenCLAtomics.cpp - OpenCL C's atomics, fences and barriers --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// OpenCL C 1.2's builtins have one scope and one order each. They are used only
// where those are at least as strong as the instruction's.
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"
#include "SpvDialect/Conversion/Builtins/Names.h"

namespace mlir::spv::to_llvm {

namespace {
/// OpenCL C's memory_order.
enum Order : uint8_t { kRelaxed, kAcquire = 2, kRelease, kBoth, kSequential };
} // namespace

/// OpenCL C's memory_scope for each of SPIR-V's scopes.
static constexpr int kScopes[] = {3, 2, 1, 4, 0};

/// These three fold for a constant, and otherwise compute at run time.
static Argument getScope(Instruction &in, unsigned operand) {
  Value scope = in.word(kScopes[0]);
  for (unsigned index = 1; index < std::size(kScopes); ++index)
    scope = in.select(in.eq(in[operand], index), kScopes[index], scope);
  return Argument::enumerant(scope, "memory_scope");
}

static Argument getOrder(Instruction &in, unsigned operand) {
  using Bit = MemorySemantics;
  const std::pair<Bit, Order> orders[] = {
      {Bit::Acquire, kAcquire},
      {Bit::Release, kRelease},
      {Bit::Acquire | Bit::Release, kBoth},
      {Bit::AcquireRelease, kBoth},
      {Bit::SequentiallyConsistent, kSequential}};
  Value result = in.word(kRelaxed);
  for (auto [bits, order] : orders) {
    int64_t mask = llvm::to_underlying(bits);
    result = in.select(in.eq(in.bitAnd(in[operand], mask), mask),
                       int64_t(order), result);
  }
  return Argument::enumerant(result, "memory_order");
}

/// cl_mem_fence_flags, whose bits are local, global and image memory.
static Argument getFenceFlags(Instruction &in, unsigned operand) {
  Value localAndGlobal = in.bitAnd(in.lshr(in[operand], 8), 3);
  return {in.bitOr(localAndGlobal, in.bitAnd(in.lshr(in[operand], 9), 4)),
          true};
}

static std::optional<uint64_t> getKnown(const Argument &argument) {
  std::optional<APInt> known = getConstant(argument.value);
  return known ? known->tryZExtValue() : std::nullopt;
}

/// Whether the target is OpenCL C 1.2, and a scope is no wider than `widest`.
static bool fitsOpenCL12(Instruction &in, unsigned scope, Scope widest) {
  uint64_t known = in.getKnown(scope).value_or(0);
  return in.module.form == BuiltinForm::OpenCL12 &&
         known >= llvm::to_underlying(widest) && known < std::size(kScopes);
}

static bool fitsFence(Instruction &in, unsigned scope, const Argument &flags) {
  constexpr uint64_t kImageFence = 4;
  return fitsOpenCL12(in, scope, Scope::Workgroup) &&
         getKnown(flags).value_or(kImageFence) < kImageFence;
}

static Outcome callBarrier(Instruction &in) {
  std::optional<uint64_t> execution = in.getKnown(0);
  bool isWorkgroup = execution == llvm::to_underlying(Scope::Workgroup);
  if (!isWorkgroup && execution != llvm::to_underlying(Scope::Subgroup))
    return std::nullopt;
  Argument flags = getFenceFlags(in, 2);
  if (isWorkgroup && fitsFence(in, 1, flags))
    return in.call("barrier", nullptr, flags);
  if (!isWorkgroup && fitsOpenCL12(in, 1, Scope::Subgroup))
    return in.call("sub_group_barrier", nullptr, flags);
  return in.call(isWorkgroup ? "work_group_barrier" : "sub_group_barrier",
                 nullptr, {flags, getScope(in, 1)});
}

static Value callFence(Instruction &in) {
  Argument flags = getFenceFlags(in, 1), order = getOrder(in, 1);
  uint64_t known = getKnown(order).value_or(kSequential);
  if (known == kSequential || !fitsFence(in, 0, flags))
    return in.call("atomic_work_item_fence", nullptr,
                   {flags, order, getScope(in, 0)});
  return in.call(known == kAcquire   ? "read_mem_fence"
                 : known == kRelease ? "write_mem_fence"
                                     : "mem_fence",
                 nullptr, flags);
}

static bool isUnsigned(Inst inst) {
  return inst == Inst::AtomicUMin || inst == Inst::AtomicUMax;
}

/// The builtins of OpenCL C 1.2 are on integers, and every one of them writes.
static Value callRelaxed(Instruction &in, Inst inst, Type type) {
  Type bits = in.getInt(getWidth(type));
  SmallVector<Argument> arguments = {
      Argument::pointer(in[0], bits, "V", isUnsigned(inst))};
  if (inst == Inst::AtomicCompareExchange)
    arguments.append({in[5], in[4]});
  else if (inst == Inst::AtomicLoad)
    arguments.push_back(in.zero(bits));
  else if (in.size() > 3)
    arguments.emplace_back(in.bitcast(in[3], bits), isUnsigned(inst));

  StringRef name = builtins::getRelaxedAtomicName(
      inst == Inst::AtomicLoad    ? Inst::AtomicIAdd
      : inst == Inst::AtomicStore ? Inst::AtomicExchange
                                  : inst);
  Value old = in.call((bits.isInteger(64) ? "atom_" : "atomic_") + name, bits,
                      arguments);
  return in.type ? in.bitcast(old, type) : nullptr;
}

static Value callOrdered(Instruction &in, Inst inst, Type type) {
  SmallVector<Argument> arguments = {
      Argument::pointer(in.toGeneric(in[0]), type, "V", isUnsigned(inst))};
  arguments[0].pointsToAtomic = true;
  auto finish = [&](Inst named, Type result) {
    arguments.push_back(getOrder(in, 2));
    if (inst == Inst::AtomicCompareExchange)
      arguments.push_back(getOrder(in, 3));
    arguments.push_back(getScope(in, 1));
    return in.call("atomic_" + builtins::getOrderedAtomicName(named) +
                       "_explicit",
                   result, arguments);
  };

  if (inst == Inst::AtomicCompareExchange) {
    // Afterwards this holds the old value, whether or not it was expected.
    Value expected = in.function.allocate(type, in.op);
    unsigned alignment = getWidth(type) / 8;
    in.create<LLVM::StoreOp>(in[5], expected, alignment);
    arguments.append({Argument::pointer(in.toGeneric(expected), type), in[4]});
    finish(inst, in.getInt(1));
    return in.create<LLVM::LoadOp>(type, expected, alignment);
  }
  static constexpr std::pair<Inst, Inst> kNamesakes[] = {
      {Inst::AtomicIIncrement, Inst::AtomicIAdd},
      {Inst::AtomicIDecrement, Inst::AtomicISub},
      {Inst::AtomicFAddEXT, Inst::AtomicIAdd},
      {Inst::AtomicFMinEXT, Inst::AtomicSMin},
      {Inst::AtomicFMaxEXT, Inst::AtomicSMax}};
  if (inst == Inst::AtomicIIncrement || inst == Inst::AtomicIDecrement)
    arguments.push_back(in.constant(type, 1));
  else if (in.size() > 3)
    arguments.emplace_back(in[3], isUnsigned(inst));
  for (auto [own, named] : kNamesakes)
    if (own == inst)
      return finish(named, in.type);
  return finish(inst, in.type);
}

Outcome callOpenCLAtomic(Instruction &in) {
  if (in.inst == Inst::ControlBarrier)
    return callBarrier(in);
  if (in.inst == Inst::MemoryBarrier)
    return callFence(in);
  StringRef name = in.info.name;
  if (!name.starts_with("Atomic"))
    return std::nullopt;

  // SPIR-V gives the weak exchange the meaning of the strong one.
  Inst inst = in.inst == Inst::AtomicCompareExchangeWeak
                  ? Inst::AtomicCompareExchange
                  : in.inst;
  bool isFlag = name.starts_with("AtomicFlag");
  Type type = isFlag ? in.getInt(32) : in.type ? in.type : in[3].getType();
  std::optional<unsigned> space = getAddressSpace(in[0]);
  if (!isOpenCLNumeric(type) || isa<VectorType>(type) ||
      space == kConstantSpace || (type.isInteger() && getWidth(type) < 32))
    return std::nullopt;

  bool isRelaxed = getKnown(getOrder(in, 2)) == uint64_t(kRelaxed) &&
                   (inst != Inst::AtomicCompareExchange ||
                    getKnown(getOrder(in, 3)) == uint64_t(kRelaxed));
  if (isRelaxed && fitsOpenCL12(in, 1, Scope::Device) && !isFlag &&
      !name.ends_with("EXT") && getWidth(type) >= 32 &&
      (space == kGlobalSpace || space == kLocalSpace))
    return callRelaxed(in, inst, type);
  return callOrdered(in, inst, type);
}

} // namespace mlir::spv::to_llvm
