//===- ElementAddress.h - Addresses as a base and indices -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ELEMENTADDRESS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ELEMENTADDRESS_H

#include "mlir/IR/Value.h"

namespace mlir::spv::device {

/// An address as `base[sum of indices]`.
struct ElementAddress {
  Value base;
  /// Null if the address is no offset of one index.
  Type element;
  SmallVector<Value, 2> indices;
};

/// Joins the offsets of one index and one element type that lead to `address`.
ElementAddress decompose(Value address);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ELEMENTADDRESS_H
