//===- TuneAccesses.cpp - Aligns accesses and narrows addresses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index into an object of under 2 GiB equals its own low 32 bits. The low
// bits of a sum or a product depend only on those of its operands, so whatever
// only such indices use is then computed in 32 bits, loop-carried values too.
//
//===----------------------------------------------------------------------===//

#include "ValueFlow.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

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

/// The operands whose low bits alone decide those of `value`, if it is a 64-bit
/// result of that kind.
static SmallVector<OpOperand *> getModularInputs(Value value) {
  if (!value.getType().isInteger(64))
    return {};
  if (isPhi(value))
    return getIncoming(cast<BlockArgument>(value));
  Operation *op = value.getDefiningOp();
  APInt count;
  if (isa_and_present<LLVM::AddOp, LLVM::AndOp, LLVM::MulOp, LLVM::OrOp,
                      LLVM::SelectOp, LLVM::SubOp, LLVM::XOrOp>(op) ||
      (isa_and_present<LLVM::ShlOp>(op) &&
       matchPattern(op->getOperand(1), m_ConstantInt(&count)) && count.ult(32)))
    return llvm::to_vector(
        llvm::make_pointer_range(op->getOpOperands().take_back(2)));
  return {};
}

static void narrowArithmetic(LLVM::LLVMFuncOp function) {
  llvm::MapVector<Value, SmallVector<OpOperand *>> candidates;
  DenseSet<OpOperand *> modularUses;
  propagate(function, [&](Value value) {
    if (SmallVector<OpOperand *> inputs = getModularInputs(value);
        !inputs.empty()) {
      modularUses.insert_range(inputs);
      candidates.try_emplace(value, std::move(inputs));
    }
    return false;
  });

  SetVector<Value> wide;
  for (Value value : llvm::make_first_range(candidates))
    for (OpOperand &use : value.getUses())
      if (auto cut = dyn_cast<LLVM::TruncOp>(use.getOwner());
          cut ? cut.getType().getIntOrFloatBitWidth() > 32
              : !modularUses.contains(&use))
        wide.insert(value);
  for (size_t next = 0; next < wide.size(); ++next)
    for (OpOperand *input : candidates.lookup(wide[next]))
      wide.insert(input->get());
  candidates.remove_if([&](auto &entry) { return wide.contains(entry.first); });

  for (Value value : llvm::make_first_range(candidates)) {
    value.setType(IntegerType::get(function.getContext(), 32));
    if (auto flagged =
            value.getDefiningOp<LLVM::IntegerOverflowFlagsInterface>())
      flagged.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
  }
  for (ArrayRef<OpOperand *> inputs : llvm::make_second_range(candidates))
    for (OpOperand *input : inputs) {
      DeviceBuilder builder(input->getOwner());
      input->set(toWord(builder, input->get()));
    }
  function.walk([](LLVM::TruncOp cut) {
    DeviceBuilder builder(cut);
    if (cut.getType().isInteger(32) &&
        (cut.getArg().getType() == cut.getType() ||
         isa_and_present<LLVM::SExtOp, LLVM::ZExtOp>(
             cut.getArg().getDefiningOp())))
      replaceOp(cut, toWord(builder, cut.getArg()));
  });
}

namespace {
struct TuneAccessesPass
    : Stage<spv::impl::TuneAccessesPassBase<TuneAccessesPass>> {
  LogicalResult run(ModuleOp module) override {
    SymbolTable symbols(module);
    spv::LLVMLayout layout(module);
    IRRewriter rewriter(&getContext());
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
      // The old addresses must not count as users.
      (void)runRegionDCE(rewriter, function.getBody());
      narrowArithmetic(function);

      Alignments known(function, symbols, layout);
      function.walk([&](Operation *op) {
        if (auto load = dyn_cast<LLVM::LoadOp>(op))
          align(load, load.getType(), known, layout);
        if (auto store = dyn_cast<LLVM::StoreOp>(op))
          align(store, store.getValue().getType(), known, layout);
      });
    }
    return success();
  }
};
} // namespace
