//===- UnifyAtomics.cpp - Restates atomic instructions as LLVM's atomics --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/Grammar/Categories.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_UNIFYATOMICSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

using Ordering = LLVM::AtomicOrdering;
using Update = LLVM::AtomicBinOp;

/// The `atomicrmw` for each instruction. One that has no value operand updates
/// with 1.
static constexpr std::pair<Inst, Update> kUpdates[] = {
    {Inst::AtomicExchange, Update::xchg},
    {Inst::AtomicFlagTestAndSet, Update::xchg},
    {Inst::AtomicIAdd, Update::add},
    {Inst::AtomicIIncrement, Update::add},
    {Inst::AtomicISub, Update::sub},
    {Inst::AtomicIDecrement, Update::sub},
    {Inst::AtomicAnd, Update::_and},
    {Inst::AtomicOr, Update::_or},
    {Inst::AtomicXor, Update::_xor},
    {Inst::AtomicSMin, Update::min},
    {Inst::AtomicSMax, Update::max},
    {Inst::AtomicUMin, Update::umin},
    {Inst::AtomicUMax, Update::umax},
    {Inst::AtomicFAddEXT, Update::fadd},
    {Inst::AtomicFMinEXT, Update::fmin},
    {Inst::AtomicFMaxEXT, Update::fmax}};

/// Vulkan has no scope wider than the device.
static StringRef getScopeName(Value scope) {
  std::optional<APInt> known = getConstant(scope);
  StringRef name =
      known ? getSyncScopeName(Scope(known->getLimitedValue())) : "";
  return name.empty() ? getSyncScopeName(Scope::Device) : name;
}

/// Leaves out the half of an ordering that an access cannot have.
static Ordering toOrdering(Value semantics, bool reads, bool writes) {
  std::optional<APInt> known = getConstant(semantics);
  auto given = known ? MemorySemantics(known->getZExtValue())
                     : MemorySemantics::SequentiallyConsistent;
  if (bitEnumContainsAny(given, MemorySemantics::SequentiallyConsistent))
    return Ordering::seq_cst;
  auto has = [&](MemorySemantics half) {
    return bitEnumContainsAny(given, half | MemorySemantics::AcquireRelease);
  };
  bool releases = writes && has(MemorySemantics::Release);
  if (reads && has(MemorySemantics::Acquire))
    return releases ? Ordering::acq_rel : Ordering::acquire;
  return releases ? Ordering::release : Ordering::monotonic;
}

static Rewrite toLLVMAtomic(Emitter &emit, spvk::InstOp call) {
  Inst inst = call.getInst();
  ValueRange arguments = call.getArgs();
  Type word = emit.getI32Type();
  bool isFlag = isAtomicOnFlag(inst);
  Type type = isFlag                 ? word
              : call.getNumResults() ? call.getType(0)
                                     : arguments.back().getType();
  if (!type.isIntOrFloat() || !isPointer(arguments[0]))
    return emitError(call.getLoc(), "the operands do not fit ")
           << call.getInfo().name;
  Value pointer = arguments[0];
  StringRef scope = getScopeName(arguments[1]);
  unsigned size = type.getIntOrFloatBitWidth() / 8;
  Value value = arguments.size() > 3
                    ? arguments[3]
                    : emit.constant(isa<IntegerType>(type) ? type : word,
                                    inst != Inst::AtomicFlagClear);

  if (inst == Inst::AtomicLoad)
    return Value(emit.create<LLVM::LoadOp>(
        type, pointer, size, false, false, false, false,
        toOrdering(arguments[2], true, false), scope));
  if (!call.getNumResults()) {
    emit.create<LLVM::StoreOp>(value, pointer, size, false, false, false,
                               toOrdering(arguments[2], false, true), scope);
    return Rewrite::erase();
  }
  Ordering ordering = toOrdering(arguments[2], true, true);
  for (auto [instruction, update] : kUpdates) {
    if (instruction != inst)
      continue;
    Value old = emit.create<LLVM::AtomicRMWOp>(update, pointer, value, ordering,
                                               scope, size);
    return isFlag ? emit.ne(old, 0) : old;
  }
  if (arguments.size() != 6)
    return emitError(call.getLoc(), "Vulkan has no ") << call.getInfo().name;
  return emit.member(emit.create<LLVM::AtomicCmpXchgOp>(
                         pointer, arguments[5], arguments[4], ordering,
                         toOrdering(arguments[3], true, false), scope, size),
                     0);
}

static bool isAtomicInstruction(Operation *op) {
  return isInFamily(op, InstInfo::Atomic);
}

/// The capabilities do not say whether workgroup memory has these additions. A
/// sequentially consistent one must stay an update for `spv-expand-seq-cst`.
static bool hasNativeForm(Operation *op, const TargetEnv &target) {
  auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
  if (!update || update.getBinOp() != Update::fadd ||
      update.getOrdering() == Ordering::seq_cst ||
      getSpace(update.getPtr()) != kGlobalSpace)
    return false;
  return update.getType().isF32()
             ? target.prefers(Capability::AtomicFloat32AddEXT)
             : update.getType().isF64() &&
                   target.prefers(Capability::AtomicFloat64AddEXT);
}

/// The instruction is relaxed, and fences give it the update's order.
static Rewrite makeNative(Emitter &emit, Operation *op) {
  auto update = cast<LLVM::AtomicRMWOp>(op);
  auto fenceFor = [&](Ordering half) {
    if (update.getOrdering() == half ||
        update.getOrdering() == Ordering::acq_rel)
      emit.create<LLVM::FenceOp>(half, update.getSyncscopeAttr());
  };
  fenceFor(Ordering::release);
  Value old = emit.instruction(Inst::AtomicFAddEXT, update.getType(),
                               {update.getPtr(), emit.word(Scope::Device),
                                emit.word(MemorySemantics{}), update.getVal()});
  fenceFor(Ordering::acquire);
  return old;
}

namespace {
struct UnifyAtomics : impl::UnifyAtomicsPassBase<UnifyAtomics> {
  using Base::Base;
  LogicalResult run(ModuleOp module) override {
    spvk::TargetAttr target = findTarget(module, targetEnv, "vulkan");
    auto convert = [](Emitter &emit, Operation *op) {
      return toLLVMAtomic(emit, cast<spvk::InstOp>(op));
    };
    if (!target ||
        expandOps(module, isAtomicInstruction, convert) == Outcome::Failed)
      return failure();
    const TargetEnv &env = target.getValue();
    if (env.prefers(Capability::AtomicFloat32AddEXT) ||
        env.prefers(Capability::AtomicFloat64AddEXT))
      expandOps(
          module, [&](Operation *op) { return hasNativeForm(op, env); },
          makeNative);
    return success();
  }
};
} // namespace

} // namespace mlir::spv::pointers
