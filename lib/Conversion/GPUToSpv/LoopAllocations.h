//===- LoopAllocations.h - Allocations that run more than once --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_LOOPALLOCATIONS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_LOOPALLOCATIONS_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Each allocation becomes one variable, so one in a loop reuses its memory in
/// every iteration. This makes that unobservable. An allocation whose earlier
/// memory is still in use becomes a choice among several. A barrier is added
/// where other work-items may still be using the memory of the last iteration.
LogicalResult prepareLoopAllocations(mlir::ModuleOp module);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_LOOPALLOCATIONS_H
