//===- MemRefHints.h - What a kernel promises about its memrefs -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_MEMREFHINTS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_MEMREFHINTS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv::device {

/// Replaces `memref.assume_alignment` and `memref.distinct_objects` by facts
/// that later stages find.
void applyMemRefHints(mlir::ModuleOp module);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_MEMREFHINTS_H
