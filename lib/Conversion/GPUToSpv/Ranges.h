//===- Ranges.h - The values that integers may have -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_RANGES_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_RANGES_H

#include "DeviceBuilder.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "llvm/IR/ConstantRange.h"

namespace mlir::spv::device {

/// The ranges of scalar integers, which flow forward from constants, the ids of
/// work-items and the bounds of loops. An index has the width that it will have
/// on the device, whereas upstream's analysis gives it 64 bits.
class Ranges {
public:
  explicit Ranges(unsigned indexBitwidth) : indexBitwidth(indexBitwidth) {}

  /// Finds the range of the result of `op`, or of its counter if it is a loop.
  /// The ops that define its operands should have been visited first.
  void infer(Operation *op);
  void set(Value value, const llvm::ConstantRange &range);
  /// Without `infer`, this knows only constants.
  llvm::ConstantRange get(Value value) const;

  /// Whether the step after the last iteration fits in `width` bits.
  bool lastStepFits(scf::ForOp loop, unsigned width) const;
  unsigned getWidth(Type type) const {
    return type.isIndex() ? indexBitwidth : type.getIntOrFloatBitWidth();
  }

private:
  std::optional<llvm::ConstantRange> compute(Operation *op) const;
  std::optional<llvm::ConstantRange> computeId(Operation *op) const;

  unsigned indexBitwidth;
  DenseMap<Value, llvm::ConstantRange> known;
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_RANGES_H
