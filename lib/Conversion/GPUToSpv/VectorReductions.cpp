//===- VectorReductions.cpp - Contractions, reductions and scans ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A contraction, an outer product and a reduction are all the same nest of
// loops: at each point a term is combined into one lane of the result. The
// loops are unrolled, and take the terms of a lane in the order of their
// points. Where all operands allow it, a whole row is computed at once.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Types.h"
#include "VectorOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;
using arith::AtomicRMWKind;
using vector::CombiningKind;

namespace {
struct KindRow {
  CombiningKind kind;
  std::optional<AtomicRMWKind> onIntegers, onFloats;
};

/// A vector as the loops see it.
struct View {
  Rows rows;
  /// For each loop, the lanes that a step of it moves by.
  SmallVector<int64_t> strides;
};

/// A vector of bytes that is extended before it is multiplied.
struct Bytes {
  Rows rows;
  bool isSigned;
  /// Rows with four bytes in each lane, made on demand.
  DenseMap<Value, Value> words;
};

struct Nest {
  CombiningKind kind;
  SmallVector<int64_t> bounds;
  /// The loop for each axis of the result.
  SmallVector<int64_t> resultLoops = {};
  /// One operand that is the term, or two whose product it is.
  SmallVector<View, 2> factors = {};
  /// The two factors as bytes, if dot products are to be used.
  SmallVector<Bytes, 2> bytes = {};
  std::optional<Rows> start = std::nullopt;
  arith::FastMathFlags flags = arith::FastMathFlags::none;
  /// A product is added with a single rounding. Otherwise a device may choose.
  bool mustFuse = false;
};

class Unroller {
public:
  Unroller(RowBuilder &builder, Nest &nest, const MaskedOp &masked);
  Rows run();

private:
  Value fetch(const View &view, int64_t point);
  Value getTerm(int64_t point);
  Value accumulate(Value sum, int64_t point);
  Value pack(unsigned factor, ArrayRef<int64_t> points);
  Value dot(ArrayRef<int64_t> points);
  Value reduce(Value sum, ArrayRef<int64_t> points);

  RowBuilder &b;
  Nest &nest;
  Type resultType;
  std::optional<View> mask;
  /// The loop along which whole rows are computed, if there is one.
  std::optional<int64_t> rowLoop;
};
} // namespace

static constexpr KindRow kKinds[] = {
    {CombiningKind::ADD, AtomicRMWKind::addi, AtomicRMWKind::addf},
    {CombiningKind::AND, AtomicRMWKind::andi, {}},
    {CombiningKind::MAXIMUMF, {}, AtomicRMWKind::maximumf},
    {CombiningKind::MAXNUMF, {}, AtomicRMWKind::maxnumf},
    {CombiningKind::MAXSI, AtomicRMWKind::maxs, {}},
    {CombiningKind::MAXUI, AtomicRMWKind::maxu, {}},
    {CombiningKind::MINIMUMF, {}, AtomicRMWKind::minimumf},
    {CombiningKind::MINNUMF, {}, AtomicRMWKind::minnumf},
    {CombiningKind::MINSI, AtomicRMWKind::mins, {}},
    {CombiningKind::MINUI, AtomicRMWKind::minu, {}},
    {CombiningKind::MUL, AtomicRMWKind::muli, AtomicRMWKind::mulf},
    {CombiningKind::OR, AtomicRMWKind::ori, {}},
    {CombiningKind::XOR, AtomicRMWKind::xori, {}},
};

static std::optional<AtomicRMWKind> findOperation(CombiningKind kind,
                                                  Type type) {
  const KindRow *row = llvm::find_if(
      kKinds, [&](const KindRow &each) { return each.kind == kind; });
  Type element = getElementTypeOrSelf(type);
  if (isa<FloatType>(element))
    return row->onFloats;
  return element.isIntOrIndex() ? row->onIntegers : std::nullopt;
}

static AtomicRMWKind getOperation(CombiningKind kind, Type type) {
  return *findOperation(kind, type);
}

bool spv::device::canCombine(CombiningKind kind, Type type) {
  return findOperation(kind, type).has_value();
}

SmallVector<int64_t> spv::device::getIterationBounds(vector::ContractionOp op) {
  SmallVector<int64_t> bounds(op.getIteratorTypes().size(), 1);
  for (auto [type, map] :
       llvm::zip(op->getOperandTypes(), op.getIndexingMapsArray()))
    for (auto [axis, size] : llvm::enumerate(getShape(type)))
      bounds[map.getDimPosition(axis)] = size;
  return bounds;
}

