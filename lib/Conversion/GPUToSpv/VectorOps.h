//===- VectorOps.h - The lowerings of each kind of vector op ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_VECTOROPS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_VECTOROPS_H

#include "RowBuilder.h"

namespace mlir::spv::device {

// Each lowers an op of its kind and returns true, or else returns false and
// does nothing. The builder has begun with the op.

/// The ops that make vectors, or move their lanes.
bool lowerVectorMove(RowBuilder &builder, Operation *op);

/// The ops that read or write memory.
bool lowerVectorAccess(RowBuilder &builder, const MaskedOp &access);

/// Contractions, outer products, reductions and scans. `hasDotProduct` allows
/// the instructions for sums of products of bytes.
bool lowerVectorReduction(RowBuilder &builder, const MaskedOp &reduction,
                          bool hasDotProduct);

/// The number of steps of each loop of a contraction.
SmallVector<int64_t> getIterationBounds(vector::ContractionOp op);

/// Whether a reduction of this kind has a meaning on the elements of `type`.
bool canCombine(vector::CombiningKind kind, Type type);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_VECTOROPS_H
