//===- FlattenControlFlow.h - From scf regions to branches ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_FLATTENCONTROLFLOW_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_FLATTENCONTROLFLOW_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Replaces every `scf` op by blocks and branches, and each division that
/// rounds up or down by a plain one. Needs the `gpu` ids as they were given,
/// since their ranges show which loops cannot overflow.
void flattenControlFlow(mlir::ModuleOp module, unsigned indexBitwidth);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_FLATTENCONTROLFLOW_H