Unroller::Unroller(RowBuilder &builder, Nest &nest, const MaskedOp &masked)
    : b(builder), nest(nest), resultType(masked.op->getResultTypes()[0]) {
  if (masked.mask)
    mask = {b.getRows(masked.mask), computeStrides(nest.bounds)};
  if (nest.resultLoops.empty() || !nest.bytes.empty())
    return;
  int64_t last = nest.resultLoops.back();
  auto suits = [&](const View &view) { return view.strides[last] <= 1; };
  if (nest.bounds[last] > 1 && llvm::all_of(nest.factors, suits))
    rowLoop = last;
}

/// The lane at a point, or the row of lanes that starts there.
Value Unroller::fetch(const View &view, int64_t point) {
  int64_t first = followStrides(point, nest.bounds, view.strides);
  if (!rowLoop)
    return b.getScalar(view.rows[first]);
  SmallVector<Lane> lanes;
  for (int64_t step = 0; step < nest.bounds[*rowLoop]; ++step)
    lanes.push_back(view.rows[first + step * view.strides[*rowLoop]]);
  return b.makeRow(lanes);
}

Value Unroller::getTerm(int64_t point) {
  Value term = fetch(nest.factors[0], point);
  if (nest.factors.size() == 1)
    return term;
  return b.combine(getOperation(CombiningKind::MUL, term.getType()), term,
                   fetch(nest.factors[1], point));
}

Value Unroller::accumulate(Value sum, int64_t point) {
  if (!sum)
    return getTerm(point);
  AtomicRMWKind operation = getOperation(nest.kind, sum.getType());
  if (nest.factors.size() == 1 || operation != AtomicRMWKind::addf ||
      (isSmallFloat(sum.getType()) && !nest.mustFuse))
    return b.combine(operation, sum, getTerm(point), nest.flags);
  Value lhs = fetch(nest.factors[0], point),
        rhs = fetch(nest.factors[1], point);
  if (!nest.mustFuse)
    return b.make<LLVM::FMulAddOp>(lhs, rhs, sum);
  if (rowLoop)
    return b.make<vector::FMAOp>(lhs, rhs, sum);
  return b.getScalar({b.make<vector::FMAOp>(
      b.makeRow(Lane{lhs}), b.makeRow(Lane{rhs}), b.makeRow(Lane{sum}))});
}

/// The word with a factor's bytes at four points.
Value Unroller::pack(unsigned factor, ArrayRef<int64_t> points) {
  Bytes &source = nest.bytes[factor];
  SmallVector<int64_t> lanes = llvm::map_to_vector(points, [&](int64_t point) {
    return followStrides(point, nest.bounds, nest.factors[factor].strides);
  });
  if (source.rows.length % 4 == 0 && lanes[0] % 4 == 0 &&
      llvm::equal(lanes, llvm::seq(lanes[0], lanes[0] + 4))) {
    auto [row, column] = source.rows[lanes[0]];
    Value &words = source.words[row];
    if (!words)
      words = b.make<vector::BitCastOp>(
          VectorType::get(source.rows.length / 4, b.getI32Type()), row);
    return b.getScalar({words, column / 4});
  }
  Value word = b.i32(0);
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    Value byte = b.convert(b.getScalar(source.rows[lane]), b.getI32Type());
    word = b.bitOr(b.shl(byte, b.i32(8 * int64_t(index))), word);
  }
  return word;
}

Value Unroller::dot(ArrayRef<int64_t> points) {
  Value lhs = pack(0, points), rhs = pack(1, points);
  bool isSigned = nest.bytes[0].isSigned;
  // The mixed instruction takes the signed operand first.
  if (!isSigned)
    std::swap(lhs, rhs);
  Inst name = isSigned ? Inst::SDot : Inst::UDot;
  if (isSigned != nest.bytes[1].isSigned)
    name = Inst::SUDot;

  return b.instruction(
      name, b.getI32Type(),
      {lhs, rhs, b.i32(PackedVectorFormat::PackedVectorFormat4x8Bit)});
}

