//===- HostMemory.cpp - What the passes on host code share ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostMemory.h"

using namespace mlir;

/// LLVM aligns nothing but a vector to more than this on a host.
static constexpr uint64_t kWidestAlignment = 128;

static uint64_t padToPowerOfTwo(uint64_t bits) {
  return llvm::PowerOf2Ceil(std::max<uint64_t>(bits, 8));
}

std::optional<uint64_t> spv::host::getElementBits(Type element) {
  if (unsigned packed = device::getPackedWidth(element))
    return packed;
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 *
           padToPowerOfTwo(complex.getElementType().getIntOrFloatBitWidth());
  Type lane = getElementTypeOrSelf(element);
  if (!lane.isIntOrIndexOrFloat() || isa<BaseMemRefType>(element))
    return std::nullopt;
  uint64_t width = lane.isIndex() ? 64 : lane.getIntOrFloatBitWidth();
  if (auto vector = dyn_cast<VectorType>(element)) {
    if (vector.isScalable())
      return std::nullopt;
    uint64_t length = vector.getRank() ? vector.getShape().back() : 1;
    return vector.getNumElements() / length * padToPowerOfTwo(length * width);
  }
  uint64_t padded = padToPowerOfTwo(width);
  if (padded > llvm::alignTo(width, kWidestAlignment))
    return std::nullopt;
  return padded;
}

bool spv::host::isDescribable(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.isStrided() &&
         getElementBits(memref.getElementType());
}

bool spv::host::isRuntimeCopy(Operation *op) {
  return isa<memref::CopyOp>(op) &&
         llvm::all_of(op->getOperandTypes(), isDescribable);
}

bool spv::host::holdsIndices(Type type) {
  return isa<ShapedType>(type) &&
         getElementTypeOrSelf(getElementTypeOrSelf(type)).isIndex();
}

Value spv::host::findWholeMemRef(Value memref) {
  while (cast<MemRefType>(memref.getType()).getRank() == 0) {
    Operation *op = memref.getDefiningOp();
    if (!isa_and_present<memref::ExtractStridedMetadataOp,
                         memref::ReinterpretCastOp>(op) ||
        !isDescribable(op->getOperandTypes()[0]))
      break;
    memref = op->getOperand(0);
  }
  return memref;
}
