//===- Matrices.cpp - wmma and mfma, as shuffles and sums -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each computes D = A * B + C for square tiles of D, with the matrices spread
// over a wave. In every layout a lane holds parts of one column of D, of one
// column of B and of one row of A. So a lane fetches the rows of A that it
// needs and the rest of its column of B, in one exchange, and takes dot
// products.
//
// The lanes `n`, `n + size`, ... hold the parts of row `n` of A and of column
// `n` of B. Both are cut alike along k, so the order within a part does not
// matter.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

namespace {
/// How the elements of A or of B are packed in their operand.
struct Factor {
  Value value;
  Type element;
  bool isSigned = true;
};

struct Layout {
  /// The rows and columns of a tile.
  int64_t size;
  /// The lanes that share a row of A.
  int64_t parts;
  /// The row of a lane's element `index` of D.
  function_ref<Value(int64_t index)> getRow;
  /// The first lane of the tile to which that element belongs.
  function_ref<Value(int64_t index)> getTile;
};
} // namespace

static int64_t getBits(Type type) {
  return getLaneCount(type) * getWidth(type);
}

/// Operands travel as words, which every device can exchange.
static Value toWords(Emitter &emit, Value value) {
  return emit.bitcast(value, getVectorOrScalar(emit.getI32Type(),
                                               getBits(value.getType()) / 32));
}

static SmallVector<Value> unpack(Emitter &emit, Value words,
                                 const Factor &factor, Type sum) {
  unsigned width = getWidth(factor.element);
  if (width >= 32)
    return emit.lanes(emit.bitcast(
        words, getVectorOrScalar(sum, getBits(words.getType()) / width)));
  SmallVector<Value> elements;
  for (Value word : emit.lanes(words)) {
    for (unsigned shift = 0; shift < 32; shift += width) {
      if (factor.element.isF16()) {
        Value bits = emit.resize(emit.lshr(word, shift), width);
        elements.push_back(emit.create<LLVM::FPExtOp>(
            sum, emit.bitcast(bits, factor.element)));
        continue;
      }
      Value top = emit.shl(word, 32 - width - shift);
      elements.push_back(factor.element.isBF16()
                             ? emit.bitcast(emit.bitAnd(top, -0x10000), sum)
                         : factor.isSigned ? emit.ashr(top, 32 - width)
                                           : emit.lshr(top, 32 - width));
    }
  }
  return elements;
}

/// Adds the dot product of two parts to `sum`.
static Value addProducts(Emitter &emit, const Factor &a, const Factor &b,
                         Value row, Value column, Value sum) {
  std::string name = "dot_";
  llvm::raw_string_ostream(name)
      << a.element << "_" << a.isSigned << b.isSigned;
  Type type = sum.getType();
  return emit.callHelper(
      name, type, {row, column, sum},
      [&](Emitter &inner, ValueRange arguments) {
        Value total = arguments[2];
        SmallVector<Value> left = unpack(inner, arguments[0], a, type),
                           right = unpack(inner, arguments[1], b, type);
        // A product of 16-bit floats is exact, so it need not be fused.
        StringRef step = getWidth(a.element) < 32 ? "fmuladd" : "fma";
        for (auto [x, y] : llvm::zip_equal(left, right))
          total = type.isInteger() ? inner.add(inner.mul(x, y), total)
                                   : inner.intrinsic(step, {x, y, total});
        return total;
      });
}

/// Adds this lane's elements of A * B to `sums`.
static void multiply(Call &call, const Factor &a, const Factor &b,
                     const Layout &layout, MutableArrayRef<Value> sums) {
  Emitter &emit = call.emit;
  Value column = emit.bitAnd(call.getWarp().lane(), layout.size - 1);
  SmallVector<Warp::Read> reads;
  // The reads of A and of B for each element of D and each part, in turn.
  SmallVector<std::pair<size_t, size_t>> pairs;
  DenseMap<Value, size_t> columns;
  auto addReads = [&](unsigned value, Value first) {
    size_t start = reads.size();
    for (int64_t part : llvm::seq(layout.parts))
      reads.push_back({value, emit.add(first, part * layout.size)});
    return start;
  };
  for (int64_t index : llvm::seq<int64_t>(sums.size())) {
    Value tile = layout.getTile(index);
    auto [known, isNew] = columns.try_emplace(tile);
    if (isNew)
      known->second = addReads(1, emit.add(column, tile));
    pairs.emplace_back(addReads(0, emit.add(layout.getRow(index), tile)),
                       known->second);
  }
  SmallVector<Value> parts = call.getWarp().exchange(
      {toWords(emit, a.value), toWords(emit, b.value)}, reads);
  for (auto [sum, pair] : llvm::zip_equal(sums, pairs))
    for (int64_t part : llvm::seq(layout.parts))
      sum = addProducts(emit, a, b, parts[pair.first + part],
                        parts[pair.second + part], sum);
}

/// The type that ends the name, as in `mfma.f32.32x32x8bf16.1k`. It is null for
/// the floats of 8 bits, whose format depends on the processor.
static Type getFactorType(Call &call) {
  Builder builder(call.op);
  StringRef name = call.name;
  name.consume_back(".1k");
  name.consume_back(".tied");
  std::pair<StringLiteral, Type> types[] = {
      {"bf16", builder.getBF16Type()}, {"f16", builder.getF16Type()},
      {"f32", builder.getF32Type()},   {"f64", builder.getF64Type()},
      {"i8", builder.getI8Type()},     {"iu8", builder.getI8Type()},
      {"iu4", builder.getI4Type()}};
  for (auto [suffix, type] : types)
    if (name.ends_with(suffix))
      return type;
  return nullptr;
}

