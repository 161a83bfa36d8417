//===- TuneAccesses.cpp - Aligns accesses and narrows addresses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index into an object of under 2 GiB equals its own low 32 bits.
// NarrowIndices.cpp then computes in 32 bits whatever only such indices use.
//
//===----------------------------------------------------------------------===//

#include "../CleanUp/CleanUp.h"
#include "DeviceBuilder.h"
#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "SpvDialect/Conversion/Pointers/ValueFlow.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_TUNEACCESSESPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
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

template <typename Access>
static void align(Access access, Type type, const Alignments &known,
                  spv::LLVMLayout &layout) {
  Type element = getElementTypeOrSelf(type);
  // Upstream leaves it out where it takes the whole type's for granted.
  uint64_t stated =
      access.getAlignment().value_or(layout.getAlignment(element));
  uint64_t useful = llvm::PowerOf2Ceil(layout.getSize(type));
  access.setAlignment(
      std::max(stated, std::min(known.get(access.getAddr()), useful)));
}

static bool pointsIntoSmallObject(Value pointer, SymbolTable &symbols,
                                  spv::LLVMLayout &layout) {
  unsigned space = *getAddressSpace(pointer);
  if (space == spv::kPrivateSpace || space == spv::kLocalSpace)
    return true;
  Value root = getRoot(pointer);
  uint64_t size = UINT64_MAX;
  if (auto bytes =
          dyn_cast_or_null<IntegerAttr>(getArgumentAttr(root, kSizeAttrName)))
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

/// The rows of a matrix can then lie in memory of a wider type.
static void alignMatrix(LLVM::CallIntrinsicOp call, const Alignments &known) {
  if (!call.getIntrin().contains("CooperativeMatrix") ||
      !spv::getRequiredPointee(call, 0))
    return;
  Builder builder(call);
  SmallVector<Attribute> all(call.getArgAttrsAttr().getValue());
  NamedAttrList first(cast<DictionaryAttr>(all[0]));
  first.set(LLVM::LLVMDialect::getAlignAttrName(),
            builder.getI64IntegerAttr(
                static_cast<int64_t>(known.get(call->getOperand(0)))));
  all[0] = first.getDictionary(call.getContext());
  call.setArgAttrsAttr(builder.getArrayAttr(all));
}

namespace {
struct TuneAccessesPass
    : Stage<spv::impl::TuneAccessesPassBase<TuneAccessesPass>> {
  LogicalResult run(ModuleOp module) override {
    SymbolTable symbols(module);
    spv::LLVMLayout layout(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      for (Operation *op : collect<LLVM::LoadOp>(function))
        foldBitcast(cast<LLVM::LoadOp>(op));
      for (Operation *op :
           collect<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp,
                   LLVM::AtomicCmpXchgOp, LLVM::MaskedLoadOp,
                   LLVM::MaskedStoreOp, LLVM::CallIntrinsicOp>(function)) {
        unsigned position = isa<LLVM::StoreOp, LLVM::MaskedStoreOp>(op);
        if (position < op->getNumOperands() &&
            isa<LLVM::LLVMPointerType>(op->getOperandTypes()[position]) &&
            pointsIntoSmallObject(op->getOperand(position), symbols, layout))
          narrowIndex(op->getOpOperand(position));
      }
      // The old addresses must not count as users of the high bits.
      spv::clean_up::eraseDeadValues(function.getBody());

      Alignments known(function, symbols, layout);
      function.walk([&](Operation *op) {
        if (auto load = dyn_cast<LLVM::LoadOp>(op))
          align(load, load.getType(), known, layout);
        if (auto store = dyn_cast<LLVM::StoreOp>(op))
          align(store, store.getValue().getType(), known, layout);
        if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
          alignMatrix(call, known);
      });
    }
    return success();
  }
};
} // namespace
