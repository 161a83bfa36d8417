//===- VectorIntrinsics.cpp - Reductions, permutations and matrices -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

#include "llvm/ADT/StringSwitch.h"

namespace mlir::spv::legalize {

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

Value reduceStep(Emitter &emit, const Intrinsic &call, Value lhs, Value rhs) {
  StringRef kind = call.name.rsplit('.').second;
  std::string name = llvm::StringSwitch<std::string>(kind)
                         .Case("fmin", "intr.minnum")
                         .Case("fmax", "intr.maxnum")
                         .Case("fminimum", "intr.minimum")
                         .Case("fmaximum", "intr.maximum")
                         .EndsWith("min", ("intr." + kind).str())
                         .EndsWith("max", ("intr." + kind).str())
                         .Default(kind.str());
  return emit.createNamed(name, lhs.getType(), {lhs, rhs});
}

/// Goes from the first lane to the last, as `fadd` and `fmul` must.
static Rewrite expandReduction(Emitter &emit, const Intrinsic &call) {
  Value result = call.getOperands().size() == 2 ? call[0] : Value();
  for (Value lane : emit.members(call.getOperands().back()))
    result = result ? reduceStep(emit, call, result, lane) : lane;
  return result;
}

static Rewrite expandPartialReduction(Emitter &emit, const Intrinsic &call) {
  SmallVector<Value> sums = emit.members(call[0]);
  for (auto [index, lane] : llvm::enumerate(emit.members(call[1]))) {
    Value &sum = sums[index % sums.size()];
    sum = reduceStep(emit, call, sum, lane);
  }
  return emit.compose(call.getType(), sums);
}

static Rewrite expandCountTrailingLanes(Emitter &emit, const Intrinsic &call) {
  SmallVector<Value> lanes = emit.members(call[0]);
  auto index = static_cast<int64_t>(lanes.size());
  Value count = emit.constant(call.getType(), index);
  for (Value lane : llvm::reverse(lanes))
    count = emit.select(emit.ne(lane, 0), --index, count);
  return count;
}

static Rewrite expandLastActive(Emitter &emit, const Intrinsic &call) {
  Value result = call[2];
  SmallVector<Value> lanes = emit.members(call[0]);
  for (auto [lane, active] : llvm::zip_equal(lanes, emit.members(call[1])))
    result = emit.select(active, lane, result);
  return result;
}

static Rewrite expandMatch(Emitter &emit, const Intrinsic &call) {
  constexpr uint64_t kMaxComparisons = 65536;
  if (getMemberCount(call.getType()) * getMemberCount(call[1].getType()) >
      kMaxComparisons)
    return call.refuse() << "compares more than " << kMaxComparisons
                         << " pairs of elements; use a loop";
  Value found = emit.zero(call.getType());
  for (Value needle : emit.members(call[1]))
    found = emit.bitOr(found,
                       emit.eq(call[0], emit.splat(call[0].getType(), needle)));
  return emit.bitAnd(found, call[2]);
}

//===----------------------------------------------------------------------===//
// Permutations
//===----------------------------------------------------------------------===//

/// A vector of `type` whose lane `i` is `lanes[source(i)]`.
static Value permute(Emitter &emit, Type type, ArrayRef<Value> lanes,
                     function_ref<uint64_t(uint64_t)> source) {
  SmallVector<Value> result;
  for (uint64_t lane = 0; lane < getMemberCount(type); ++lane) {
    uint64_t index = source(lane);
    result.push_back(index < lanes.size()
                         ? lanes[index]
                         : emit.poison(getElementTypeOrSelf(type)));
  }
  return emit.compose(type, result);
}

static SmallVector<Value> concatenate(Emitter &emit, ValueRange vectors) {
  SmallVector<Value> lanes;
  for (Value vector : vectors)
    lanes.append(emit.members(vector));
  return lanes;
}

static Rewrite expandStepVector(Emitter &emit, const Intrinsic &call) {
  SmallVector<Value> lanes;
  for (uint64_t lane = 0; lane < getMemberCount(call.getType()); ++lane)
    lanes.push_back(emit.constant(getElementTypeOrSelf(call.getType()),
                                  static_cast<int64_t>(lane)));
  return emit.compose(call.getType(), lanes);
}

static Rewrite expandReverse(Emitter &emit, const Intrinsic &call) {
  return emit.compose(call.getType(),
                      llvm::to_vector(llvm::reverse(emit.members(call[0]))));
}

static Rewrite expandExtract(Emitter &emit, const Intrinsic &call) {
  uint64_t start = call.getImmediate(1, "pos");
  return permute(emit, call.getType(), emit.members(call[0]),
                 [&](uint64_t lane) { return start + lane; });
}

static Rewrite expandInsert(Emitter &emit, const Intrinsic &call) {
  uint64_t start = call.getImmediate(2, "pos");
  uint64_t length = getMemberCount(call.getType());
  uint64_t inserted = getMemberCount(call[1].getType());
  return permute(emit, call.getType(), concatenate(emit, {call[0], call[1]}),
                 [&](uint64_t lane) {
                   return lane - start < inserted ? length + lane - start
                                                  : lane;
                 });
}

static Rewrite expandSplice(Emitter &emit, const Intrinsic &call) {
  uint64_t start = call.getImmediate(2);
  if (call.name.ends_with("right"))
    start = getMemberCount(call.getType()) - start;
  return permute(emit, call.getType(), concatenate(emit, {call[0], call[1]}),
                 [&](uint64_t lane) { return start + lane; });
}

/// Reads `lanes` as a column-major matrix with so many rows, row by row.
static Value transpose(Emitter &emit, Type type, ArrayRef<Value> lanes,
                       uint64_t rows) {
  uint64_t columns = lanes.size() / rows;
  return permute(emit, type, lanes, [&](uint64_t lane) {
    return lane % columns * rows + lane / columns;
  });
}

static Rewrite expandInterleave(Emitter &emit, const Intrinsic &call) {
  return transpose(emit, call.getType(), concatenate(emit, call.getOperands()),
                   getMemberCount(call[0].getType()));
}

static Rewrite expandDeinterleave(Emitter &emit, const Intrinsic &call) {
  SmallVector<Value> lanes = emit.members(call[0]), parts;
  uint64_t count = getMemberCount(call.getType());
  for (uint64_t part = 0; part < count; ++part)
    parts.push_back(
        permute(emit, getMemberType(call.getType(), part), lanes,
                [&](uint64_t lane) { return lane * count + part; }));
  return emit.compose(call.getType(), parts);
}

/// Goes through a private array. Inserting each lane at a run-time position
/// instead would take a select for every pair of lanes.
static Rewrite expandCompress(Emitter &emit, const Intrinsic &call) {
  SmallVector<Value> lanes = emit.members(call[0]);
  Type element = getElementTypeOrSelf(call.getType());
  Value array = emit.allocate(LLVM::LLVMArrayType::get(element, lanes.size()));
  // A lane that is off is overwritten by the next, or lies beyond the count.
  Value count = emit.zero(emit.getI32Type());
  for (auto [lane, active] : llvm::zip_equal(lanes, emit.members(call[1]))) {
    emit.create<LLVM::StoreOp>(lane,
                               emit.elementAddress(array, element, count));
    count = emit.add(count, emit.resize(active, 32));
  }
  lanes = emit.members(call[2]);
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    Value position = emit.constant(count.getType(), int64_t(index));
    Value packed = emit.create<LLVM::LoadOp>(
        element, emit.elementAddress(array, element, position));
    lane = emit.select(emit.ult(position, count), packed, lane);
  }
  return emit.compose(call.getType(), lanes);
}