/// The operands are A, B, C, and three ways to broadcast among tiles.
static Rewrite lowerMFMA(Call &call) {
  Emitter &emit = call.emit;
  Type element = getFactorType(call);
  if (!element || !isa<VectorType>(call.getType()))
    return call.refuse() << "has no SPIR-V form";
  if (call.warpSize != 64 || call.getImmediate(3) || call.getImmediate(4) ||
      call.getImmediate(5))
    return call.refuse() << "needs waves of 64 lanes, and zeros for `cbsz`, "
                            "`abid` and `blgp`";
  SmallVector<Value> sums = emit.members(call[2]);
  int64_t size = call.name.contains(".32x32")   ? 32
                 : call.name.contains(".16x16") ? 16
                                                : 4;
  int64_t groups = 64 / size, tiles = 64 * sums.size() / (size * size);
  Value lane = call.getWarp().lane();
  Value group = emit.lshr(lane, llvm::Log2_64(size));
  // Tiles of 4 by 4 lie side by side. The others take turns in each lane.
  SmallVector<Value> starts;
  for (int64_t tile : llvm::seq(size == 4 ? 1 : tiles))
    starts.push_back(size == 4 ? emit.bitAnd(lane, -4)
                               : emit.word(tile * size));
  int64_t perTile = sums.size() / starts.size();
  auto getTile = [&](int64_t index) { return starts[index / perTile]; };
  // A lane has runs of four rows, or of one row of doubles.
  int64_t run = element.isF64() ? 1 : 4;
  auto getRow = [&](int64_t index) {
    index %= perTile;
    return size == 4 ? emit.word(index)
                     : emit.add(emit.mul(group, run),
                                index / run * run * groups + index % run);
  };
  multiply(call, {call[0], element}, {call[1], element},
           {size, groups / tiles, getRow, getTile}, sums);
  return emit.compose(call.getType(), sums);
}

/// The operands are A, B and C. Integers have a sign before each factor and a
/// flag to saturate, and 16-bit results a flag for the upper half of each word.
static Rewrite lowerWMMA(Call &call) {
  constexpr int64_t kSize = 16;
  Emitter &emit = call.emit;
  Type element = getFactorType(call);
  if (!element)
    return call.refuse() << "has no SPIR-V form";
  Factor a = {call[0], element}, b = {call[1], element};
  Value addend = call[2];
  if (element.isInteger()) {
    a = {call[1], element, call.getImmediate(0) != 0};
    b = {call[3], element, call.getImmediate(2) != 0};
    addend = call[4];
  }
  // On RDNA 3 each lane has a whole row of A, and on RDNA 4 a half.
  int64_t rowBits = kSize * getWidth(element),
          bits = getBits(a.value.getType());
  int64_t parts = bits == rowBits ? 1 : 2, groups = call.warpSize / kSize;
  int64_t count = kSize / groups;
  bool isNarrow = !call.has("f32") && !call.has("i32");
  int64_t stride = isNarrow && parts == 1 ? 2 : 1;
  if (bits * parts != rowBits || (parts == 2 && call.warpSize != 32) ||
      getLaneCount(addend.getType()) != count * stride ||
      getWidth(addend) != (isNarrow ? 16 : 32) ||
      (!isNarrow &&
       getElementTypeOrSelf(addend).isInteger() != element.isInteger()))
    return call.refuse() << "is not supported with these types in waves of "
                         << call.warpSize << " lanes";

  SmallVector<Value> results = emit.members(addend), sums;
  int64_t first = stride == 2 ? call.getImmediate(3) : 0;
  for (int64_t index : llvm::seq(count)) {
    Value own = results[first + index * stride];
    sums.push_back(element.isInteger() ? emit.word(0)
                   : isNarrow
                       ? emit.create<LLVM::FPExtOp>(emit.getF32Type(),
                                                    emit.bitcast(own, element))
                       : own);
  }
  Value group = emit.lshr(call.getWarp().lane(), llvm::Log2_64(kSize));
  Value zero = emit.word(0);
  auto getTile = [&](int64_t) { return zero; };
  auto getRow = [&](int64_t index) {
    return parts == 1 ? emit.add(group, index * groups)
                      : emit.add(emit.mul(group, count), index);
  };
  multiply(call, a, b, {kSize, parts, getRow, getTile}, sums);

  for (auto [index, sum] : llvm::enumerate(sums)) {
    Value &result = results[first + index * stride];
    if (element.isInteger())
      result = call.getImmediate(5) ? emit.intrinsic("sadd.sat", {sum, result})
                                    : emit.add(sum, result);
    else if (isNarrow)
      result = emit.bitcast(emit.create<LLVM::FPTruncOp>(element, sum),
                            result.getType());
    else
      result = sum;
  }
  return emit.compose(call.getType(), results);
}

static constexpr Rule kRules[] = {
    {"mfma.f32.*", lowerMFMA},          {"mfma.f64.*", lowerMFMA},
    {"mfma.i32.*", lowerMFMA},          {"wmma.f32.16x16x16.*", lowerWMMA},
    {"wmma.f16.16x16x16.*", lowerWMMA}, {"wmma.bf16.16x16x16.*", lowerWMMA},
    {"wmma.i32.16x16x16.*", lowerWMMA},
};

ArrayRef<Rule> amdgpu::getMatrixRules() { return kRules; }
