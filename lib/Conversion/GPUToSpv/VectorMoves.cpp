//===- VectorMoves.cpp - Ops that make vectors or move their lanes --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most of these ops only say where each lane of the result comes from. A poison
// position is taken as 0, which is one of the things that it may mean.
//
//===----------------------------------------------------------------------===//

#include "VectorOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::spv::device;

static SmallVector<int64_t> getIntegers(ArrayAttr numbers) {
  return extractFromIntegerArrayAttr<int64_t>(numbers);
}

/// Defines `result` as the lanes of `source` that lie `strides` apart.
static void slice(RowBuilder &b, Value result, Value source, int64_t first,
                  ArrayRef<int64_t> strides) {
  Rows rows = b.getRows(source);
  ArrayRef<int64_t> shape = getShape(result.getType());
  b.define(result, b.gather(result.getType(), [&](int64_t lane) {
    return rows[first + followStrides(lane, shape, strides)];
  }));
}

/// The lane at a position, which may leave out the last axes.
static int64_t getFirstLane(Type type, ArrayRef<int64_t> position) {
  return linearize(position,
                   ArrayRef(getLaneStrides(type)).take_front(position.size()));
}

static void lower(RowBuilder &b, vector::BroadcastOp op) {
  Type type = op.getSourceType();
  SmallVector<int64_t> strides(op.getType().getRank() - getShape(type).size());
  for (auto [size, stride] : llvm::zip(getShape(type), getLaneStrides(type)))
    strides.push_back(size == 1 ? 0 : stride);
  slice(b, op, op.getSource(), 0, strides);
}

static void lower(RowBuilder &b, vector::ShapeCastOp op) {
  slice(b, op, op.getSource(), 0, getLaneStrides(op.getType()));
}

static void lower(RowBuilder &b, vector::TransposeOp op) {
  slice(b, op, op.getVector(), 0,
        applyPermutation(getLaneStrides(op.getSourceVectorType()),
                         op.getPermutation()));
}

/// The verifier allows only strides of 1.
static void lower(RowBuilder &b, vector::ExtractStridedSliceOp op) {
  Type type = op.getSourceVectorType();
  slice(b, op, op.getSource(), getFirstLane(type, getIntegers(op.getOffsets())),
        getLaneStrides(type));
}

static void lower(RowBuilder &b, vector::InsertStridedSliceOp op) {
  VectorType part = op.getSourceVectorType(), whole = op.getDestVectorType();
  Rows patch = b.getRows(op.getValueToStore()), rows = b.getRows(op.getDest());
  int64_t first = getFirstLane(whole, getIntegers(op.getOffsets()));
  SmallVector<int64_t> strides = getLaneStrides(whole);
  for (auto [index, row] : llvm::enumerate(patch.values)) {
    int64_t start =
        first + followStrides(index * patch.length, part.getShape(),
                              ArrayRef(strides).take_back(part.getRank()));
    Value &changed = rows.values[start / rows.length];
    SmallVector<Lane> lanes;
    for (int64_t column = 0; column < rows.length; ++column) {
      int64_t inPatch = column - start % rows.length;
      lanes.push_back(inPatch >= 0 && inPatch < patch.length
                          ? Lane{row, inPatch}
                          : Lane{changed, column});
    }
    changed = b.makeRow(lanes);
  }
  b.define(op, rows);
}

static void lower(RowBuilder &b, vector::ShuffleOp op) {
  Rows first = b.getRows(op.getV1()), second = b.getRows(op.getV2());
  int64_t boundary = op.getV1VectorType().getNumElements();
  int64_t stride = getLaneStrides(op.getType()).front();
  b.define(op, b.gather(op.getType(), [&](int64_t lane) {
    int64_t source =
        std::max<int64_t>(op.getMask()[lane / stride], 0) * stride +
        lane % stride;
    return source < boundary ? first[source] : second[source - boundary];
  }));
}

static void lower(RowBuilder &b, vector::InterleaveOp op) {
  Rows sides[] = {b.getRows(op.getLhs()), b.getRows(op.getRhs())};
  b.define(op, b.gather(op.getType(), [&](int64_t lane) {
    return sides[lane % 2][lane / 2];
  }));
}

static void lower(RowBuilder &b, vector::DeinterleaveOp op) {
  Rows rows = b.getRows(op.getSource());
  for (OpResult result : op->getResults())
    b.define(result, b.gather(result.getType(), [&](int64_t lane) {
      return rows[2 * lane + result.getResultNumber()];
    }));
}

static void lower(RowBuilder &b, vector::FromElementsOp op) {
  b.define(op, b.gather(op.getType(), SmallVector<Value>(op.getElements())));
}

static void lower(RowBuilder &b, vector::ToElementsOp op) {
  Rows rows = b.getRows(op.getSource());
  for (OpResult result : op->getResults())
    result.replaceAllUsesWith(b.getScalar(rows[result.getResultNumber()]));
}

namespace {
/// The part of a vector that `vector.extract` or `vector.insert` names.
struct Part {
  /// The first row of each part that the position may name, with the condition
  /// under which it does. Rows are separate values, so each takes a select.
  SmallVector<std::pair<int64_t, Value>> candidates;
  /// For a part of one lane, its place in the row.
  OpFoldResult column;
};
} // namespace