//===----------------------------------------------------------------------===//
// Matrices, which are column-major
//===----------------------------------------------------------------------===//

static Rewrite refuseShape(const Intrinsic &call) {
  return call.refuse() << "has a shape that does not match its vectors";
}

static Rewrite expandMatrixTranspose(Emitter &emit, const Intrinsic &call) {
  uint64_t rows = call.getImmediate(1, "rows");
  if (rows * call.getImmediate(2, "columns") != getMemberCount(call.getType()))
    return refuseShape(call);
  return transpose(emit, call.getType(), emit.members(call[0]), rows);
}

static Rewrite expandMatrixMultiply(Emitter &emit, const Intrinsic &call) {
  uint64_t rows = call.getImmediate(2, "lhs_rows");
  uint64_t inner = call.getImmediate(3, "lhs_columns");
  uint64_t columns = call.getImmediate(4, "rhs_columns");
  SmallVector<Value> lhs = emit.members(call[0]), rhs = emit.members(call[1]);
  if (lhs.size() != rows * inner || rhs.size() != inner * columns ||
      getMemberCount(call.getType()) != rows * columns)
    return refuseShape(call);

  Type type = getElementTypeOrSelf(call.getType());
  StringRef prefix = isa<FloatType>(type) ? "f" : "";
  SmallVector<Value> sums(rows * columns);
  for (auto [lane, sum] : llvm::enumerate(sums)) {
    for (uint64_t step = 0; step < inner; ++step) {
      Value product = emit.createNamed(
          prefix + "mul", type,
          {lhs[step * rows + lane % rows], rhs[lane / rows * inner + step]});
      sum = sum ? emit.createNamed(prefix + "add", type, {sum, product})
                : product;
    }
  }
  return emit.compose(call.getType(), sums);
}

