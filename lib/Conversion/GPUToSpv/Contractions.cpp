//===- Contractions.cpp - Contractions and dot products -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Contractions.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Utils/StructuredOpsUtils.h"

using namespace mlir;
using namespace mlir::spv::device;
using Position = SmallVector<int64_t>;

namespace {
/// A vector of bytes that is extended before it is multiplied.
struct Bytes {
  Value vector;
  bool isSigned;
  /// The same with four lanes in each, made on demand.
  Value words = nullptr;
};

class Unroller {
public:
  Unroller(vector::ContractionOp op, Operation *outer, Value mask)
      : builder(outer), op(op), mask(mask), maps(op.getIndexingMapsArray()) {}
  void useDotProducts(Bytes lhs, Bytes rhs) { bytes = {lhs, rhs}; }
  Value run();

private:
  Value accumulate(Value sum, const Position &point);
  Value pack(unsigned operand, ArrayRef<Position> points);
  Value dot(ArrayRef<Position> points);

  DeviceBuilder builder;
  vector::ContractionOp op;
  Value mask;
  SmallVector<AffineMap> maps;
  SmallVector<Bytes, 2> bytes;
};
} // namespace

static std::optional<Bytes> findBytes(Value operand) {
  bool isSigned = !operand.getDefiningOp<arith::ExtUIOp>();
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(operand.getDefiningOp()))
    operand = operand.getDefiningOp()->getOperand(0);
  if (!getElementTypeOrSelf(operand).isSignlessInteger(8))
    return std::nullopt;
  return Bytes{operand, isSigned};
}

Value Unroller::accumulate(Value sum, const Position &point) {
  Value lhs =
      builder.make<vector::ExtractOp>(op.getLhs(), maps[0].compose(point));
  Value rhs =
      builder.make<vector::ExtractOp>(op.getRhs(), maps[1].compose(point));
  bool isFloat = isa<FloatType>(sum.getType());
  Value next;
  if (isFloat && !isSmallFloat(sum.getType()) &&
      op.getKind() == vector::CombiningKind::ADD)
    next = LLVM::FMulAddOp::create(builder, lhs, rhs, sum);
  else
    next = vector::makeArithReduction(
        builder, builder.getLoc(), op.getKind(),
        builder.makeNamed(isFloat ? "arith.mulf" : "arith.muli", {lhs, rhs}),
        sum);
  return mask ? builder.select(builder.make<vector::ExtractOp>(mask, point),
                               next, sum)
              : next;
}

/// The word with the operand's bytes at four points.
Value Unroller::pack(unsigned operand, ArrayRef<Position> points) {
  Bytes &source = bytes[operand];
  auto type = cast<VectorType>(source.vector.getType());
  Position first = llvm::to_vector(maps[operand].compose(points[0]));
  bool isWord = type.getShape().back() % 4 == 0 && first.back() % 4 == 0;
  Position expected = first;
  for (const Position &point : points) {
    isWord &= ArrayRef(expected) == ArrayRef(maps[operand].compose(point));
    ++expected.back();
  }
  if (isWord) {
    Position shape(type.getShape());
    shape.back() /= 4;
    first.back() /= 4;
    if (!source.words)
      source.words = builder.make<vector::BitCastOp>(
          VectorType::get(shape, builder.getI32Type()), source.vector);
    return builder.make<vector::ExtractOp>(source.words, first);
  }
  Value word = builder.i32(0);
  for (auto [index, point] : llvm::enumerate(points)) {
    Value byte = builder.make<vector::ExtractOp>(source.vector,
                                                 maps[operand].compose(point));
    word = builder.bitOr(
        word, builder.shl(builder.convert(byte, builder.getI32Type()),
                          builder.i32(8 * int64_t(index))));
  }
  return word;
}

Value Unroller::dot(ArrayRef<Position> points) {
  Value lhs = pack(0, points), rhs = pack(1, points);
  // The mixed instruction takes the signed operand first.
  if (!bytes[0].isSigned)
    std::swap(lhs, rhs);
  StringRef name = bytes[0].isSigned != bytes[1].isSigned ? "SUDot"
                   : bytes[0].isSigned                    ? "SDot"
                                                          : "UDot";
  Value packedFormat4x8Bit = builder.i32(0);
  return builder.instruction(name, builder.getI32Type(),
                             {lhs, rhs, packedFormat4x8Bit});
}

