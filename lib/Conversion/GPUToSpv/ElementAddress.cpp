//===- ElementAddress.cpp - Addresses as a base and indices ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ElementAddress.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::spv::device;

ElementAddress spv::device::decompose(Value address) {
  ElementAddress parts = {address, nullptr, {}};
  while (auto gep = parts.base.getDefiningOp<LLVM::GEPOp>()) {
    if (gep.getIndices().size() != 1 || isa<VectorType>(gep.getType()) ||
        (parts.element && gep.getElemType() != parts.element))
      break;
    auto index = gep.getIndices()[0];
    if (auto constant = dyn_cast<IntegerAttr>(index)) {
      OpBuilder builder(gep);
      parts.indices.push_back(LLVM::ConstantOp::create(
          builder, gep.getLoc(), builder.getI32Type(), constant.getInt()));
    } else {
      parts.indices.push_back(cast<Value>(index));
    }
    parts.element = gep.getElemType();
    parts.base = gep.getBase();
  }
  return parts;
}
