//===- VectorAccesses.cpp - Loads and stores of vectors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every access moves a tile, whose axes run along some of the memref's, in the
// memref's order. A transfer then transposes or broadcasts that tile. Each row
// of it is one wide access where all its lanes are on, and else one access for
// each lane that is on.
//
// A position is compared with its size as an unsigned number, so that one
// before the start of the memref is outside it too.
//
//===----------------------------------------------------------------------===//

#include "VectorOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::spv::device;

namespace {
struct TileAxis {
  unsigned memrefAxis;
  int64_t size;
  bool isInBounds = true;
};

/// What the ten kinds of access have in common.
struct Access {
  Operation *op;
  TypedValue<MemRefType> base;
  SmallVector<Value> indices;
  SmallVector<TileAxis> axes = {};
  /// What a store writes, or what a load gives for a lane that is off. Has no
  /// rows if every lane of a load is on.
  Rows data = {};
  /// The lanes are on where all of these are.
  SmallVector<Rows, 2> masks = {};
  /// For a gather or a scatter.
  std::optional<Rows> offsets = std::nullopt;

  bool isLoad() const { return op->getNumResults() == 1; }
  bool isCompact() const {
    return isa<vector::ExpandLoadOp, vector::CompressStoreOp>(op);
  }
  Type getElementType() const { return base.getType().getElementType(); }
  SmallVector<int64_t> getTileShape() const {
    return llvm::map_to_vector(axes, [](TileAxis axis) { return axis.size; });
  }
};

class TileMover {
public:
  TileMover(RowBuilder &builder, const Access &access)
      : b(builder), access(access), count(b.index(0)) {}
  /// Gives the rows that were loaded, in the order of the tile.
  Rows run();

private:
  Value advance(MutableArrayRef<Value> indices, TileAxis axis, int64_t step);
  Value isMaskedOn(int64_t lane);
  Value moveElement(ArrayRef<Value> indices, Value isOn, Value data);
  Value moveLanes(ArrayRef<Value> indices, int64_t first);
  bool canBeWide() const;
  Value isFull(ArrayRef<Value> indices, int64_t first);
  Value moveWide(ArrayRef<Value> indices, int64_t first);
  Value getDataRow(int64_t first) const;
  Rows moveVectorElements();

  RowBuilder &b;
  const Access &access;
  /// The lanes that a compact access has moved so far.
  Value count;
};
} // namespace

/// Moves `indices` along an axis, and gives whether they are then inside.
Value TileMover::advance(MutableArrayRef<Value> indices, TileAxis axis,
                         int64_t step) {
  Value &index = indices[axis.memrefAxis];
  index = b.add(index, b.index(step));
  return axis.isInBounds
             ? b.boolean(true)
             : b.ult(index, b.getSize(access.base, axis.memrefAxis));
}

Value TileMover::isMaskedOn(int64_t lane) {
  Value isOn = b.boolean(true);
  for (const Rows &mask : access.masks)
    isOn = b.bitAnd(b.getScalar(mask[lane]), isOn);
  return isOn;
}

Value TileMover::moveElement(ArrayRef<Value> indices, Value isOn, Value data) {
  if (access.isLoad())
    return b.choose(
        isOn, [&] { return b.make<memref::LoadOp>(access.base, indices); },
        [&] { return data; });
  b.ifThen(isOn,
           [&] { memref::StoreOp::create(b, data, access.base, indices); });
  return nullptr;
}

Value TileMover::moveLanes(ArrayRef<Value> start, int64_t first) {
  SmallVector<Lane> loaded;
  for (int64_t column = 0; column < access.data.length; ++column) {
    int64_t lane = first + column;
    SmallVector<Value> indices(start);
    Value isOn = isMaskedOn(lane);
    if (access.offsets || access.isCompact()) {
      Value offset =
          access.offsets
              ? b.convert(b.dropSign(b.getScalar((*access.offsets)[lane])),
                          b.getIndexType(), /*isSigned=*/true)
              : count;
      if (!indices.empty())
        indices.back() = b.add(indices.back(), offset);
      if (access.isCompact())
        count = b.add(count, b.convert(isOn, b.getIndexType()));
    } else if (!access.axes.empty()) {
      isOn = b.bitAnd(advance(indices, access.axes.back(), column), isOn);
    }
    Value data =
        access.data.values.empty() ? Value() : b.getScalar(access.data[lane]);
    loaded.push_back({moveElement(indices, isOn, data)});
  }
  return access.isLoad() ? b.makeRow(loaded) : Value();
}

