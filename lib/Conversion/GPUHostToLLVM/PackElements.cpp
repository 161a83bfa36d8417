//===- PackElements.cpp - Narrow elements in the host's memory ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../GPUToSpv/Storage.h"
#include "HostMemory.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PACKHOSTELEMENTSPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;
using namespace mlir::spv::host;

static Type getElement(Value memref) {
  return cast<BaseMemRefType>(memref.getType()).getElementType();
}

/// The address of the byte that holds a packed element, and the position of the
/// element's lowest bit in it.
static std::pair<Value, Value> locate(DeviceBuilder &b, Value memref,
                                      ValueRange indices) {
  MemRefLayout layout = b.getLayout(memref);
  Value element = layout.offset;
  for (auto [index, stride] : llvm::zip_equal(indices, layout.strides))
    element = b.add(element, b.mul(index, stride));
  Value bit = b.mul(element, b.index(getPackedWidth(getElement(memref))));
  Value address = b.add(b.make<memref::ExtractAlignedPointerAsIndexOp>(memref),
                        b.make<arith::ShRSIOp>(bit, b.index(3)));
  return {LLVM::IntToPtrOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                   b.convert(address, b.getI64Type())),
          b.convert(b.bitAnd(bit, b.index(7)), b.getI8Type())};
}

static Value load(DeviceBuilder &b, Value memref, ValueRange indices) {
  unsigned width = getPackedWidth(getElement(memref));
  if (!width)
    return b.make<memref::LoadOp>(memref, indices);
  auto [address, shift] = locate(b, memref, indices);
  Value byte = LLVM::LoadOp::create(b, b.getI8Type(), address);
  return b.retype(b.convert(b.lshr(byte, shift), b.getIntegerType(width)),
                  getElement(memref));
}

static void store(DeviceBuilder &b, Value value, Value memref,
                  ValueRange indices) {
  unsigned width = getPackedWidth(getElement(memref));
  if (!width) {
    memref::StoreOp::create(b, value, memref, indices);
    return;
  }
  auto [address, shift] = locate(b, memref, indices);
  Value own = b.shl(b.constantLike(shift, (1 << width) - 1), shift);
  Value bits =
      b.shl(b.convert(b.retype(value, b.getIntegerType(width)), b.getI8Type()),
            shift);
  // Other threads may write the neighbours.
  for (auto [kind, operand] :
       {std::pair(LLVM::AtomicBinOp::_and,
                  b.bitXor(own, b.constantLike(own, -1))),
        std::pair(LLVM::AtomicBinOp::_or, bits)})
    LLVM::AtomicRMWOp::create(b, kind, address, operand,
                              LLVM::AtomicOrdering::monotonic);
}

/// Loads into the lanes of `vector` or stores them, where `mask` has them on.
/// Returns the loaded vector.
static Value accessLanes(DeviceBuilder &b, Value memref, ValueRange first,
                         Value vector, Value mask, bool isLoad) {
  SmallVector<Value> indices(first);
  auto type = cast<VectorType>(vector.getType());
  for (int64_t lane : llvm::seq(type.getNumElements())) {
    SmallVector<int64_t, 1> position(type.getRank(), lane);
    if (lane)
      indices.back() = b.add(first.back(), b.index(lane));
    Value isOn =
        mask ? b.make<vector::ExtractOp>(mask, position) : b.boolean(true);
    Value old = b.make<vector::ExtractOp>(vector, position);
    if (!isLoad) {
      b.ifThen(isOn, [&] { store(b, old, memref, indices); });
      continue;
    }
    Value loaded = b.choose(
        isOn, [&] { return load(b, memref, indices); }, [&] { return old; });
    vector = b.make<vector::InsertOp>(loaded, vector, position);
  }
  return vector;
}