static Rewrite expandMatrixAccess(Emitter &emit, const Intrinsic &call) {
  bool stores = call.name.ends_with("store");
  Type type = stores ? call[0].getType() : call.getType();
  Type element = getElementTypeOrSelf(type);
  Value base = call[stores], stride = call[stores + 1];
  bool isVolatile = call.getImmediate(stores + 2, "isVolatile") != 0;
  uint64_t rows = call.getImmediate(stores + 3, "rows");
  if (rows * call.getImmediate(stores + 4, "columns") != getMemberCount(type))
    return refuseShape(call);

  unsigned alignment = std::min(
      call.getAlignment(stores),
      element.isIntOrFloat() ? llvm::bit_floor(getWidth(element) / 8) : 0U);
  SmallVector<Value> lanes = emit.members(stores ? call[0] : emit.poison(type));
  for (auto [lane, value] : llvm::enumerate(lanes)) {
    Value index = emit.add(emit.mul(stride, static_cast<int64_t>(lane / rows)),
                           static_cast<int64_t>(lane % rows));
    Value address = emit.elementAddress(base, element, index);
    if (stores)
      emit.create<LLVM::StoreOp>(value, address, alignment, isVolatile);
    else
      value =
          emit.create<LLVM::LoadOp>(element, address, alignment, isVolatile);
  }
  return stores ? Rewrite::erase() : emit.compose(type, lanes);
}

ArrayRef<Expansion> getVectorExpansions() {
  static constexpr Expansion kTable[] = {
      {"vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or "
       "vector.reduce.xor vector.reduce.smin vector.reduce.smax "
       "vector.reduce.umin vector.reduce.umax vector.reduce.fadd "
       "vector.reduce.fmul vector.reduce.fmin vector.reduce.fmax "
       "vector.reduce.fminimum vector.reduce.fmaximum",
       expandReduction},
      {"vector.partial.reduce.add vector.partial.reduce.fadd",
       expandPartialReduction},
      {"experimental.cttz.elts", expandCountTrailingLanes},
      {"experimental.vector.extract.last.active", expandLastActive},
      {"experimental.vector.match", expandMatch},
      {"experimental.vector.compress", expandCompress},
      {"stepvector", expandStepVector},
      {"vector.reverse", expandReverse},
      {"vector.extract", expandExtract},
      {"vector.insert", expandInsert},
      {"vector.splice.left vector.splice.right", expandSplice},
      {"vector.interleave2 vector.interleave3 vector.interleave4 "
       "vector.interleave5 vector.interleave6 vector.interleave7 "
       "vector.interleave8",
       expandInterleave},
      {"vector.deinterleave2 vector.deinterleave3 vector.deinterleave4 "
       "vector.deinterleave5 vector.deinterleave6 vector.deinterleave7 "
       "vector.deinterleave8",
       expandDeinterleave},
      {"matrix.transpose", expandMatrixTranspose},
      {"matrix.multiply", expandMatrixMultiply},
      {"matrix.column.major.load matrix.column.major.store",
       expandMatrixAccess},
  };
  return kTable;
}

} // namespace mlir::spv::legalize