/// Whether a row lies in memory as an LLVM vector does.
bool TileMover::canBeWide() const {
  MemRefType type = access.base.getType();
  Type element = access.getElementType();
  return access.data.length > 1 && !access.offsets && !access.isCompact() &&
         access.axes.back().memrefAxis == type.getRank() - 1 &&
         type.isLastDimUnitStride() &&
         (fillsWholeBytes(element) || getPackedWidth(element));
}

Value TileMover::isFull(ArrayRef<Value> indices, int64_t first) {
  TileAxis axis = access.axes.back();
  Value holds = b.boolean(true);
  if (!axis.isInBounds) {
    // The number of places where a whole row can start.
    Value starts =
        b.sub(b.make<arith::MaxUIOp>(b.getSize(access.base, axis.memrefAxis),
                                     b.index(axis.size - 1)),
              b.index(axis.size - 1));
    if (isZeroInteger(starts))
      return b.boolean(false);
    holds = b.ult(indices[axis.memrefAxis], starts);
  }
  for (int64_t column = 0; column < axis.size && !access.masks.empty();
       ++column)
    holds = b.bitAnd(isMaskedOn(first + column), holds);
  return holds;
}

Value TileMover::getDataRow(int64_t first) const {
  return access.data.values[first / access.data.length];
}

Value TileMover::moveWide(ArrayRef<Value> indices, int64_t first) {
  auto type = VectorType::get(access.data.length, access.getElementType());
  Operation *wide =
      access.isLoad()
          ? vector::LoadOp::create(b, type, access.base, indices).getOperation()
          : vector::StoreOp::create(b, getDataRow(first), access.base, indices);
  if (Attribute hint = access.op->getAttr("nontemporal"))
    wide->setAttr("nontemporal", hint);
  if (Attribute bytes = access.op->getAttr("alignment"); bytes && first == 0)
    wide->setAttr("alignment", bytes);
  return access.isLoad() ? wide->getResult(0) : Value();
}

/// For a memref whose elements are vectors, which are on or off as a whole.
Rows TileMover::moveVectorElements() {
  auto type = cast<VectorType>(access.getElementType());
  SmallVector<int64_t> shape = access.getTileShape();
  SmallVector<int64_t> strides = computeStrides(shape);
  Rows loaded;
  for (int64_t element = 0; element < computeProduct(shape); ++element) {
    SmallVector<Value> indices = access.indices;
    Value isOn = isMaskedOn(element), data;
    for (auto [axis, step] :
         llvm::zip_equal(access.axes, delinearize(element, strides)))
      isOn = b.bitAnd(advance(indices, axis, step), isOn);
    if (!access.data.values.empty())
      data = b.assemble(type, b.gather(type, [&](int64_t lane) {
        return access.data[element * type.getNumElements() + lane];
      }));
    if (Value whole = moveElement(indices, isOn, data)) {
      Rows rows = b.getRows(whole);
      loaded.values.append(rows.values);
      loaded.length = rows.length;
    }
  }
  return loaded;
}

Rows TileMover::run() {
  if (isa<VectorType>(access.getElementType()))
    return moveVectorElements();
  SmallVector<int64_t> shape = access.getTileShape();
  SmallVector<int64_t> strides = computeStrides(shape);
  Rows loaded = {{}, access.data.length};
  bool hasAxes = !access.offsets && !access.isCompact() && !shape.empty();
  for (int64_t first = 0; first < computeProduct(shape);
       first += loaded.length) {
    SmallVector<Value> indices = access.indices;
    Value isInside = b.boolean(true);
    if (hasAxes)
      for (auto [axis, step] : llvm::zip(ArrayRef(access.axes).drop_back(),
                                         delinearize(first, strides)))
        isInside = b.bitAnd(advance(indices, axis, step), isInside);
    auto moveByLanes = [&] { return moveLanes(indices, first); };
    auto moveRow = [&] {
      if (!canBeWide())
        return moveByLanes();
      return b.choose(
          isFull(indices, first), [&] { return moveWide(indices, first); },
          moveByLanes);
    };
    loaded.values.push_back(b.choose(isInside, moveRow, [&] {
      return access.isLoad() ? getDataRow(first) : Value();
    }));
  }
  return loaded;
}

