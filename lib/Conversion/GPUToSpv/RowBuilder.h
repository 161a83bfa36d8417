//===- RowBuilder.h - Vectors as lists of rows ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The LLVM dialect has vectors of one dimension only. So any other vector is
// lowered as the list of its rows, which run along its last axis, and its lanes
// are numbered through all of them:
//
//   vector<2x3xf32>   ->   row 0: lanes 0 1 2     row 1: lanes 3 4 5
//
// The rows pass from op to op directly. They are put together again only for a
// user that needs the whole, such as a loop that carries it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ROWBUILDER_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ROWBUILDER_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// A scalar, or one column of a vector of one dimension.
struct Lane {
  Value holder;
  int64_t column = 0;

  bool operator==(const Lane &other) const {
    return holder == other.holder && column == other.column;
  }
};

/// A vector as its rows. One of rank 0 has a row of one lane, and a scalar
/// stands for such a row.
struct Rows {
  SmallVector<Value, 1> values;
  int64_t length = 1;

  Lane operator[](int64_t lane) const {
    return {values[lane / length], lane % length};
  }
};

/// Builds the rows of each op's results from those of its operands. Ops must be
/// visited after those that define their operands.
class RowBuilder : public DeviceBuilder {
public:
  explicit RowBuilder(Operation *root) : DeviceBuilder(root) {}

  /// Starts to lower `op`, which `finish` will erase.
  void begin(Operation *op);
  /// Gives the rows of a result of that op.
  void define(Value result, Rows rows);
  /// Puts together the results that are still used, and erases the lowered ops.
  void finish();

  Rows getRows(Value value);
  Value getScalar(Lane lane);
  /// A vector of one dimension with these lanes.
  Value makeRow(ArrayRef<Lane> lanes);
  /// The rows of a value of `type`, whose lanes `source` gives by their number.
  Rows gather(Type type, function_ref<Lane(int64_t lane)> source);
  /// The rows of a value of `type` with these scalars.
  Rows gather(Type type, ArrayRef<Value> scalars);
  Rows selectRows(const Rows &mask, Rows ifTrue, const Rows &ifFalse);
  /// A value of `type` with these rows.
  Value assemble(Type type, const Rows &rows);

private:
  Value extractRow(Value vector, int64_t row);

  SmallVector<Operation *> lowered;
  DenseMap<Value, Rows> knownRows;
  DenseMap<std::pair<Value, int64_t>, Value> knownScalars;
};

/// The shape of a vector, or none for a scalar.
ArrayRef<int64_t> getShape(Type type);

int64_t getRowLength(VectorType type);

/// The number of lanes between neighbours along each axis.
SmallVector<int64_t> getLaneStrides(Type type);

/// The lane that `strides` lead to from a lane of a value of `shape`.
int64_t followStrides(int64_t lane, ArrayRef<int64_t> shape,
                      ArrayRef<int64_t> strides);

/// A vector op, with the `vector.mask` that may be around it.
struct MaskedOp {
  Operation *op;
  /// The `vector.mask`, or else `op`. Its results are the ones in use.
  Operation *outer;
  Value mask = nullptr;
  Value passthru = nullptr;
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_ROWBUILDER_H
