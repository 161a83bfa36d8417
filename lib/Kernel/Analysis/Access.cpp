//===- Access.cpp - What an op does with memory ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::spv;

static std::optional<Access> getInstructionAccess(spvk::InstOp op) {
  bool isAtomic = op.getInfo().is(InstInfo::Atomic);
  if ((!isAtomic && !getMatrixStrideIndex(op)) || !isPointer(op->getOperand(0)))
    return std::nullopt;
  Inst inst = op.getInst();
  Access access = {op};
  access.type = op.getPointee(0);
  if (!access.type && isAtomic && inst != Inst::AtomicFlagTestAndSet)
    access.type = op.getResult() ? op.getResult().getType()
                                 : op.getArgs().back().getType();
  if (!access.type)
    access.type = IntegerType::get(op.getContext(), 32);
  access.alignment = op.getAlignment().value_or(0);
  access.writes =
      inst != Inst::AtomicLoad && inst != Inst::CooperativeMatrixLoadKHR;
  access.isAtomic = isAtomic;
  return access;
}

std::optional<Access> spv::getAccess(Operation *op) {
  auto describe = [](auto typed, unsigned address, Value moved, bool writes) {
    return Access{typed,
                  address,
                  moved.getType(),
                  typed.getAlignment().value_or(0),
                  writes,
                  getOrdering(typed) != LLVM::AtomicOrdering::not_atomic,
                  typed.getVolatile_()};
  };
  return llvm::TypeSwitch<Operation *, std::optional<Access>>(op)
      .Case([&](LLVM::LoadOp load) {
        return describe(load, 0, load.getResult(), /*writes=*/false);
      })
      .Case([&](LLVM::StoreOp store) {
        return describe(store, 1, store.getValue(), /*writes=*/true);
      })
      .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>([&](auto atomic) {
        return describe(atomic, 0, atomic.getVal(), /*writes=*/true);
      })
      .Case([](LLVM::MaskedLoadOp load) {
        return Access{load, 0, load.getType(), load.getAlignment()};
      })
      .Case([](LLVM::MaskedStoreOp store) {
        return Access{store, 1, store.getValue().getType(),
                      store.getAlignment(), /*writes=*/true};
      })
      .Case<spvk::InstOp>(getInstructionAccess)
      .Default(std::nullopt);
}

Type spv::getMovedType(Operation *op) {
  if (isa<LLVM::LoadOp>(op))
    return op->getResult(0).getType();
  return isa<LLVM::StoreOp>(op) ? op->getOperand(0).getType() : Type();
}

std::optional<unsigned> spv::getMatrixStrideIndex(Operation *op) {
  switch (getInst(op)) {
  case Inst::CooperativeMatrixLoadKHR:
    return 2;
  case Inst::CooperativeMatrixStoreKHR:
    return 3;
  default:
    return std::nullopt;
  }
}

LLVM::AtomicOrdering spv::getOrdering(Operation *op) {
  return llvm::TypeSwitch<Operation *, LLVM::AtomicOrdering>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp, LLVM::FenceOp>(
          [](auto access) { return access.getOrdering(); })
      .Case([](LLVM::AtomicCmpXchgOp exchange) {
        return std::max(exchange.getSuccessOrdering(),
                        exchange.getFailureOrdering());
      })
      .Default(LLVM::AtomicOrdering::not_atomic);
}

/// The names that front ends use. We write the first of each scope.
static constexpr std::pair<StringLiteral, Scope> kSyncScopes[] = {
    {"singlethread", Scope::Invocation}, {"work_item", Scope::Invocation},
    {"subgroup", Scope::Subgroup},       {"sub_group", Scope::Subgroup},
    {"wavefront", Scope::Subgroup},      {"workgroup", Scope::Workgroup},
    {"work_group", Scope::Workgroup},    {"block", Scope::Workgroup},
    {"device", Scope::Device},           {"agent", Scope::Device}};

Scope spv::parseSyncScope(std::optional<StringRef> name) {
  for (auto [spelling, scope] : kSyncScopes)
    if (name == spelling)
      return scope;
  return Scope::CrossDevice;
}

StringRef spv::getSyncScopeName(Scope scope) {
  for (auto [spelling, meaning] : kSyncScopes)
    if (meaning == scope)
      return spelling;
  return {};
}