/// Fails for an op that this pass cannot lower.
static LogicalResult lowerAccess(Operation *op) {
  auto isNoRow = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && (vector.getRank() > 1 || vector.isScalable());
  };
  if (llvm::any_of(op->getOperandTypes(), isNoRow) ||
      llvm::any_of(op->getResultTypes(), isNoRow))
    return failure();
  DeviceBuilder b(op);
  Value result;
  if (auto read = dyn_cast<memref::LoadOp>(op))
    result = load(b, read.getMemref(), read.getIndices());
  else if (auto write = dyn_cast<memref::StoreOp>(op))
    store(b, write.getValue(), write.getMemref(), write.getIndices());
  else if (auto read = dyn_cast<vector::LoadOp>(op))
    result = accessLanes(b, read.getBase(), read.getIndices(),
                         b.make<ub::PoisonOp>(read.getType()), nullptr,
                         /*isLoad=*/true);
  else if (auto read = dyn_cast<vector::MaskedLoadOp>(op))
    result = accessLanes(b, read.getBase(), read.getIndices(),
                         read.getPassThru(), read.getMask(), /*isLoad=*/true);
  else if (auto write = dyn_cast<vector::StoreOp>(op))
    accessLanes(b, write.getBase(), write.getIndices(), write.getValueToStore(),
                nullptr, /*isLoad=*/false);
  else if (auto write = dyn_cast<vector::MaskedStoreOp>(op))
    accessLanes(b, write.getBase(), write.getIndices(), write.getValueToStore(),
                write.getMask(), /*isLoad=*/false);
  else
    return failure();
  replaceOp(op, result ? ValueRange(result) : ValueRange());
  return success();
}

/// The memref that upstream's lowering of `op` would access in another layout
/// than a kernel does, or null.
static Value findMisread(Operation *op) {
  for (Value operand : op->getOperands()) {
    if (!isa<BaseMemRefType>(operand.getType()))
      continue;
    bool differs = isa_and_present<vector::VectorDialect>(op->getDialect())
                       ? !fillsWholeBytes(getElement(operand))
                       : getPackedWidth(getElement(operand));
    if (differs && (isa<vector::TypeCastOp>(op) ||
                    hasEffect<MemoryEffects::Read>(op, operand) ||
                    hasEffect<MemoryEffects::Write>(op, operand)))
      return operand;
  }
  return nullptr;
}

/// Makes each packed global with an initial value into bytes.
static LogicalResult packGlobals(ModuleOp module) {
  llvm::StringMap<MemRefType> packed;
  for (auto global : module.getOps<memref::GlobalOp>()) {
    auto value = dyn_cast_or_null<ElementsAttr>(global.getInitialValueAttr());
    if (!value || value.empty() || !getPackedWidth(value.getElementType()))
      continue;
    DenseElementsAttr bytes = packElements(value);
    if (!bytes || !global.getType().getLayout().isIdentity())
      return emitError(global.getLoc(), "a global of packed elements needs its "
                                        "data, and the default layout");
    auto type = MemRefType::get(bytes.getNumElements(), bytes.getElementType());
    global.setType(type);
    global.setInitialValueAttr(bytes);
    packed[global.getSymName()] = type;
  }
  module.walk([&](memref::GetGlobalOp op) {
    MemRefType type = packed.lookup(op.getName());
    if (!type)
      return;
    DeviceBuilder b(op);
    Value bytes = b.make<memref::GetGlobalOp>(type, op.getName());
    replaceOp(op, b.make<memref::ViewOp>(op.getType(), bytes, b.index(0),
                                         ValueRange()));
  });
  return success();
}

namespace {
struct PackHostElementsPass
    : HostPass<spv::impl::PackHostElementsPassBase<PackHostElementsPass>> {
  LogicalResult run(ModuleOp module) override {
    WalkResult walk = module.walk([](Operation *op) -> WalkResult {
      Value memref = findMisread(op);
      if (!memref ||
          (isDescribable(memref.getType()) && succeeded(lowerAccess(op))))
        return success();
      return emitError(op->getLoc(), "on the host, '")
             << op->getName() << "' cannot access " << memref.getType()
             << " as kernels lay it out; use loads and stores of elements, or "
                "transfers, on a memref with strides";
    });
    return failure(walk.wasInterrupted() || failed(packGlobals(module)));
  }
};
} // namespace
