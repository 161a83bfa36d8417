//===- RowBuilder.cpp - Vectors as lists of rows --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RowBuilder.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv::device;

ArrayRef<int64_t> spv::device::getShape(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

SmallVector<int64_t> spv::device::getLaneStrides(Type type) {
  return computeStrides(getShape(type));
}

int64_t spv::device::followStrides(int64_t lane, ArrayRef<int64_t> shape,
                                   ArrayRef<int64_t> strides) {
  int64_t reached = 0;
  for (size_t axis = shape.size(); axis-- > 0; lane /= shape[axis])
    reached += lane % shape[axis] * strides[axis];
  return reached;
}

int64_t spv::device::getRowLength(VectorType type) {
  return type.getRank() ? type.getShape().back() : 1;
}

static SmallVector<int64_t> getRowPosition(VectorType type, int64_t row) {
  return delinearize(row, computeStrides(type.getShape().drop_back()));
}

void RowBuilder::begin(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
  lowered.push_back(op);
}

void RowBuilder::define(Value result, Rows rows) {
  auto type = dyn_cast<VectorType>(result.getType());
  if (type && type.getRank() != 1)
    knownRows[result] = std::move(rows);
  else
    result.replaceAllUsesWith(assemble(result.getType(), rows));
}

void RowBuilder::finish() {
  for (Operation *op : llvm::reverse(lowered)) {
    setInsertionPoint(op);
    setLoc(op->getLoc());
    for (Value result : op->getResults())
      if (!result.use_empty())
        result.replaceAllUsesWith(
            assemble(result.getType(), knownRows.at(result)));
    op->erase();
  }
}

Value RowBuilder::extractRow(Value vector, int64_t row) {
  auto type = cast<VectorType>(vector.getType());
  int64_t length = getRowLength(type);
  auto rowType = VectorType::get(length, type.getElementType());
  if (DenseElementsAttr dense; matchPattern(vector, m_Constant(&dense))) {
    auto first = dense.value_begin<Attribute>() + row * length;
    SmallVector<Attribute> numbers(first, first + length);
    return arith::ConstantOp::create(*this,
                                     DenseElementsAttr::get(rowType, numbers));
  }
  if (type.getRank() == 0)
    return make<vector::BroadcastOp>(
        rowType, make<vector::ExtractOp>(vector, ArrayRef<int64_t>()));
  return make<vector::ExtractOp>(vector, getRowPosition(type, row));
}

Rows RowBuilder::getRows(Value value) {
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type || type.getRank() == 1)
    return {{value}, type ? type.getNumElements() : 1};
  auto [entry, isNew] = knownRows.try_emplace(value);
  Rows &rows = entry->second;
  if (isNew) {
    // There they dominate every user that may ask for them again.
    InsertionGuard guard(*this);
    setInsertionPointAfterValue(value);
    rows.length = getRowLength(type);
    for (int64_t row = 0; row < type.getNumElements() / rows.length; ++row)
      rows.values.push_back(extractRow(value, row));
  }
  return rows;
}

/// The scalar that a lane was made from, or null.
static Value findScalar(Lane lane) {
  if (!isa<VectorType>(lane.holder.getType()))
    return lane.holder;
  if (auto list = lane.holder.getDefiningOp<vector::FromElementsOp>())
    return list.getElements()[lane.column];
  auto splat = lane.holder.getDefiningOp<vector::BroadcastOp>();
  return splat ? splat.getSource() : Value();
}

Value RowBuilder::getScalar(Lane lane) {
  if (Value scalar = findScalar(lane))
    return scalar;
  Value &scalar = knownScalars[{lane.holder, lane.column}];
  if (scalar)
    return scalar;
  InsertionGuard guard(*this);
  setInsertionPointAfterValue(lane.holder);
  if (DenseElementsAttr dense; matchPattern(lane.holder, m_Constant(&dense)))
    scalar = arith::ConstantOp::materialize(
        *this, dense.getValues<Attribute>()[lane.column],
        dense.getElementType(), getLoc());
  if (!scalar)
    scalar = make<vector::ExtractOp>(lane.holder, lane.column);
  return scalar;
}

/// One shuffle that gives the lanes, or the row that has them already. Null if
/// they come from scalars, or from rows that differ in type or are over two.
static Value shuffle(DeviceBuilder &builder, ArrayRef<Lane> lanes) {
  Value first = lanes.front().holder, second;
  auto type = dyn_cast<VectorType>(first.getType());
  if (!type)
    return nullptr;
  SmallVector<int64_t> mask;
  for (auto [holder, column] : lanes) {
    if (holder != first && !second && holder.getType() == type)
      second = holder;
    if (holder != first && holder != second)
      return nullptr;
    mask.push_back(holder == first ? column : type.getNumElements() + column);
  }
  if (llvm::equal(mask, llvm::seq(type.getNumElements())))
    return first;
  if (llvm::all_equal(mask) || llvm::all_of(lanes, findScalar))
    return nullptr;
  return builder.make<vector::ShuffleOp>(first, second ? second : first, mask);
}

Value RowBuilder::makeRow(ArrayRef<Lane> lanes) {
  if (Value row = shuffle(*this, lanes))
    return row;
  SmallVector<Value> scalars =
      llvm::map_to_vector(lanes, [&](Lane lane) { return getScalar(lane); });
  auto type = VectorType::get(int64_t(lanes.size()), scalars[0].getType());
  return llvm::all_equal(scalars) ? make<vector::BroadcastOp>(type, scalars[0])
                                  : make<vector::FromElementsOp>(type, scalars);
}

Rows RowBuilder::gather(Type type, function_ref<Lane(int64_t)> source) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return {{getScalar(source(0))}, 1};
  Rows rows = {{}, getRowLength(vector)};
  SmallVector<Lane> lanes, previous;
  for (int64_t lane = 0; lane < vector.getNumElements(); ++lane) {
    lanes.push_back(source(lane));
    if (int64_t(lanes.size()) < rows.length)
      continue;
    rows.values.push_back(lanes == previous ? rows.values.back()
                                            : makeRow(lanes));
    previous = std::exchange(lanes, {});
  }
  return rows;
}

Rows RowBuilder::gather(Type type, ArrayRef<Value> scalars) {
  return gather(type, [&](int64_t lane) { return Lane{scalars[lane]}; });
}

Rows RowBuilder::selectRows(const Rows &mask, Rows ifTrue,
                            const Rows &ifFalse) {
  for (auto [isOn, row, other] :
       llvm::zip_equal(mask.values, ifTrue.values, ifFalse.values))
    row = select(isOn, row, other);
  return ifTrue;
}

Value RowBuilder::assemble(Type type, const Rows &rows) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return getScalar(rows[0]);
  if (vector.getRank() == 0)
    return make<vector::BroadcastOp>(vector, getScalar(rows[0]));
  if (vector.getRank() == 1)
    return rows.values.front();
  Value whole = ub::PoisonOp::create(*this, vector);
  for (auto [index, row] : llvm::enumerate(rows.values))
    whole = make<vector::InsertOp>(row, whole, getRowPosition(vector, index));
  return whole;
}
