//===- Storage.h - The initial values of globals ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_STORAGE_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_STORAGE_H

#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::spv::device {

/// The bytes that hold `value`, whose elements have 2 or 4 bits. Null if its
/// data is missing.
DenseElementsAttr packElements(ElementsAttr value);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_STORAGE_H