/// Combines the terms at `points` into `sum`, which may be null.
Value Unroller::reduce(Value sum, ArrayRef<int64_t> points) {
  for (; !nest.bytes.empty() && points.size() >= 4;
       points = points.drop_front(4)) {
    Value part = b.convert(dot(points.take_front(4)),
                           getElementTypeOrSelf(resultType), /*isSigned=*/true);
    sum = sum ? b.add(sum, part) : part;
  }
  // Without a start, the first term that is on replaces the identity. Combining
  // the two would turn a sum of negative zeros positive.
  Value hasTerms = b.boolean(sum != nullptr);
  for (int64_t point : points) {
    if (!mask) {
      sum = accumulate(sum, point);
      continue;
    }
    Value isOn = fetch(*mask, point);
    Value next = sum ? accumulate(sum, point) : Value();
    if (!nest.start) {
      Value term = getTerm(point);
      next = next ? b.select(hasTerms, next, term) : term;
      hasTerms = points.size() > 1 ? b.bitOr(isOn, hasTerms) : hasTerms;
    }
    if (!sum)
      sum = b.identity(getOperation(nest.kind, next.getType()), next.getType());
    sum = b.select(isOn, next, sum);
  }
  return sum;
}

Rows Unroller::run() {
  SmallVector<int64_t> pointStrides = computeStrides(nest.bounds);
  SmallVector<int64_t> reduced = nest.bounds, originStrides;
  for (int64_t loop : nest.resultLoops) {
    reduced[loop] = 1;
    originStrides.push_back(pointStrides[loop]);
  }
  ArrayRef<int64_t> shape = getShape(resultType);
  int64_t width = rowLoop ? nest.bounds[*rowLoop] : 1;
  SmallVector<Value, 1> sums;
  for (int64_t lane = 0; lane < computeProduct(shape); lane += width) {
    int64_t origin = followStrides(lane, shape, originStrides);
    SmallVector<int64_t> points;
    for (int64_t step = 0; step < computeProduct(reduced); ++step)
      points.push_back(origin + followStrides(step, reduced, pointStrides));
    Value start;
    if (nest.start)
      start = rowLoop ? (*nest.start)[lane].holder
                      : b.getScalar((*nest.start)[lane]);
    sums.push_back(reduce(start, points));
  }
  if (rowLoop)
    return {sums, width};
  return b.gather(withElement(resultType, sums[0].getType()), sums);
}

static Rows convertRows(RowBuilder &b, Rows rows, Type element) {
  for (Value &row : rows.values)
    row = b.convert(row, element, /*isSigned=*/true);
  return rows;
}

static std::optional<Bytes> findBytes(RowBuilder &b, Value operand) {
  bool isSigned = !operand.getDefiningOp<arith::ExtUIOp>();
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(operand.getDefiningOp()))
    operand = operand.getDefiningOp()->getOperand(0);
  if (!getElementTypeOrSelf(operand).isSignlessInteger(8))
    return std::nullopt;
  return Bytes{b.getRows(operand), isSigned, DenseMap<Value, Value>()};
}

/// Lets the nest use dot products, if both factors are bytes.
static bool useDotProducts(RowBuilder &b, Nest &nest, Value lhs, Value rhs) {
  std::optional<Bytes> left = findBytes(b, lhs), right = findBytes(b, rhs);
  if (nest.kind == CombiningKind::ADD && left && right)
    nest.bytes = {*left, *right};
  return !nest.bytes.empty();
}

static Rows lowerContraction(RowBuilder &b, const MaskedOp &masked,
                             vector::ContractionOp op, bool hasDotProduct) {
  Nest nest = {op.getKind(), getIterationBounds(op)};
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (unsigned axis : llvm::seq(maps[2].getNumResults()))
    nest.resultLoops.push_back(maps[2].getDimPosition(axis));
  for (auto [factor, map] : llvm::zip(op->getOperands().take_front(2), maps)) {
    View view = {convertRows(b, b.getRows(factor),
                             getElementTypeOrSelf(op.getAccType())),
                 SmallVector<int64_t>(nest.bounds.size())};
    for (auto [axis, stride] :
         llvm::enumerate(getLaneStrides(factor.getType())))
      view.strides[map.getDimPosition(axis)] = stride;
    nest.factors.push_back(view);
  }
  nest.start = b.getRows(op.getAcc());
  if (hasDotProduct && !masked.mask &&
      getElementTypeOrSelf(op.getAccType()).isSignlessInteger())
    useDotProducts(b, nest, op.getLhs(), op.getRhs());
  return Unroller(b, nest, masked).run();
}

