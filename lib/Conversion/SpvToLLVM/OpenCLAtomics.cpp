//===- OpenCLAtomics.cpp - OpenCL C's atomics, fences and barriers --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL C 1.2's builtins have one scope and one order each. They are used only
// where those are at least as strong as the instruction's.
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"
#include "SpvDialect/Kernel/Builtins/Names.h"
#include "SpvDialect/Kernel/Builtins/Ordering.h"

namespace mlir::spv::to_llvm {

using namespace builtins;

/// Converts a scope operand to a memory_scope. Like the two conversions below,
/// it folds for a constant and otherwise computes at run time.
static Argument getScope(Instruction &in, unsigned operand) {
  Value result;
  for (int64_t scope = 0; scope < int64_t(std::size(kMemoryScopes)); ++scope) {
    int64_t number = llvm::find(kMemoryScopes, Scope(scope)) - kMemoryScopes;
    result = result ? in.select(in.eq(in[operand], scope), number, result)
                    : in.word(number);
  }
  return Argument::enumerant(result, "memory_scope");
}

/// Converts a semantics operand to the strongest memory_order that it names.
static Argument getOrder(Instruction &in, unsigned operand) {
  Value result = in.word(kOrderRelaxed);
  auto selectIfSet = [&](MemorySemantics bits, int64_t order) {
    result =
        in.select(in.eq(in.bitAnd(in[operand], bits), bits), order, result);
  };
  for (int64_t order = kOrderAcquire; order <= kOrderSequential; ++order) {
    if (order == kOrderAcquireRelease)
      selectIfSet(MemorySemantics::Acquire | MemorySemantics::Release, order);
    selectIfSet(kOrderSemantics[order], order);
  }
  return Argument::enumerant(result, "memory_order");
}

/// Converts a semantics operand to cl_mem_fence_flags.
static Argument getFenceFlags(Instruction &in, unsigned operand) {
  Value localAndGlobal =
      in.bitAnd(in.lshr(in[operand], kFenceShift), kLocalFence | kGlobalFence);
  Value image = in.bitAnd(in.lshr(in[operand], kImageFenceShift), kImageFence);
  return {in.bitOr(localAndGlobal, image), true};
}

static std::optional<uint64_t> getKnown(const Argument &argument) {
  std::optional<APInt> known = getConstant(argument.value);
  return known ? known->tryZExtValue() : std::nullopt;
}

/// Whether the target is OpenCL C 1.2, and a scope is no wider than `widest`.
static bool fitsOpenCL12(Instruction &in, unsigned scope, Scope widest) {
  uint64_t known = in.getKnown(scope).value_or(0);
  return in.module.form == BuiltinForm::OpenCL12 &&
         known >= llvm::to_underlying(widest) &&
         known < std::size(kMemoryScopes);
}

static bool fitsFence(Instruction &in, unsigned scope, const Argument &flags) {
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
  uint64_t known = getKnown(order).value_or(kOrderSequential);
  if (known == kOrderSequential || !fitsFence(in, 0, flags))
    return in.call("atomic_work_item_fence", nullptr,
                   {flags, order, getScope(in, 0)});
  return in.call(known == kOrderAcquire   ? "read_mem_fence"
                 : known == kOrderRelease ? "write_mem_fence"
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

  StringRef name = getBuiltinName(
      Family::RelaxedAtomic, inst == Inst::AtomicLoad    ? Inst::AtomicIAdd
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
    return in.call("atomic_" + getBuiltinName(Family::OrderedAtomic, named) +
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
  if (!in.info.is(InstInfo::Atomic))
    return std::nullopt;

  // SPIR-V gives the weak exchange the meaning of the strong one.
  Inst inst = in.inst == Inst::AtomicCompareExchangeWeak
                  ? Inst::AtomicCompareExchange
                  : in.inst;
  bool isFlag = isAtomicOnFlag(inst);
  Type type = isFlag ? in.getInt(32) : in.type ? in.type : in[3].getType();
  std::optional<unsigned> space = getAddressSpace(in[0]);
  if (!isOpenCLNumeric(type) || isa<VectorType>(type) ||
      space == kConstantSpace || (type.isInteger() && getWidth(type) < 32))
    return std::nullopt;

  bool isRelaxed = getKnown(getOrder(in, 2)) == uint64_t(kOrderRelaxed) &&
                   (inst != Inst::AtomicCompareExchange ||
                    getKnown(getOrder(in, 3)) == uint64_t(kOrderRelaxed));
  if (isRelaxed && fitsOpenCL12(in, 1, Scope::Device) && !isFlag &&
      !isOneOf(inst, {Inst::AtomicFAddEXT, Inst::AtomicFMinEXT,
                      Inst::AtomicFMaxEXT}) &&
      getWidth(type) >= 32 && (space == kGlobalSpace || space == kLocalSpace))
    return callRelaxed(in, inst, type);
  return callOrdered(in, inst, type);
}

} // namespace mlir::spv::to_llvm
