//===- PackSubByteElements.cpp - Packs elements into bytes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A view of a memref keeps its buffer's pointer and counts its offset in
// elements. So the offsets that lead to an access add up to the element's
// number, from which its byte and its bits follow.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "ElementAddress.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/Alignments.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"

#include <deque>

namespace mlir::spv {
#define GEN_PASS_DEF_PACKSUBBYTEELEMENTSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

namespace {
class PackedAccess {
public:
  PackedAccess(Operation *op, Value address, Type type,
               const Alignments &known);
  Value load();
  void store(Value value);

private:
  /// The byte of a lane, and the position of its lowest bit there.
  std::pair<Value, Value> locate(int64_t lane);

  Emitter emit;
  Type type, byte;
  unsigned width;
  int64_t lanes;
  Value base, first;
  /// Whether the access covers whole bytes.
  bool isWhole;
};
} // namespace

PackedAccess::PackedAccess(Operation *op, Value address, Type type,
                           const Alignments &known)
    : emit(op), type(type), byte(emit.getI8Type()),
      width(getPackedWidth(getElementTypeOrSelf(type))),
      lanes(getLaneCount(type)), base(address),
      first(emit.zero(emit.getI64Type())), isWhole(lanes * width % 8 == 0) {
  ElementAddress parts = decompose(address);
  if (parts.element != getElementTypeOrSelf(type))
    return;
  base = parts.base;
  for (Value index : parts.indices) {
    first = emit.add(first, emit.resize(index, 64, /*isSigned=*/true));
    isWhole &= known.get(index) * width >= 8;
  }
}

std::pair<Value, Value> PackedAccess::locate(int64_t lane) {
  Value element = emit.add(first, lane);
  Value index = emit.lshr(element, llvm::Log2_32(8 / width));
  Value shift = emit.bitAnd(emit.mul(emit.resize(element, 8), width), 7);
  return {emit.elementAddress(base, byte, index), shift};
}

/// The bytes of a whole access.
static Type getBytes(Type byte, int64_t bits) {
  return bits == 8 ? byte : VectorType::get(bits / 8, byte);
}

Value PackedAccess::load() {
  if (isWhole)
    return emit.bitcast(emit.create<LLVM::LoadOp>(getBytes(byte, lanes * width),
                                                  locate(0).first, 1),
                        type);
  SmallVector<Value> elements;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    auto [address, shift] = locate(lane);
    elements.push_back(emit.resize(
        emit.lshr(emit.create<LLVM::LoadOp>(byte, address, 1), shift), width));
  }
  return emit.joinLanes(type, elements);
}

void PackedAccess::store(Value value) {
  if (isWhole) {
    emit.create<LLVM::StoreOp>(
        emit.bitcast(value, getBytes(byte, lanes * width)), locate(0).first, 1);
    return;
  }
  unsigned space = *getAddressSpace(base);
  for (int64_t lane = 0; lane < lanes; ++lane) {
    auto [address, shift] = locate(lane);
    Value element = isa<VectorType>(type) ? emit.member(value, lane) : value;
    Value bits = emit.shl(emit.resize(element, 8), shift);
    Value others =
        emit.bitNot(emit.shl(emit.constant(byte, (1 << width) - 1), shift));
    if (space == kPrivateSpace) {
      Value old = emit.create<LLVM::LoadOp>(byte, address, 1);
      emit.create<LLVM::StoreOp>(emit.bitOr(emit.bitAnd(old, others), bits),
                                 address, 1);
      continue;
    }
    for (auto [kind, operand] : {std::pair(LLVM::AtomicBinOp::_and, others),
                                 std::pair(LLVM::AtomicBinOp::_or, bits)})
      emit.create<LLVM::AtomicRMWOp>(
          kind, address, operand, LLVM::AtomicOrdering::monotonic,
          space == kLocalSpace ? "workgroup" : "device", 1);
  }
}

/// The type that `op` loads or stores, if its elements are packed.
static Type getPackedType(Operation *op) {
  Type type = getMovedType(op);
  return type && getPackedWidth(getElementTypeOrSelf(type)) ? type : nullptr;
}

namespace {
struct PackSubByteElementsPass
    : Stage<spv::impl::PackSubByteElementsPassBase<PackSubByteElementsPass>> {
  LogicalResult run(ModuleOp module) override {
    SymbolTable symbols(module);
    LLVMLayout layout(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      SmallVector<Operation *> accesses = llvm::filter_to_vector(
          collect<LLVM::LoadOp, LLVM::StoreOp>(function), getPackedType);
      if (accesses.empty())
        continue;
      // The indices are read before any load that they depend on is replaced.
      Alignments known(function, symbols, layout);
      std::deque<PackedAccess> packed;
      for (Operation *op : accesses)
        packed.emplace_back(op, op->getOperands().back(), getPackedType(op),
                            known);
      for (auto [op, access] : llvm::zip_equal(accesses, packed)) {
        if (auto store = dyn_cast<LLVM::StoreOp>(op))
          access.store(store.getValue());
        else
          op->getResult(0).replaceAllUsesWith(access.load());
      }
      for (Operation *op : accesses)
        op->erase();
    }
    return success();
  }
};
} // namespace
