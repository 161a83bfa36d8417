//===- WarpOps.h - Operations across a warp ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// WarpOps.td says what a warp is, and which lanes take part in an op.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_WARPOPS_H
#define SPVDIALECT_KERNEL_IR_WARPOPS_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

#define GET_OP_CLASSES
#include "SpvDialect/Kernel/IR/WarpOps.h.inc"

namespace mlir::spvk {

/// On the module: it may have warp ops, or kernels with `kEarlyReturns`. The
/// passes that lower those skip any other module without reading it.
inline constexpr Key<UnitAttr> kWarps{"spvk.warps"};
/// On a kernel: a work-item that has returned holds up no barrier, and counts
/// for nothing in a reduction across the group, as in CUDA and HIP.
inline constexpr Key<UnitAttr> kEarlyReturns{"spvk.early_returns"};

// `--spv-lower-warps` leaves these for the reflection.

/// On the module: the id of the specialization constant by which the host asks
/// for native warps.
inline constexpr Key<IntegerAttr> kNativeWarpsId{"spvk.native_warps_id"};
/// On a kernel with a native and an emulated path: the lanes of its warps.
inline constexpr Key<IntegerAttr> kWarpSize{"spvk.warp_size"};
/// On a kernel with only a native path.
inline constexpr Key<UnitAttr> kFullSubgroups{"spvk.full_subgroups"};
/// On a workgroup variable, and on its kernel: the variable has so many bytes
/// for each work-item while the constant `kSizeId` is 0, and none otherwise.
/// Its `kMaxGroupSize` counts the work-items, if the kernel requires a group
/// size.
inline constexpr Key<IntegerAttr> kWarpScratch{"spvk.warp_scratch"};

} // namespace mlir::spvk

namespace mlir::spv {

/// Emits warp ops. Whoever uses it must give the module `spvk::kWarps`.
///
///   Value sum = Warp{emit, 32, mask}.reduce(Inst::GroupNonUniformIAdd, value);
struct Warp {
  /// One result of an exchange: `values[value]` of the lane `lane`.
  struct Read {
    unsigned value;
    Value lane;
  };

  /// The type of a set of lanes.
  IntegerType getMaskType() const {
    return emit.getIntegerType(std::max(size, 32U));
  }

  Value lane() const;
  /// The `value` of the lane `source`, which is an i32.
  Value shuffle(Value value, Value source) const;
  /// Any number of shuffles, at the cost of one meeting.
  SmallVector<Value> exchange(ValueRange values, ArrayRef<Read> reads) const;
  Value ballot(Value condition) const;
  /// The set of participants. Without a mask, these are the active lanes.
  Value participants() const;
  Value any(Value condition) const;
  Value all(Value condition) const;
  /// The participants with the same `value`. All agree if that gives
  /// `participants()`.
  Value match(Value value) const;
  Value reduce(Inst reduction, Value value) const;
  void barrier() const;

  Emitter &emit;
  unsigned size;
  /// The lanes to wait for, or null for those that run together.
  Value mask = nullptr;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_WARPOPS_H
