//===- Matrices.h - The lowering of gpu.subgroup_mma_* ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_MATRICES_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_MATRICES_H

#include "DescriptorBuilder.h"

namespace mlir::spv::device {

/// A module's matrices are cooperative matrices if the target has them all.
/// Otherwise the lanes of a warp share each, and hold their part in a vector.
class Matrices {
public:
  /// Needs memrefs that still come straight from their arguments and
  /// allocations, to refuse accesses that are sure to break Vulkan's rule.
  static FailureOr<Matrices> plan(mlir::ModuleOp module,
                                  const TargetEnv &target);

  Type convertType(gpu::MMAMatrixType type) const;
  LogicalResult lower(const LLVMTypeConverter &converter) const;

private:
  SmallVector<Operation *> ops;
  /// The lanes of a warp, or 0 for cooperative matrices.
  unsigned lanes = 0;
};

/// The type of a matrix's elements, without a sign.
Type getSignlessElement(gpu::MMAMatrixType type);

/// The part of a matrix that each of so many lanes holds.
VectorType getShareType(gpu::MMAMatrixType type, unsigned lanes);

/// Emits an op on matrices that so many lanes share. Gives its result in the
/// LLVM dialect's type, if it has one.
FailureOr<Value> emulateMatrixOp(DescriptorBuilder &builder, Operation *op,
                                 unsigned lanes);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_MATRICES_H
