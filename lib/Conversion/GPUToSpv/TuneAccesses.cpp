//===- TuneAccesses.cpp - Computes addresses in 32 bits -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index into an object of under 2 GiB equals its own low 32 bits.
// NarrowIndices.cpp then computes in 32 bits whatever only such indices use.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "ElementAddress.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_TUNEACCESSESPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

/// Loads bytes as the words that they are then read as.
static void foldBitcast(LLVM::LoadOp load) {
  auto cast = load->hasOneUse() ? dyn_cast<LLVM::BitcastOp>(*load->user_begin())
                                : nullptr;
  if (cast && isa<VectorType>(load.getType()) && load.getAlignment() &&
      getElementTypeOrSelf(load.getType()).isInteger(8) &&
      getElementTypeOrSelf(cast.getType()).isInteger(32)) {
    load.getResult().setType(cast.getType());
    replaceOp(cast, load.getResult());
  }
}

static bool pointsIntoSmallObject(Value pointer, SymbolTable &symbols,
                                  LLVMLayout &layout) {
  unsigned space = *getAddressSpace(pointer);
  if (space == kPrivateSpace || space == kLocalSpace)
    return true;
  Value root = getRoot(pointer);
  uint64_t size = UINT64_MAX;
  if (auto bytes = dyn_cast_or_null<IntegerAttr>(
          getArgumentAttr(root, spvk::kBufferSize.name)))
    size = bytes.getInt();
  if (auto address = root.getDefiningOp<LLVM::AddressOfOp>())
    if (auto global = symbols.lookup<LLVM::GlobalOp>(
            address.getGlobalNameAttr().getAttr());
        global && global.getLinkage() == LLVM::Linkage::Internal)
      size = layout.getSize(global.getType());
  return size <= INT32_MAX;
}

/// The low 32 bits of `value`, or all of it if it has fewer.
static Value toWord(DeviceBuilder &builder, Value value) {
  Type word = builder.getI32Type();
  if (APInt number; matchPattern(value, m_ConstantInt(&number)))
    return LLVM::ConstantOp::create(builder, word, number.sextOrTrunc(32));
  Operation *op = value.getDefiningOp();
  if (isa_and_present<LLVM::SExtOp, LLVM::ZExtOp>(op) &&
      op->getOperandTypes()[0].getIntOrFloatBitWidth() <= 32) {
    if (op->getOperandTypes()[0] == word)
      return op->getOperand(0);
    return builder
        .OpBuilder::create(op->getLoc(), op->getName().getIdentifier(),
                           op->getOperands(), word)
        ->getResult(0);
  }
  unsigned width = value.getType().getIntOrFloatBitWidth();
  return width == 32  ? value
         : width < 32 ? builder.make<LLVM::SExtOp>(word, value)
                      : builder.make<LLVM::TruncOp>(word, value);
}

static void narrowIndex(OpOperand &address) {
  ElementAddress parts = decompose(address.get());
  if (!parts.element)
    return;
  DeviceBuilder builder(address.getOwner());
  Value sum;
  for (Value index : llvm::reverse(parts.indices)) {
    Value word = toWord(builder, index);
    sum = sum ? builder.make<LLVM::AddOp>(sum, word) : word;
  }
  // A masked access may start outside its object.
  bool isInside = isa<LLVM::LoadOp, LLVM::StoreOp>(address.getOwner());
  address.set(LLVM::GEPOp::create(
      builder, parts.base.getType(), parts.element, parts.base, ValueRange(sum),
      isInside ? LLVM::GEPNoWrapFlags::inbounds : LLVM::GEPNoWrapFlags::none));
}

namespace {
struct TuneAccessesPass
    : Stage<spv::impl::TuneAccessesPassBase<TuneAccessesPass>> {
  LogicalResult run(ModuleOp module) override {
    SymbolTable symbols(module);
    LLVMLayout layout(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      for (Operation *op : collect<LLVM::LoadOp>(function))
        foldBitcast(cast<LLVM::LoadOp>(op));
      function.walk([&](Operation *op) {
        std::optional<Access> access = getAccess(op);
        if (access &&
            pointsIntoSmallObject(access->getAddress(), symbols, layout))
          narrowIndex(op->getOpOperand(access->operand));
      });
      // The old addresses must not count as users of the high bits.
      eraseDeadValues(function.getBody());
    }
    return success();
  }
};
} // namespace
