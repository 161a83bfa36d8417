//===- Lowering.h - Finds and emits instruction calls -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_LOWERING_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_LOWERING_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv::shader {

using InstFilter = function_ref<bool(spvk::InstOp)>;
/// Gives what replaces an instruction, or null if that has no result.
using InstLowering = function_ref<FailureOr<Value>(Emitter &, spvk::InstOp)>;

/// Replaces the instructions under `root` that `filter` takes. What only they
/// used is erased too, so that a string or a double in it costs nothing.
LogicalResult replaceInstructions(Operation *root, Helpers &helpers,
                                  InstFilter filter, InstLowering lower);

/// The length of the arrays through which a workgroup exchanges values.
inline constexpr int kSlots = 128;

/// Runs `turn` on each run of up to kSlots of the `total` participants. It gets
/// the slot of participant `id`, which is out of range in other turns, and how
/// many take part.
SmallVector<Value> takeTurns(
    Emitter &e, Value id, Value total, SmallVector<Value> state,
    function_ref<void(Value slot, Value count, MutableArrayRef<Value>)> turn);

} // namespace mlir::spv::shader

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_LOWERING_H