Value Unroller::run() {
  Position bounds;
  op.getIterationBounds(bounds);
  Position kept = bounds, reduced = bounds;
  for (auto [dimension, kind] : llvm::enumerate(op.getIteratorTypesArray()))
    (kind == vector::IteratorType::reduction ? kept : reduced)[dimension] = 1;
  Position keptStrides = computeStrides(kept),
           reducedStrides = computeStrides(reduced);

  Value result = op.getAcc();
  bool isScalar = !isa<VectorType>(result.getType());
  for (int64_t lane = 0; lane < computeProduct(kept); ++lane) {
    Position origin = delinearize(lane, keptStrides);
    SmallVector<Position> points;
    for (int64_t step = 0; step < computeProduct(reduced); ++step) {
      points.push_back(delinearize(step, reducedStrides));
      for (auto [coordinate, start] : llvm::zip_equal(points.back(), origin))
        coordinate += start;
    }
    auto place = maps[2].compose(origin);
    Value sum =
        isScalar ? result : builder.make<vector::ExtractOp>(op.getAcc(), place);
    ArrayRef<Position> rest = points;
    for (; !bytes.empty() && rest.size() >= 4; rest = rest.drop_front(4))
      sum = builder.add(sum, builder.convert(dot(rest.take_front(4)),
                                             sum.getType(), /*isSigned=*/true));
    for (const Position &point : rest)
      sum = accumulate(sum, point);
    result =
        isScalar ? sum : builder.make<vector::InsertOp>(sum, result, place);
  }
  return result;
}

static void lower(vector::ContractionOp op, bool hasDotProduct) {
  auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
  Operation *outer = masking ? masking.getOperation() : op;
  Type element = getElementTypeOrSelf(op.getAccType());
  DeviceBuilder builder(outer);
  std::optional<Bytes> lhs = findBytes(op.getLhs()),
                       rhs = findBytes(op.getRhs());
  for (OpOperand &operand : op->getOpOperands().take_front(2))
    operand.set(builder.convert(operand.get(), element, /*isSigned=*/true));

  bool isSum = op.getKind() == vector::CombiningKind::ADD;
  Unroller unroller(op, outer, masking ? masking.getMask() : Value());
  if (hasDotProduct && isSum && !masking && lhs && rhs &&
      element.isSignlessInteger())
    unroller.useDotProducts(*lhs, *rhs);
  else if (isSum && !masking &&
           (isRowMajorMatmul(op.getIndexingMaps()) ||
            isColumnMajorMatmul(op.getIndexingMaps())))
    return;
  replaceOp(outer, unroller.run());
}

/// Restates a sum of the products of extended bytes as a contraction.
static void restate(vector::ReductionOp op) {
  auto product = op.getVector().getDefiningOp<arith::MulIOp>();
  if (!product || op.getKind() != vector::CombiningKind::ADD || op.isMasked() ||
      op.getSourceVectorType().getRank() != 1 || !findBytes(product.getLhs()) ||
      !findBytes(product.getRhs()))
    return;
  DeviceBuilder builder(op);
  AffineExpr lane = builder.getAffineDimExpr(0);
  Value start = op.getAcc() ? op.getAcc() : builder.constant(op.getType(), 0);
  replaceOp(op, builder.make<vector::ContractionOp>(
                    product.getLhs(), product.getRhs(), start,
                    ArrayRef<ArrayRef<AffineExpr>>{{lane}, {lane}, {}},
                    vector::IteratorType::reduction));
}

void spv::device::lowerContractions(ModuleOp module, bool hasDotProduct) {
  if (hasDotProduct)
    for (Operation *op : collect<vector::ReductionOp>(module))
      restate(cast<vector::ReductionOp>(op));
  for (Operation *op : collect<vector::ContractionOp>(module))
    lower(cast<vector::ContractionOp>(op), hasDotProduct);
}
