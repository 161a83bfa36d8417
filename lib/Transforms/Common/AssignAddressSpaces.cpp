//===- AssignAddressSpaces.cpp - Finding what flat pointers point into ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each flat pointer gets the set of address spaces that it was cast from, along
// offsets, selects and block arguments. Then the pointers change their types in
// place, and casts join those that no longer agree with their users.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ASSIGNADDRESSSPACESPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

/// One bit for each address space.
using Spaces = uint32_t;
using SpaceMap = llvm::MapVector<Value, Spaces>;

/// A flat pointer that is no cast has the bit of the flat space itself.
static SpaceMap findSpaces(LLVM::LLVMFuncOp function, unsigned flat) {
  SpaceMap spaces;
  propagate(function, [&](Value value) {
    if (getAddressSpace(value) != flat || isUndefined(value))
      return false;
    SmallVector<OpOperand *> sources = getSources(value, Through::Offsets);
    Spaces found = sources.empty() ? 1 << flat : 0;
    for (OpOperand *source : sources) {
      unsigned space = *getAddressSpace(source->get());
      found |= space == flat ? spaces.lookup(source->get())
                             : 1U << std::min(space, 31U);
    }
    return found != std::exchange(spaces[value], found);
  });
  return spaces;
}

static Type withSpace(Type pointer, unsigned space) {
  return withElement(pointer,
                     LLVM::LLVMPointerType::get(pointer.getContext(), space));
}

static void castOperand(OpOperand &operand, unsigned space) {
  Value value = operand.get();
  if (getAddressSpace(value) == space)
    return;
  Emitter emit(operand.getOwner());
  Type type = withSpace(value.getType(), space);
  operand.set(isUndefined(value)
                  ? emit.poison(type)
                  : emit.create<LLVM::AddrSpaceCastOp>(type, value));
}

/// Brings the sources of an offset or a choice into its address space.
static void castSources(Value value) {
  if (!value.getDefiningOp<LLVM::AddrSpaceCastOp>())
    for (OpOperand *source : getSources(value, Through::Offsets))
      castOperand(*source, *getAddressSpace(value));
}

/// An atomic through a pointer of unknown space has the device's scope or a
/// wider one, but no other group sees workgroup memory.
static void narrowScopes(LLVM::LLVMFuncOp function) {
  for (Operation &op : function.getOps()) {
    std::optional<Access> access = getAccess(&op);
    if (!access || getOrdering(&op) == LLVM::AtomicOrdering::not_atomic ||
        getAddressSpace(access->getAddress()) != kLocalSpace)
      continue;
    auto name = op.getAttrOfType<StringAttr>("syncscope");
    if (llvm::is_contained({Scope::CrossDevice, Scope::Device},
                           parseSyncScope(name ? name.getValue() : "")))
      op.setAttr(
          "syncscope",
          StringAttr::get(op.getContext(), getSyncScopeName(Scope::Workgroup)));
  }
}

//===----------------------------------------------------------------------===//
// Generic pointers
//===----------------------------------------------------------------------===//

/// Whether `use` is an address that may be in any address space.
static bool takesAnySpace(OpOperand &use) {
  std::optional<Access> access = getAccess(use.getOwner());
  return access ? access->operand == use.getOperandNumber()
                : isa<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp,
                      LLVM::DbgValueOp, LLVM::DbgDeclareOp>(use.getOwner());
}

/// Private pointers stay generic, since address space 0 may hold globals too.
static bool isWorthNaming(Spaces spaces) {
  return spaces == 1 << kGlobalSpace || spaces == 1 << kLocalSpace;
}

static bool hidesSpace(Operation *op) {
  auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(op);
  return cast && getAddressSpace(cast) == kGenericSpace &&
         getAddressSpace(cast.getArg()) != kPrivateSpace;
}

static void nameGenericPointers(LLVM::LLVMFuncOp function) {
  SmallVector<Value> named;
  for (auto [value, spaces] : findSpaces(function, kGenericSpace)) {
    if (isWorthNaming(spaces)) {
      value.setType(withSpace(value.getType(), llvm::Log2_32(spaces)));
      named.push_back(value);
    }
  }
  DenseSet<OpOperand *> followers;
  for (Value value : named) {
    castSources(value);
    followers.insert_range(getSources(value, Through::Offsets));
  }
  for (Value value : named) {
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(use.getOwner());
      bool castsBack = cast && cast.getType() == value.getType();
      if (!castsBack && !followers.contains(&use) && !takesAnySpace(use))
        castOperand(use, kGenericSpace);
    }
  }
  eraseIdleCasts(function);
  narrowScopes(function);
}

//===----------------------------------------------------------------------===//
// Address space 0
//===----------------------------------------------------------------------===//

static LogicalResult nameAllPointers(LLVM::LLVMFuncOp function) {
  SpaceMap spaces = findSpaces(function, kPrivateSpace);
  for (auto [value, found] : spaces)
    if (found)
      value.setType(withSpace(value.getType(), llvm::has_single_bit(found)
                                                   ? llvm::Log2_32(found)
                                                   : kGenericSpace));
  for (Value value : llvm::make_first_range(spaces)) {
    castSources(value);
    for (Operation *user : value.getUsers())
      if (getAddressSpace(value) != kPrivateSpace &&
          isa<LLVM::CallOp, LLVM::InsertValueOp, LLVM::ReturnOp>(user))
        return emitError(user->getLoc(), "the pointer of a memref cannot leave "
                                         "its function; pass the memref");
  }
  eraseIdleCasts(function);
  narrowScopes(function);
  return success();
}

/// Constant memory cannot be cast to generic, but global memory can.
static void moveConstantsIfMixed(ModuleOp module) {
  constexpr Spaces kConstant = 1 << kConstantSpace;
  DenseSet<StringAttr> moved;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (llvm::any_of(findSpaces(function, kPrivateSpace), [&](auto entry) {
          return entry.second & kConstant && entry.second != kConstant;
        }))
      function.walk([&](LLVM::AddressOfOp address) {
        if (getAddressSpace(address) == kConstantSpace &&
            llvm::all_of(address->getUsers(),
                         llvm::IsaPred<LLVM::AddrSpaceCastOp>))
          moved.insert(address.getGlobalNameAttr().getAttr());
      });
  if (moved.empty())
    return;
  module.walk([&](Operation *op) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op);
        global && moved.contains(global.getSymNameAttr()))
      global.setAddrSpace(kGlobalSpace);
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op);
        address && moved.contains(address.getGlobalNameAttr().getAttr()))
      address.getResult().setType(cast<LLVM::LLVMPointerType>(
          withSpace(address.getType(), kGlobalSpace)));
  });
}

namespace {
struct AssignAddressSpacesPass
    : spv::impl::AssignAddressSpacesPassBase<AssignAddressSpacesPass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) override {
    if (flatSpace == kGenericSpace) {
      SetVector<LLVM::LLVMFuncOp> functions;
      for (Operation *cast : findOps(module, hidesSpace))
        if (auto function = dyn_cast<LLVM::LLVMFuncOp>(cast->getParentOp()))
          functions.insert(function);
      forEachShare(functions.getArrayRef(),
                   [](ArrayRef<LLVM::LLVMFuncOp> share) {
                     llvm::for_each(share, nameGenericPointers);
                   });
      return success();
    }
    if (flatSpace != kPrivateSpace)
      return emitError(module.getLoc(), "flat-space is 0 or 4, not ")
             << flatSpace.getValue();
    moveConstantsIfMixed(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (failed(nameAllPointers(function)))
        return failure();
    state(spvk::Forms::NamedSpaces);
    return success();
  }
};
} // namespace
