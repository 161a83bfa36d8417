//===- UnifyAtomics.cpp - Restates atomic instructions as LLVM's atomics --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../LegalizeLLVM/Rewriting.h"
#include "Members.h"
#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "SpvDialect/Conversion/LogicalPointers/Passes.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"

namespace mlir::spv {
#define GEN_PASS_DEF_UNIFYATOMICSPASS
#include "SpvDialect/Conversion/LogicalPointers/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

using legalize::Rewrite;
using Ordering = LLVM::AtomicOrdering;
using Update = LLVM::AtomicBinOp;

/// Those without a value operand take 1.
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

static constexpr std::pair<Scope, StringLiteral> kScopes[] = {
    {Scope::Invocation, "singlethread"},
    {Scope::Subgroup, "subgroup"},
    {Scope::Workgroup, "workgroup"}};

static StringRef getScopeName(Value scope) {
  std::optional<APInt> known = legalize::getConstant(scope);
  for (auto [value, name] : kScopes)
    if (known && *known == static_cast<uint64_t>(value))
      return name;
  return "device";
}

/// Leaves out the half of an ordering that an access cannot have.
static Ordering getOrdering(Value semantics, bool reads, bool writes) {
  std::optional<APInt> known = legalize::getConstant(semantics);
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

static Rewrite restate(Emitter &emit, LLVM::CallIntrinsicOp call) {
  Inst inst = getCalledInstruction(call)->inst;
  ValueRange arguments = call.getArgs();
  Type word = emit.getBuilder().getI32Type();
  bool isFlag =
      inst == Inst::AtomicFlagClear || inst == Inst::AtomicFlagTestAndSet;
  Type type = isFlag                 ? word
              : call.getNumResults() ? call.getResults().getType()
                                     : arguments.back().getType();
  if (arguments.size() < 3 || !type.isIntOrFloat() ||
      !isa<LLVM::LLVMPointerType>(arguments[0].getType()))
    return emitError(call.getLoc(), "the operands do not fit ")
           << call.getIntrin();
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
        getOrdering(arguments[2], true, false), scope));
  if (!call.getNumResults()) {
    emit.create<LLVM::StoreOp>(value, pointer, size, false, false, false,
                               getOrdering(arguments[2], false, true), scope);
    return Rewrite::erase();
  }
  Ordering ordering = getOrdering(arguments[2], true, true);
  for (auto [instruction, update] : kUpdates) {
    if (instruction != inst)
      continue;
    Value old = emit.create<LLVM::AtomicRMWOp>(update, pointer, value, ordering,
                                               scope, size);
    return isFlag ? emit.ne(old, 0) : old;
  }
  if (arguments.size() != 6)
    return emitError(call.getLoc(), "Vulkan has no ") << call.getIntrin();
  return emit.member(emit.create<LLVM::AtomicCmpXchgOp>(
                         pointer, arguments[5], arguments[4], ordering,
                         getOrdering(arguments[3], true, false), scope, size),
                     0);
}

static bool isAtomicCall(Operation *op) {
  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  const InstInfo *info = call ? getCalledInstruction(call) : nullptr;
  return info && info->name.starts_with("Atomic");
}

/// An addition that orders other accesses is rare, and stays a loop.
static bool hasNativeForm(Operation *op) {
  auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
  if (!update || update.getBinOp() != Update::fadd ||
      update.getOrdering() != Ordering::monotonic ||
      update.getPtr().getType().getAddressSpace() != kGlobalSpace)
    return false;
  return update.getType().isF32();
}

static Rewrite makeNative(Emitter &emit, Operation *op) {
  OpBuilder &builder = emit.getBuilder();
  Type type = op->getResult(0).getType(), word = builder.getI32Type();
  return emit
      .create<LLVM::CallIntrinsicOp>(
          type,
          builder.getStringAttr(getIntrinsicName(getInfo(Inst::AtomicFAddEXT))),
          ValueRange{op->getOperand(0),
                     emit.constant(word, static_cast<int64_t>(Scope::Device)),
                     emit.constant(word, 0), op->getOperand(1)})
      ->getResult(0);
}

namespace {
struct UnifyAtomics : impl::UnifyAtomicsPassBase<UnifyAtomics> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    std::optional<TargetEnv> target = TargetEnv::parse(targetEnv, module);
    auto restateCall = [](Emitter &emit, Operation *op) {
      return restate(emit, cast<LLVM::CallIntrinsicOp>(op));
    };
    if (!target || legalize::expandOps(module, isAtomicCall, restateCall) ==
                       legalize::Outcome::Failed)
      return signalPassFailure();
    if (target->prefers(Capability::AtomicFloat32AddEXT))
      legalize::expandOps(module, hasNativeForm, makeNative);
  }
};
} // namespace

} // namespace mlir::spv::pointers
