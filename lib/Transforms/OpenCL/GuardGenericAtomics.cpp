//===- GuardGenericAtomics.cpp - Keeps atomics off private memory ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM allows an atomic on private memory, and OpenCL leaves it undefined. The
// translation makes a plain access of it, but only if it can see the memory.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_GUARDGENERICATOMICSPASS
#include "SpvDialect/Transforms/OpenCL/Passes.h.inc"

/// How many values to examine for one pointer. The bound keeps this linear.
static constexpr size_t kSearchBudget = 64;

static bool mayBePrivateAtomic(Operation *op) {
  std::optional<Access> access = getAccess(op);
  if (!access || !access->isAtomic ||
      getSpace(access->getAddress()) != kGenericSpace)
    return false;
  auto origins =
      findOrigins(access->getAddress(), Through::Offsets, kSearchBudget);
  return !origins || llvm::any_of(*origins, [](Value origin) {
    return llvm::is_contained({kPrivateSpace, kGenericSpace}, getSpace(origin));
  });
}

static Value isOutside(Emitter &emit, Value pointer, unsigned space,
                       StorageClass storage) {
  Type type = LLVM::LLVMPointerType::get(emit.getContext(), space);
  Value named = emit.instruction(Inst::GenericCastToPtrExplicit, type,
                                 {pointer, emit.word(storage)});
  return emit.create<LLVM::ICmpOp>(Predicate::eq, named, emit.zero(type));
}

static Rewrite guard(Emitter &emit, Operation *op) {
  Access access = *getAccess(op);
  Value pointer = access.getAddress();
  // On a device with one flat memory every cast may succeed, so asking for
  // private memory itself could turn a shared atomic into a plain access.
  Value isPrivate = emit.bitAnd(
      isOutside(emit, pointer, kGlobalSpace, StorageClass::CrossWorkgroup),
      isOutside(emit, pointer, kLocalSpace, StorageClass::Workgroup));
  SmallVector<Value> results;
  for (Type type : op->getResultTypes())
    results.push_back(emit.poison(type));
  auto accessIf = [&](Value condition, unsigned space) {
    results = emit.ifThen(condition, results, [&] {
      Value address = castTo(
          emit, pointer, LLVM::LLVMPointerType::get(op->getContext(), space));
      Operation *copy = emit.clone(*op);
      copy->setOperand(access.operand, address);
      return SmallVector<Value>(copy->getResults());
    });
  };
  accessIf(isPrivate, kPrivateSpace);
  accessIf(emit.bitNot(isPrivate), kGenericSpace);
  return results.empty() ? Rewrite::erase() : Rewrite(results.front());
}

namespace {
struct GuardGenericAtomics
    : RewritingPass<impl::GuardGenericAtomicsPassBase<GuardGenericAtomics>> {
  Outcome rewrite(ModuleOp module) override {
    return expandOps(module, mayBePrivateAtomic, guard);
  }
};
} // namespace
} // namespace mlir::spv
