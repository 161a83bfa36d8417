//===- WaveSize.cpp - The number of lanes in a wave -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang and Zig state a processor. Triton and tinygrad tell only the back end,
// so their code must show which size it was made for.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir;
using namespace mlir::spv;

/// The size of a wave that `function` states, by its features or its processor.
static std::optional<unsigned> getStatedWaveSize(LLVM::LLVMFuncOp function) {
  if (LLVM::TargetFeaturesAttr features = function.getTargetFeaturesAttr()) {
    if (features.contains("+wavefrontsize64"))
      return 64;
    if (features.contains("+wavefrontsize32"))
      return 32;
  }
  llvm::AMDGPU::GPUKind processor =
      llvm::AMDGPU::parseArchAMDGCN(function.getTargetCpu().value_or(""));
  if (processor == llvm::AMDGPU::GK_NONE)
    return std::nullopt;
  return llvm::AMDGPU::getArchAttrAMDGCN(processor) &
                 llvm::AMDGPU::FEATURE_WAVE32
             ? 32
             : 64;
}

/// The size that only one kind of processor has `call` for, or 0.
static unsigned getImpliedSize(const Intrinsic &call) {
  StringRef name = call.name.split('.').second;
  if (name.starts_with("wmma.") || name == "permlane16" ||
      name == "permlanex16" || name == "mov.dpp8")
    return 32;
  if (name == "ballot" || name == "icmp" || name == "fcmp")
    return call.getType().isInteger(32) ? 32 : 64;
  // These controls shift a whole wave, or broadcast to the next row.
  uint64_t control = name == "update.dpp" ? call.getImmediate(2) : 0;
  bool isLong = name.starts_with("mfma.") || name == "permlane32.swap" ||
                (control >= 0x130 && control <= 0x13C) || control == 0x142 ||
                control == 0x143 ||
                (name == "readlane" && call.getImmediate(1) >= 32);
  return isLong ? 64 : 0;
}

static bool isCallOf(Operation *op, StringRef name) {
  std::optional<Intrinsic> call = op ? Intrinsic::get(op) : std::nullopt;
  return call && call->name.split('.').second == name;
}

/// Whether `bit` of the work-item's id decides a lane that `function` reads.
static bool choosesLaneBy(LLVM::LLVMFuncOp function, unsigned bit) {
  // The bits of each integer that depend on that bit.
  DenseMap<Value, uint64_t> dependent;
  propagate(function, [&](Value value) {
    Operation *op = value.getDefiningOp();
    if (!value.getType().isInteger() || isa_and_present<LLVM::LoadOp>(op) ||
        isCallOf(op, "ds.bpermute"))
      return false;
    uint64_t bits = isCallOf(op, "workitem.id.x") ? uint64_t(1) << bit : 0;
    for (OpOperand *source : getSources(value, Through::Choices))
      bits |= dependent.lookup(source->get());
    for (Value operand : op ? ValueRange(op->getOperands()) : ValueRange())
      bits |= dependent.lookup(operand);
    std::optional<APInt> known =
        isa_and_present<LLVM::AndOp, LLVM::ShlOp, LLVM::LShrOp>(op)
            ? getConstant(op->getOperand(1))
            : std::nullopt;
    if (known && isa<LLVM::AndOp>(op))
      bits &= known->getLimitedValue();
    else if (known)
      bits = isa<LLVM::ShlOp>(op) ? bits << known->getLimitedValue(63)
                                  : bits >> known->getLimitedValue(63);
    else if (bits && op && !isa<LLVM::OrOp, LLVM::XOrOp>(op) &&
             !isCallOf(op, "workitem.id.x"))
      bits = ~uint64_t(0);
    uint64_t &entry = dependent[value];
    return (bits | entry) != std::exchange(entry, bits | entry);
  });
  return llvm::any_of(function.getOps(), [&](Operation &op) {
    return isCallOf(&op, "ds.bpermute") && dependent.lookup(op.getOperand(0));
  });
}

static FailureOr<unsigned> inferWaveSize(ArrayRef<Operation *> calls) {
  SetVector<LLVM::LLVMFuncOp> permuting;
  Operation *readsFirst = nullptr;
  bool isLong = false, needsSize = false;
  for (Operation *op : calls) {
    Intrinsic call = *Intrinsic::get(op);
    if (getImpliedSize(call) == 32)
      return 32;
    isLong |= getImpliedSize(call) == 64;
    if (isCallOf(op, "ds.bpermute"))
      permuting.insert(op->getParentOfType<LLVM::LLVMFuncOp>());
    if (isCallOf(op, "readfirstlane"))
      readsFirst = op;
    else
      needsSize |= call.name.contains("wave") || call.name.contains("lane") ||
                   call.name.contains("permute") || call.name.ends_with("lds");
  }
  // A lane's number is the low five or six bits of the id.
  auto anyChoosesBy = [&](unsigned bit) {
    return llvm::any_of(permuting, [&](LLVM::LLVMFuncOp function) {
      return choosesLaneBy(function, bit);
    });
  };
  if (isLong || anyChoosesBy(5))
    return 64;
  // A value that a long wave shares is shared by each of its halves too.
  if (anyChoosesBy(4) || (readsFirst && !needsSize))
    return 32;
  if (readsFirst)
    return emitError(
        readsFirst->getLoc(),
        "nothing tells whether a wave has 32 or 64 lanes; give the "
        "kernel the attribute \"target-cpu\", such as \"gfx1100\"");
  return 64;
}

FailureOr<unsigned> amdgpu::findWaveSize(mlir::ModuleOp module,
                                         ArrayRef<Operation *> calls) {
  std::optional<unsigned> size;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    std::optional<unsigned> own = getStatedWaveSize(function);
    if (!own || function.isExternal())
      continue;
    if (size.value_or(*own) != *own)
      return emitError(function.getLoc(), "this function has waves of ")
             << *own << " lanes, and an earlier one of " << *size
             << "; compile them apart";
    size = own;
  }
  return size ? *size : inferWaveSize(calls);
}
