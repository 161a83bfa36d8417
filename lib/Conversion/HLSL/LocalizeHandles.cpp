//===- LocalizeHandles.cpp - The spv-localize-hlsl-handles pass -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without optimization, clang keeps each resource in a global that the entry
// point fills. As a private variable it can be promoted, and then each access
// knows its resource.
//
//===----------------------------------------------------------------------===//

#include "HLSL.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOCALIZEHANDLESPASS
#include "SpvDialect/Conversion/HLSL/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

static LogicalResult localizeHandles(mlir::ModuleOp module) {
  TypeFinder handles(isResourceHandle);
  llvm::MapVector<StringAttr, LLVM::GlobalOp> globals;
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (handles.findIn(global.getType()))
      globals[global.getSymNameAttr()] = global;

  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    DenseMap<Operation *, Value> slots;
    for (auto address : llvm::to_vector(function.getOps<LLVM::AddressOfOp>())) {
      LLVM::GlobalOp global =
          globals.lookup(address.getGlobalNameAttr().getAttr());
      if (!global)
        continue;
      if (function.getCConv() != LLVM::CConv::SPIR_KERNEL)
        return emitError(address.getLoc(), "'")
               << function.getSymName() << "' uses the resource "
               << global.getSymNameAttr()
               << ", but is called too often to be inlined";
      Value &slot = slots[global];
      if (!slot) {
        Emitter emit(&function.front().front());
        slot = emit.create<LLVM::AllocaOp>(
            LLVM::LLVMPointerType::get(module.getContext()), global.getType(),
            emit.word(1));
        slot = castTo(emit, slot, address.getType());
      }
      address.replaceAllUsesWith(slot);
      address.erase();
    }
  }
  for (LLVM::GlobalOp global : llvm::make_second_range(globals))
    global.erase();
  return success();
}

namespace {
struct LocalizeHandlesPass
    : spv::impl::LocalizeHandlesPassBase<LocalizeHandlesPass> {
  LogicalResult run(mlir::ModuleOp module) override {
    return localizeHandles(module);
  }
};
} // namespace
