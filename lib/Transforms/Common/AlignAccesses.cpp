//===- AlignAccesses.cpp - Stating the alignment of addresses -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/Alignments.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ALIGNACCESSESPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

/// The alignment beyond which `access` gains nothing, or 0 if it has that.
static uint64_t getUsefulAlignment(const Access &access, LLVMLayout &layout) {
  // The rows of an aligned matrix can lie in memory of a wider type.
  if (getMatrixStrideIndex(access.op))
    return UINT64_MAX;
  if (!getMovedType(access.op))
    return 0;
  // Most accesses are to aligned scalars, which spares them the layout.
  if (access.type.isIntOrFloat() &&
      access.alignment * 8 >= getWidth(access.type))
    return 0;
  uint64_t useful = llvm::PowerOf2Ceil(layout.getSize(access.type));
  return access.alignment < useful ? useful : 0;
}

static void align(const Access &access, uint64_t known, LLVMLayout &layout) {
  // Upstream's lowerings state no alignment for a vector that is only as
  // aligned as its lanes.
  uint64_t stated =
      access.alignment ? access.alignment
                       : layout.getAlignment(getElementTypeOrSelf(access.type));
  llvm::TypeSwitch<Operation *>(access.op)
      .Case<LLVM::LoadOp, LLVM::StoreOp, spvk::InstOp>(
          [&](auto op) { op.setAlignment(std::max(stated, known)); });
}

static void alignAll(LLVM::LLVMFuncOp function, SymbolTable &symbols,
                     LLVMLayout &layout) {
  std::optional<Alignments> known;
  SmallVector<Operation *> ops;
  findNested(
      function, [](Operation *op) { return getAccess(op).has_value(); }, ops);
  for (Operation *op : ops) {
    std::optional<Access> access = getAccess(op);
    uint64_t useful = getUsefulAlignment(*access, layout);
    if (!useful)
      continue;
    if (!known)
      known.emplace(function, symbols, layout);
    align(*access, std::min(known->get(access->getAddress()), useful), layout);
  }
}

namespace {
struct AlignAccesses : impl::AlignAccessesPassBase<AlignAccesses> {
  LogicalResult run(mlir::ModuleOp module) override {
    SymbolTable symbols(module);
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      LLVMLayout layout(module);
      for (LLVM::LLVMFuncOp function : functions)
        alignAll(function, symbols, layout);
    });
    return success();
  }
};
} // namespace
} // namespace mlir::spv
