//===- InitializerBudget.h - Limits what initializers expand to -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A few bytes of input can describe gigabytes of data: a splat, or one number
// after a long run of zeros. Where the output must spell such data out, a
// module may have only so much of it. Data that the input itself lists has no
// limit.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_INITIALIZERBUDGET_H
#define SPVDIALECT_KERNEL_ANALYSIS_INITIALIZERBUDGET_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::spv {

class InitializerBudget {
public:
  /// Accounts for `count` repeated items of `size` bytes, before they are made.
  /// Reports an error at `location` if they do not fit.
  LogicalResult spend(Location location, uint64_t count, uint64_t size) {
    spent = llvm::SaturatingMultiplyAdd(count, size, spent);
    if (spent <= kMebibytes << 20)
      return success();
    return emitError(location, "the zeros and repeated values that this "
                               "initializer must spell out take the module "
                               "past the limit of ")
           << kMebibytes
           << " MiB; start from all zeros and store the rest at run time";
  }

private:
  static constexpr uint64_t kMebibytes = 16;
  uint64_t spent = 0;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_INITIALIZERBUDGET_H
