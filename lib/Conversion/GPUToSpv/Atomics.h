//===- Atomics.h - Atomic updates of memrefs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ATOMICS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ATOMICS_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Restates the update with a region, in which it is plain arithmetic.
memref::GenericAtomicRMWOp makeGeneric(memref::AtomicRMWOp update);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ATOMICS_H
