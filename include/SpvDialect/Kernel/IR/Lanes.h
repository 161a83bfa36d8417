//===- Lanes.h - The subgroup size that a kernel assumes --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_LANES_H
#define SPVDIALECT_KERNEL_IR_LANES_H

#include "SpvDialect/Kernel/IR/WarpOps.h"

namespace mlir::spvk {

// These stand on a function, and hold for the kernels that call it. Where the
// device's subgroups do not comply, warps take their place.

/// The function needs subgroups of at least so many lanes, a power of two.
inline constexpr Key<IntegerAttr> kMinLanes{"spvk.min_lanes"};
/// Its subgroups are warps of so many lanes.
inline constexpr Key<IntegerAttr> kExactLanes{"spvk.exact_lanes"};

/// On the module: its code may count on warps of so many lanes to access
/// volatile workgroup memory in lockstep.
inline constexpr Key<IntegerAttr> kLockstepLanes{"spvk.lockstep_lanes"};

} // namespace mlir::spvk

namespace mlir::spv {

/// The most lanes that a warp can have.
inline constexpr uint32_t kMaxWarpSize = 64;

/// The number in an attribute, or 0 if `op` lacks it.
inline uint32_t getNumber(Operation *op, spvk::Key<IntegerAttr> key) {
  IntegerAttr number = key.get(op);
  return number ? number.getValue().getLimitedValue(UINT32_MAX) : 0;
}

inline void setNumber(Operation *op, spvk::Key<IntegerAttr> key,
                      int64_t number) {
  op->setDiscardableAttr(
      key.name, Builder(op).getI32IntegerAttr(static_cast<int32_t>(number)));
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_LANES_H