/// Lowers any access but a transfer. Its vector runs along the last axes.
static void lowerPlain(RowBuilder &b, const MaskedOp &masked, Value base,
                       ValueRange indices, Value data = nullptr,
                       Value mask = nullptr, Value offsets = nullptr) {
  Access access = {masked.op, cast<TypedValue<MemRefType>>(base), indices};
  auto type = cast<VectorType>(
      (access.isLoad() ? masked.op->getResult(0) : data).getType());
  if (!isa<VectorType>(access.getElementType())) {
    // A gather has no use for the memref's axes, and may have more.
    unsigned axis = indices.size() - type.getRank();
    for (int64_t size : type.getShape())
      access.axes.push_back({axis++, size});
    access.data.length = getRowLength(type);
  }
  if (data)
    access.data = b.getRows(data);
  for (Value each : {mask, masked.mask})
    if (each)
      access.masks.push_back(b.getRows(each));
  if (offsets)
    access.offsets = b.getRows(offsets);
  Rows loaded = TileMover(b, access).run();
  if (access.isLoad())
    b.define(masked.outer->getResult(0), loaded);
}

static void lowerTransfer(RowBuilder &b, const MaskedOp &masked,
                          VectorTransferOpInterface op) {
  Access access = {op, cast<TypedValue<MemRefType>>(op.getBase()),
                   op.getIndices()};
  VectorType type = op.getVectorType();
  AffineMap map = op.getPermutationMap();
  // The axis of the vector for each of the tile's.
  SmallVector<unsigned> order;
  for (unsigned axis : llvm::seq(map.getNumDims()))
    if (std::optional<unsigned> position =
            map.getResultPosition(b.getAffineDimExpr(axis))) {
      order.push_back(*position);
      access.axes.push_back(
          {axis, type.getDimSize(*position), op.isDimInBounds(*position)});
    }
  llvm::append_range(order,
                     llvm::seq<unsigned>(map.getNumResults(), type.getRank()));
  auto tile = VectorType::get(
      llvm::map_to_vector(order,
                          [&](unsigned axis) { return type.getDimSize(axis); }),
      type.getElementType());
  for (Value each : {op.getMask(), masked.mask})
    if (each)
      access.masks.push_back(b.getRows(each));

  auto read = dyn_cast<vector::TransferReadOp>(op.getOperation());
  if (!read) {
    Rows rows = b.getRows(op.getVector());
    SmallVector<int64_t> own = getLaneStrides(type);
    SmallVector<int64_t> strides =
        llvm::map_to_vector(order, [&](unsigned axis) { return own[axis]; });
    access.data = b.gather(tile, [&](int64_t lane) {
      return rows[followStrides(lane, tile.getShape(), strides)];
    });
    TileMover(b, access).run();
    return;
  }

  Rows padding = b.getRows(read.getPadding());
  int64_t period = int64_t(padding.values.size()) * padding.length;
  access.data =
      b.gather(tile, [&](int64_t lane) { return padding[lane % period]; });
  // An axis that the map broadcasts keeps the stride 0.
  SmallVector<int64_t> strides(type.getRank());
  for (auto [axis, stride] : llvm::zip_equal(order, getLaneStrides(tile)))
    strides[axis] = stride;
  auto arrange = [&](Type arranged, const Rows &rows, int64_t repeats) {
    return b.gather(arranged, [&](int64_t lane) {
      return rows[followStrides(lane, type.getShape(), strides) / repeats];
    });
  };
  Rows result = arrange(type, TileMover(b, access).run(), 1);
  if (masked.passthru)
    result = b.selectRows(
        arrange(type.clone(b.getI1Type()), access.masks.back(), period), result,
        b.getRows(masked.passthru));
  b.define(masked.outer->getResult(0), result);
}

bool spv::device::lowerVectorAccess(RowBuilder &builder,
                                    const MaskedOp &access) {
  auto lower = [&](auto... operands) {
    lowerPlain(builder, access, operands...);
    return true;
  };
  return llvm::TypeSwitch<Operation *, bool>(access.op)
      .Case([&](VectorTransferOpInterface op) {
        lowerTransfer(builder, access, op);
        return true;
      })
      .Case([&](vector::LoadOp op) {
        return lower(op.getBase(), op.getIndices());
      })
      .Case([&](vector::StoreOp op) {
        return lower(op.getBase(), op.getIndices(), op.getValueToStore());
      })
      .Case<vector::MaskedLoadOp, vector::ExpandLoadOp>([&](auto op) {
        return lower(op.getBase(), op.getIndices(), op.getPassThru(),
                     op.getMask());
      })
      .Case<vector::MaskedStoreOp, vector::CompressStoreOp>([&](auto op) {
        return lower(op.getBase(), op.getIndices(), op.getValueToStore(),
                     op.getMask());
      })
      .Case([&](vector::GatherOp op) {
        return lower(op.getBase(), op.getOffsets(), op.getPassThru(),
                     op.getMask(), op.getIndices());
      })
      .Case([&](vector::ScatterOp op) {
        return lower(op.getBase(), op.getOffsets(), op.getValueToStore(),
                     op.getMask(), op.getIndices());
      })
      .Default(false);
}