static Part findPart(RowBuilder &b, VectorType type,
                     ArrayRef<OpFoldResult> position) {
  Part part = {{{0, b.boolean(true)}}, nullptr};
  if (type.getRank() == 0)
    part.column = b.getIndexAttr(0);
  SmallVector<int64_t> strides = getLaneStrides(type);
  for (auto [axis, given] : llvm::enumerate(position)) {
    int64_t size = type.getDimSize(axis);
    std::optional<int64_t> known = getConstantIntValue(given);
    if (known && (*known < 0 || *known >= size))
      known = isa<Attribute>(given) ? std::optional<int64_t>(0) : std::nullopt;
    if (int64_t(axis) == type.getRank() - 1) {
      part.column = known ? b.getIndexAttr(*known) : given;
      break;
    }
    int64_t rowStride = strides[axis] / type.getShape().back();
    for (auto [row, isNamed] : std::exchange(part.candidates, {}))
      for (int64_t at : known ? llvm::seq(*known, *known + 1) : llvm::seq(size))
        part.candidates.emplace_back(
            row + at * rowStride,
            known ? isNamed
                  : b.bitAnd(b.eq(cast<Value>(given), b.index(at)), isNamed));
  }
  return part;
}

static void lower(RowBuilder &b, vector::ExtractOp op) {
  Rows rows = b.getRows(op.getSource());
  Part part = findPart(b, op.getSourceVectorType(), op.getMixedPosition());
  auto type = dyn_cast<VectorType>(op.getType());
  Rows result = {{}, rows.length};
  int64_t count =
      type && !part.column ? type.getNumElements() / rows.length : 1;
  for (int64_t offset = 0; offset < count; ++offset) {
    Value chosen;
    for (auto [first, isNamed] : part.candidates) {
      Value row = rows.values[first + offset];
      chosen = chosen ? b.select(isNamed, row, chosen) : row;
    }
    result.values.push_back(chosen);
  }
  if (!part.column)
    return b.define(op, result);
  auto column = dyn_cast<Value>(part.column);
  Value scalar = column
                     ? b.make<vector::ExtractOp>(result.values[0], column)
                     : b.getScalar(result[*getConstantIntValue(part.column)]);
  b.define(op, b.gather(op.getType(), scalar));
}

static void lower(RowBuilder &b, vector::InsertOp op) {
  Rows patch = b.getRows(op.getValueToStore()), rows = b.getRows(op.getDest());
  Part part = findPart(b, op.getDestVectorType(), op.getMixedPosition());
  for (auto [first, isNamed] : part.candidates)
    for (auto [offset, given] : llvm::enumerate(patch.values)) {
      Value &row = rows.values[first + offset];
      Value changed = part.column ? b.make<vector::InsertOp>(
                                        b.getScalar(patch[0]), row, part.column)
                                  : given;
      row = b.select(isNamed, changed, row);
    }
  b.define(op, rows);
}

static void lower(RowBuilder &b, vector::BitCastOp op) {
  Rows rows = b.getRows(op.getSource());
  VectorType type = op.getResultVectorType();
  rows.length = getRowLength(type);
  for (Value &row : rows.values)
    row = b.make<vector::BitCastOp>(
        VectorType::get(rows.length, type.getElementType()), row);
  b.define(op, rows);
}

static void lower(RowBuilder &b, vector::StepOp op) {
  op.replaceAllUsesWith(b.make<arith::ConstantOp>(b.getIndexVectorAttr(
      llvm::to_vector(llvm::seq(op.getType().getNumElements())))));
}

static void lower(RowBuilder &b, vector::ConstantMaskOp op) {
  VectorType type = op.getVectorType();
  SmallVector<int64_t> strides = getLaneStrides(type);
  SmallVector<bool> lanes;
  for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
    SmallVector<int64_t> position = delinearize(lane, strides);
    // A mask of rank 0 has one bound.
    position.resize(op.getMaskDimSizes().size());
    lanes.push_back(llvm::equal(position, op.getMaskDimSizes(), std::less<>()));
  }
  op.replaceAllUsesWith(
      b.make<arith::ConstantOp>(DenseElementsAttr::get(type, lanes)));
}

static void lower(RowBuilder &b, vector::CreateMaskOp op) {
  VectorType type = op.getVectorType();
  int64_t length = getRowLength(type);
  // Clamping the last bound lets the lanes be compared in 32 bits.
  Value count = b.convert(
      b.make<arith::MaxSIOp>(
          b.make<arith::MinSIOp>(op.getOperands().back(), b.index(length)),
          b.index(0)),
      b.getI32Type());
  Value columns = arith::ConstantOp::create(
      b, b.getI32VectorAttr(llvm::to_vector(llvm::seq(int32_t(length)))));
  Value first =
      b.ult(columns, b.make<vector::BroadcastOp>(columns.getType(), count));
  Value none = b.constantLike(first, 0);
  Rows rows = {{}, length};
  SmallVector<int64_t> strides = getLaneStrides(type);
  for (int64_t lane = 0; lane < type.getNumElements(); lane += length) {
    Value isOn = b.boolean(true);
    for (auto [at, bound] :
         llvm::zip(delinearize(lane, strides), op.getOperands().drop_back()))
      isOn = b.bitAnd(
          b.compare(DeviceBuilder::Predicate::slt, b.index(at), bound), isOn);
    rows.values.push_back(b.select(isOn, first, none));
  }
  b.define(op, rows);
}

bool spv::device::lowerVectorMove(RowBuilder &builder, Operation *op) {
  using namespace vector;
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<BitCastOp, BroadcastOp, ConstantMaskOp, CreateMaskOp,
            DeinterleaveOp, ExtractOp, ExtractStridedSliceOp, FromElementsOp,
            InsertOp, InsertStridedSliceOp, InterleaveOp, ShapeCastOp,
            ShuffleOp, StepOp, ToElementsOp, TransposeOp>([&](auto typed) {
        lower(builder, typed);
        return true;
      })
      .Default(false);
}
