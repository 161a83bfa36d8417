//===- NeedsAddresses.cpp - Whether descriptors are enough for a kernel ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Transforms/Vulkan/NeedsAddresses.h"

#include "Roots.h"
#include "SpvDialect/Kernel/Analysis/Access.h"

using namespace mlir;
using namespace mlir::spv;

/// How many values to examine for one origin. The bound keeps this linear.
static constexpr size_t kSearchBudget = 64;

static bool mayPointToBuffer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointers::canPointTo(pointer.getAddressSpace(),
                                         pointers::Memory::Device);
}

/// The one value that all of `pointers` are offsets from, or null.
static Value findOrigin(ValueRange pointers) {
  auto origins = findOrigins(pointers, Through::Offsets, kSearchBudget);
  return origins && origins->size() == 1 ? origins->front() : Value();
}

/// Whether the address only goes into differences within one buffer.
static bool onlyGivesDistances(LLVM::PtrToIntOp cast) {
  return llvm::all_of(cast->getUsers(), [](Operation *user) {
    if (!isa<LLVM::SubOp>(user))
      return false;
    auto lhs = user->getOperand(0).getDefiningOp<LLVM::PtrToIntOp>();
    auto rhs = user->getOperand(1).getDefiningOp<LLVM::PtrToIntOp>();
    return lhs && rhs && findOrigin({lhs.getArg(), rhs.getArg()});
  });
}

DenseSet<Operation *> spv::findAddressUsers(CallGraph &graph) {
  TypeFinder bufferPointers(mayPointToBuffer);
  auto isConstant = [&](Value origin) {
    auto address = origin ? origin.getDefiningOp<LLVM::AddressOfOp>() : nullptr;
    auto global = address ? graph.getSymbols().lookup<LLVM::GlobalOp>(
                                address.getGlobalNameAttr().getAttr())
                          : nullptr;
    return global && global.getConstant();
  };
  auto seesAddress = [&](Operation &op) {
    if (Type moved = getMovedType(&op))
      return bufferPointers.findIn(moved) &&
             !isConstant(findOrigin(op.getOperands().back()));
    if (auto cast = dyn_cast<LLVM::PtrToIntOp>(op))
      return mayPointToBuffer(cast.getArg().getType()) &&
             !pointers::onlyTestsAlignment(cast) && !onlyGivesDistances(cast);
    if (isa<LLVM::ICmpOp>(op))
      return mayPointToBuffer(op.getOperand(0).getType()) &&
             !findOrigin(op.getOperands());
    return isa<LLVM::IntToPtrOp, LLVM::ExtractValueOp>(op) &&
           mayPointToBuffer(op.getResult(0).getType());
  };
  // Threads share this search, after which most modules need no other.
  auto handlesPointer = [](Operation *op) {
    if (Type moved = getMovedType(op))
      return !getElementTypeOrSelf(moved).isIntOrFloat();
    if (isa<LLVM::ICmpOp>(op))
      return mayPointToBuffer(op->getOperand(0).getType());
    return isa<LLVM::PtrToIntOp, LLVM::IntToPtrOp, LLVM::ExtractValueOp>(op);
  };
  if (llvm::none_of(findOps(cast<mlir::ModuleOp>(graph.getSymbols().getOp()),
                            handlesPointer),
                    [&](Operation *op) { return seesAddress(*op); }))
    return {};
  return graph.findRunning(seesAddress);
}
