//===- RecordInterface.cpp - Notes what the host sees of a module ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RECORDINTERFACEPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

static bool isNumber(Type type) {
  return getElementTypeOrSelf(type).isIntOrFloat();
}

/// Whether no target's legalization changes the type of such an argument.
static bool keepsItsType(Type number) {
  Type lane = getElementTypeOrSelf(number);
  bool isShort = !isa<VectorType>(number) ||
                 llvm::is_contained({2U, 3U, 4U}, getLaneCount(number));
  return isShort && (lane.isF32() || lane.isF64() ||
                     (lane.isInteger() &&
                      llvm::is_contained({8U, 16U, 32U, 64U}, getWidth(lane))));
}

static void recordArguments(LLVM::LLVMFuncOp kernel) {
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes()))
    if (isNumber(type) && !keepsItsType(type) &&
        !spvk::kSourceType.get(kernel, index))
      kernel.setArgAttr(index, spvk::kSourceType.name, TypeAttr::get(type));
}

static Type stripArrays(Type type) {
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  return type;
}

/// Whether `global` keeps bytes between launches that the host may change.
static bool isHostVariable(LLVM::GlobalOp global) {
  unsigned space = global.getAddrSpace();
  if (space == kLocalSpace || space >= kInvocationSpace ||
      global.getThreadLocal_() || spvk::kBinding.get(global) ||
      spvk::kResource.get(global) ||
      (!global.getValueOrNull() && !global.getInitializerBlock()) ||
      isa<LLVM::LLVMTargetExtType>(stripArrays(global.getType())))
    return false;
  // An optimizer may assume that it sees every access to an internal variable.
  return global.getExternallyInitialized() ||
         (!global.getConstant() && space != kConstantSpace &&
          !llvm::is_contained({LLVM::Linkage::Private, LLVM::Linkage::Internal},
                              global.getLinkage()));
}

/// Whether `use` works as well with a pointer to global memory.
static bool takesGlobalPointer(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(op))
    return getAddressSpace(cast) == kGlobalSpace ||
           getAddressSpace(cast) == kGenericSpace;
  return isa<LLVM::LoadOp, LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::PtrToIntOp>(
      op);
}

/// OpenCL's constant memory cannot be written at all. So this moves each of
/// `variables` from there to global memory, unless its address is passed on.
static void moveToGlobalMemory(mlir::ModuleOp module,
                               DenseMap<StringAttr, LLVM::GlobalOp> variables) {
  auto getName = [](Operation *op) {
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    return address ? address.getGlobalNameAttr().getAttr() : nullptr;
  };
  auto isOffset = [](Operation *op) {
    return isa<LLVM::GEPOp>(op) && isPointer(op->getResult(0));
  };
  SmallVector<Operation *> addresses = findOps(
      module, [&](Operation *op) { return variables.contains(getName(op)); });
  for (Operation *address : addresses)
    if (hasUse(address->getResult(0), isOffset,
               std::not_fn(takesGlobalPointer)))
      variables.erase(getName(address));
  llvm::erase_if(addresses, [&](Operation *address) {
    return !variables.contains(getName(address));
  });

  for (LLVM::GlobalOp variable : llvm::make_second_range(variables))
    variable.setAddrSpace(kGlobalSpace);
  while (!addresses.empty()) {
    Value address = addresses.pop_back_val()->getResult(0);
    address.setType(
        LLVM::LLVMPointerType::get(module.getContext(), kGlobalSpace));
    llvm::append_range(addresses,
                       llvm::make_filter_range(address.getUsers(), isOffset));
  }
  eraseIdleCasts(module);
}

namespace {
struct RecordInterface : impl::RecordInterfacePassBase<RecordInterface> {
  LogicalResult run(mlir::ModuleOp module) override {
    DenseMap<StringAttr, LLVM::GlobalOp> inConstantMemory;
    for (Operation &op : module.getOps()) {
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
          function && isKernel(function))
        recordArguments(function);
      auto global = dyn_cast<LLVM::GlobalOp>(op);
      if (!global || !isHostVariable(global))
        continue;
      spvk::kHostName.set(global, global.getSymName());
      if (Type element = stripArrays(global.getType());
          isNumber(element) && !spvk::kSourceType.get(global))
        global->setAttr(spvk::kSourceType.name, TypeAttr::get(element));
      if (global.getAddrSpace() == kConstantSpace)
        inConstantMemory[global.getSymNameAttr()] = global;
      global.setConstant(false);
    }
    if (!inConstantMemory.empty())
      moveToGlobalMemory(module, std::move(inConstantMemory));
    return success();
  }
};
} // namespace

} // namespace mlir::spv