static Rows lowerOuterProduct(RowBuilder &b, const MaskedOp &masked,
                              vector::OuterProductOp op) {
  Nest nest = {op.getKind(), SmallVector<int64_t>(op.getType().getShape())};
  nest.resultLoops = llvm::to_vector(llvm::seq(op.getType().getRank()));
  nest.factors = {{b.getRows(op.getLhs()), {1, 0}},
                  {b.getRows(op.getRhs()), {0, 1}}};
  if (op.getAcc())
    nest.start = b.getRows(op.getAcc());
  nest.mustFuse = true;
  return Unroller(b, nest, masked).run();
}

/// Completes a nest whose loops run along `source`. `start` may be null.
static Rows lowerReduction(RowBuilder &b, const MaskedOp &masked, Nest nest,
                           Value source, Value start, bool hasDotProduct) {
  Type element = getElementTypeOrSelf(source);
  // Small floats are rounded once, at the end.
  Type wide = isSmallFloat(element) ? b.getF32Type() : element;
  SmallVector<int64_t> strides = getLaneStrides(source.getType());
  auto product = source.getDefiningOp<arith::MulIOp>();
  if (product && hasDotProduct && !masked.mask &&
      useDotProducts(b, nest, product.getLhs(), product.getRhs()))
    nest.factors = {{b.getRows(product.getLhs()), strides},
                    {b.getRows(product.getRhs()), strides}};
  else
    nest.factors = {{convertRows(b, b.getRows(source), wide), strides}};
  if (start)
    nest.start = convertRows(b, b.getRows(start), wide);
  return convertRows(b, Unroller(b, nest, masked).run(), element);
}

static void lowerScan(RowBuilder &b, vector::ScanOp op) {
  VectorType type = op.getSourceType();
  Rows terms = b.getRows(op.getSource());
  Rows start = b.getRows(op.getInitialValue());
  int64_t stride = getLaneStrides(type)[op.getReductionDim()];
  int64_t size = type.getDimSize(op.getReductionDim());
  SmallVector<Value> sums, totals;
  for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
    int64_t step = lane / stride % size;
    int64_t line = lane / (stride * size) * stride + lane % stride;
    if (step == 0)
      sums.push_back(
          b.getScalar(op.getInclusive() ? terms[lane] : start[line]));
    else
      sums.push_back(b.combine(
          getOperation(op.getKind(), type), sums[lane - stride],
          b.getScalar(terms[op.getInclusive() ? lane : lane - stride])));
    if (step == size - 1)
      totals.push_back(sums.back());
  }
  b.define(op.getDest(), b.gather(type, sums));
  b.define(op.getAccumulatedValue(), b.gather(op.getAccumulatorType(), totals));
}

bool spv::device::lowerVectorReduction(RowBuilder &b, const MaskedOp &masked,
                                       bool hasDotProduct) {
  Rows result;
  if (auto scan = dyn_cast<vector::ScanOp>(masked.op)) {
    lowerScan(b, scan);
    return true;
  }
  if (auto contraction = dyn_cast<vector::ContractionOp>(masked.op)) {
    result = lowerContraction(b, masked, contraction, hasDotProduct);
  } else if (auto product = dyn_cast<vector::OuterProductOp>(masked.op)) {
    result = lowerOuterProduct(b, masked, product);
  } else if (auto whole = dyn_cast<vector::ReductionOp>(masked.op)) {
    Nest nest = {whole.getKind(),
                 SmallVector<int64_t>(whole.getSourceVectorType().getShape())};
    nest.flags = whole.getFastmath();
    result = lowerReduction(b, masked, nest, whole.getVector(), whole.getAcc(),
                            hasDotProduct);
  } else if (auto some = dyn_cast<vector::MultiDimReductionOp>(masked.op)) {
    Nest nest = {some.getKind(),
                 SmallVector<int64_t>(some.getSourceVectorType().getShape())};
    for (auto [axis, isReduced] : llvm::enumerate(some.getReductionMask()))
      if (!isReduced)
        nest.resultLoops.push_back(axis);
    result = lowerReduction(b, masked, nest, some.getSource(), some.getAcc(),
                            hasDotProduct);
  } else {
    return false;
  }
  b.define(masked.outer->getResult(0), result);
  return true;
}
