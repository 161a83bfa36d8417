//===- WorkItems.h - Code about a whole workgroup ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_WORKITEMS_H
#define SPVDIALECT_KERNEL_REWRITE_WORKITEMS_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// The three sizes of the group, as i32. They are read as integers of `width`
/// bits, which on OpenCL must be that of a pointer.
SmallVector<Value> emitGroupSize(Emitter &emit, unsigned width = 32);

/// The number of work-items in the group, as an i32.
Value countWorkItems(Emitter &emit);

/// A work-item's number in its group, and the size of the group, as i32.
struct GroupPosition {
  Value index, count;
};

/// Uses only built-in variables that every target has.
GroupPosition emitGroupPosition(Emitter &emit, unsigned pointerWidth);

/// A barrier of the whole group. It orders the accesses to workgroup memory,
/// and to buffers if asked.
void emitBarrier(Emitter &emit, bool ordersBuffers = false);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_WORKITEMS_H
