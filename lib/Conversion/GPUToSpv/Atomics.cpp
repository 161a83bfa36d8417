//===- Atomics.cpp - Atomic updates of memrefs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Atomics.h"

#include "DescriptorBuilder.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::spv::device;
using Update = arith::AtomicRMWKind;
using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;

static constexpr StringLiteral kScope = "device";

static constexpr std::pair<Update, AtomicBinOp> kNativeUpdates[] = {
    {Update::addf, AtomicBinOp::fadd},
    {Update::addi, AtomicBinOp::add},
    {Update::andi, AtomicBinOp::_and},
    {Update::assign, AtomicBinOp::xchg},
    {Update::maximumf, AtomicBinOp::fmaximum},
    {Update::maxnumf, AtomicBinOp::fmax},
    {Update::maxs, AtomicBinOp::max},
    {Update::maxu, AtomicBinOp::umax},
    {Update::minimumf, AtomicBinOp::fminimum},
    {Update::minnumf, AtomicBinOp::fmin},
    {Update::mins, AtomicBinOp::min},
    {Update::minu, AtomicBinOp::umin},
    {Update::ori, AtomicBinOp::_or},
    {Update::xori, AtomicBinOp::_xor},
};

memref::GenericAtomicRMWOp
spv::device::makeGeneric(memref::AtomicRMWOp update) {
  DeviceBuilder builder(update);
  auto generic = memref::GenericAtomicRMWOp::create(builder, update.getMemref(),
                                                    update.getIndices());
  builder.setInsertionPointToStart(generic.getBody());
  memref::AtomicYieldOp::create(
      builder, builder.combine(update.getKind(), generic.getCurrentValue(),
                               update.getValue()));
  replaceOp(update, generic.getResult());
  return generic;
}

/// A loop that compares bits, since a NaN equals nothing.
static void lowerGeneric(memref::GenericAtomicRMWOp op, AtomicOrdering ordering,
                         const LLVMTypeConverter &converter) {
  DescriptorBuilder builder(converter, op.getOperation());
  Value address = builder.getAddress(op.getMemref(), op.getIndices());
  Type type = op.getType();
  unsigned width = type.getIntOrFloatBitWidth();
  auto first = LLVM::LoadOp::create(builder, builder.getIntegerType(width),
                                    address, width / 8);
  first.setOrdering(AtomicOrdering::monotonic);
  first.setSyncscope(kScope);
  Value old =
      builder.repeat(first.getResult(), [&](MutableArrayRef<Value> seen) {
        Value next = builder.execute(op.getRegion(),
                                     builder.bitcast(seen[0], type), type)[0];
        Value outcome = LLVM::AtomicCmpXchgOp::create(
            builder, address, seen[0], builder.toBits(next), ordering,
            AtomicOrdering::monotonic, kScope, width / 8);
        seen[0] = LLVM::ExtractValueOp::create(builder, outcome, 0);
        Value isDone = LLVM::ExtractValueOp::create(builder, outcome, 1);
        return builder.bitXor(isDone, builder.constantLike(isDone, 1));
      })[0];
  replaceOp(op, builder.bitcast(old, type));
}

LogicalResult spv::device::lowerAtomics(ModuleOp module,
                                        const LLVMTypeConverter &converter) {
  SmallVector<Operation *> ops =
      collect<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(module);
  // Only a work-item that looks at a result can synchronize with another. The
  // functions that calls connect may run in one kernel, and so count as one.
  llvm::EquivalenceClasses<StringAttr> families;
  auto getFamily = [&](Operation *op) {
    return families.getOrInsertLeaderValue(
        op->getParentOfType<FunctionOpInterface>().getNameAttr());
  };
  if (!ops.empty())
    module.walk([&](CallOpInterface call) {
      if (auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
        families.unionSets(getFamily(call), callee.getLeafReference());
    });
  DenseSet<StringAttr> synchronizing;
  for (Operation *op : ops)
    if (!op->use_empty())
      synchronizing.insert(getFamily(op));

  for (Operation *op : ops) {
    Type type = op->getResultTypes()[0];
    unsigned width = type.getIntOrFloatBitWidth();
    if (width < 8 || width > 64 || !llvm::isPowerOf2_32(width))
      return emitError(op->getLoc(), "a device has no atomics on ")
             << type << "; use elements of 8, 16, 32 or 64 bits";
    AtomicOrdering ordering = synchronizing.contains(getFamily(op))
                                  ? AtomicOrdering::acq_rel
                                  : AtomicOrdering::monotonic;
    auto update = dyn_cast<memref::AtomicRMWOp>(op);
    const auto *native = llvm::find_if(kNativeUpdates, [&](const auto &row) {
      return update && row.first == update.getKind();
    });
    if (native == std::end(kNativeUpdates)) {
      lowerGeneric(update ? makeGeneric(update)
                          : cast<memref::GenericAtomicRMWOp>(op),
                   ordering, converter);
      continue;
    }
    DescriptorBuilder builder(converter, op);
    Value address = builder.getAddress(update.getMemref(), update.getIndices());
    replaceOp(op, builder.make<LLVM::AtomicRMWOp>(native->second, address,
                                                  update.getValue(), ordering,
                                                  kScope, width / 8));
  }
  return success();
}
