//===- Contractions.h - Contractions and dot products -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_CONTRACTIONS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_CONTRACTIONS_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Unrolls every `vector.contract` but the plain matrix products, which
/// upstream turns into outer products. With `hasDotProduct`, sums of products
/// of bytes, also in a `vector.reduction`, take four at a time.
void lowerContractions(mlir::ModuleOp module, bool hasDotProduct);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_CONTRACTIONS_H
