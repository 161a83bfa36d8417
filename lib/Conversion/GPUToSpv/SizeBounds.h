//===- SizeBounds.h - The largest value of a size ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_SIZEBOUNDS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_SIZEBOUNDS_H

#include "Ranges.h"
#include "llvm/ADT/DynamicAPInt.h"

namespace mlir::spv::device {

/// Bounds the sizes that tiling computes. Ranges alone bound `min(4, n - i)`,
/// but not `min(i + 4, n) - i`, whose two `i` must cancel.
class SizeBounds {
public:
  /// Erases the blocks of `root` that nothing reaches.
  explicit SizeBounds(Operation *root);

  /// A number from 0 to `limit` that `size` never exceeds, if one is found.
  std::optional<int64_t> findBound(Value size, int64_t limit);

private:
  /// A constant plus a multiple of each of some values.
  struct Sum {
    llvm::DynamicAPInt constant{0};
    llvm::SmallMapVector<Value, llvm::DynamicAPInt, 4> factors;
  };

  void add(Sum &sum, OpFoldResult term, const llvm::DynamicAPInt &factor);
  llvm::DynamicAPInt findLargest(const Sum &sum);

  Ranges ranges{64};
  /// The ops that the current search may still look through.
  int steps = 0;
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_SIZEBOUNDS_H
