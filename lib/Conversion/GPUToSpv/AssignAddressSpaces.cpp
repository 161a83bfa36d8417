//===- AssignAddressSpaces.cpp - Finds where pointers point ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref without a memory space may be a kernel's buffer or an alloca, so the
// conversion casts every pointer to address space 0. This pass follows each
// cast through offsets, selects and block arguments, and gives them its space
// back.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "SpvDialect/Conversion/Pointers/ValueFlow.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ASSIGNADDRESSSPACESPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

/// One bit for each address space.
using Spaces = uint32_t;

static bool isFlat(Value value) {
  return getAddressSpace(value) == spv::kPrivateSpace;
}

static bool isArbitrary(Value value) {
  return isa_and_present<LLVM::PoisonOp, LLVM::UndefOp>(value.getDefiningOp());
}

/// The operands whose pointer `value` is, or is an offset from.
static SmallVector<OpOperand *> getSources(Value value) {
  if (isPhi(value))
    return getIncoming(cast<BlockArgument>(value));
  Operation *op = value.getDefiningOp();
  if (isa_and_present<LLVM::SelectOp>(op))
    return {&op->getOpOperand(1), &op->getOpOperand(2)};
  if (isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(op))
    return {&op->getOpOperand(0)};
  return {};
}

static llvm::MapVector<Value, Spaces> findSpaces(LLVM::LLVMFuncOp function) {
  llvm::MapVector<Value, Spaces> spaces;
  propagate(function, [&](Value value) {
    if (!isFlat(value) || isArbitrary(value))
      return false;
    SmallVector<OpOperand *> sources = getSources(value);
    Spaces found = sources.empty() ? 1 << spv::kPrivateSpace : 0;
    for (OpOperand *source : sources)
      found |= isFlat(source->get())
                   ? spaces.lookup(source->get())
                   : 1 << std::min(*getAddressSpace(source->get()), 31U);
    return found != std::exchange(spaces[value], found);
  });
  return spaces;
}

static void setSpace(Value pointer, unsigned space) {
  pointer.setType(
      withElement(pointer.getType(),
                  LLVM::LLVMPointerType::get(pointer.getContext(), space)));
}

static void convertOperand(OpOperand &operand, Type type) {
  Value value = operand.get();
  if (getElementTypeOrSelf(value) == getElementTypeOrSelf(type))
    return;
  DeviceBuilder builder(operand.getOwner());
  operand.set(isArbitrary(value)
                  ? builder.make<LLVM::PoisonOp>(type)
                  : LLVM::AddrSpaceCastOp::create(builder, type, value));
}

static LogicalResult assign(LLVM::LLVMFuncOp function) {
  llvm::MapVector<Value, Spaces> spaces = findSpaces(function);
  for (auto [value, found] : spaces)
    if (found)
      setSpace(value, llvm::has_single_bit(found) ? llvm::Log2_32(found)
                                                  : spv::kGenericSpace);
  for (Value value : llvm::make_first_range(spaces)) {
    if (!value.getDefiningOp<LLVM::AddrSpaceCastOp>())
      for (OpOperand *source : getSources(value))
        convertOperand(*source, value.getType());
    for (Operation *user : value.getUsers())
      if (!isFlat(value) &&
          isa<LLVM::CallOp, LLVM::InsertValueOp, LLVM::ReturnOp>(user))
        return emitError(user->getLoc(), "the pointer of a memref cannot leave "
                                         "its function; pass the memref");
  }
  function.walk([](Operation *op) {
    if (isa<LLVM::AddrSpaceCastOp>(op) &&
        op->getOperandTypes()[0] == op->getResultTypes()[0])
      return replaceOp(op, op->getOperand(0));
    if (op->getNumOperands() == 0)
      return;
    // No other group sees workgroup memory.
    if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp, LLVM::LoadOp>(op) &&
        op->getInherentAttr("syncscope").value_or(nullptr) &&
        getAddressSpace(op->getOperand(0)) == spv::kLocalSpace)
      op->setAttr("syncscope", StringAttr::get(op->getContext(), "workgroup"));
  });
  return success();
}

/// Constant memory cannot be cast to generic, but global memory can.
static void moveConstantsIfMixed(ModuleOp module) {
  constexpr Spaces kConstant = 1 << spv::kConstantSpace;
  DenseSet<StringAttr> moved;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (llvm::any_of(findSpaces(function), [&](auto entry) {
          return entry.second & kConstant && entry.second != kConstant;
        }))
      function.walk([&](LLVM::AddressOfOp address) {
        if (getAddressSpace(address) == spv::kConstantSpace &&
            llvm::all_of(address->getUsers(),
                         llvm::IsaPred<LLVM::AddrSpaceCastOp>))
          moved.insert(address.getGlobalNameAttr().getAttr());
      });
  if (moved.empty())
    return;
  module.walk([&](Operation *op) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op);
        global && moved.contains(global.getSymNameAttr()))
      global.setAddrSpace(spv::kGlobalSpace);
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op);
        address && moved.contains(address.getGlobalNameAttr().getAttr()))
      setSpace(address, spv::kGlobalSpace);
  });
}

namespace {
struct AssignAddressSpacesPass
    : Stage<spv::impl::AssignAddressSpacesPassBase<AssignAddressSpacesPass>> {
  LogicalResult run(ModuleOp module) override {
    moveConstantsIfMixed(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (failed(assign(function)))
        return failure();
    return success();
  }
};
} // namespace
