//===- LowerDeviceAffine.cpp - Lowers affine ops to arith and scf ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's pass runs every folder on its way, gets `ceildiv` of the lowest
// integer wrong, and has no lowering for a reduction that assigns.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICEAFFINEPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::affine;
using namespace mlir::spv::device;
using Predicate = DeviceBuilder::Predicate;

/// The exponent of a constant that is a power of two at both widths of index.
static std::optional<unsigned> getExponent(Value divisor) {
  std::optional<int64_t> number = getConstantIntValue(divisor);
  if (!number || !llvm::isUInt<31>(*number) || !llvm::isPowerOf2_64(*number))
    return std::nullopt;
  return llvm::Log2_64(*number);
}

/// Rounds down. The divisors of affine ops are positive.
static Value divide(DeviceBuilder &b, Value value, Value divisor) {
  if (std::optional<unsigned> exponent = getExponent(divisor))
    return b.make<arith::ShRSIOp>(value, b.index(*exponent));
  return b.make<arith::FloorDivSIOp>(value, divisor);
}

/// The remainder of `divide`, which is never negative.
static Value modulo(DeviceBuilder &b, Value value, Value divisor) {
  if (getExponent(divisor))
    return b.bitAnd(value, b.sub(divisor, b.index(1)));
  Value rest = b.make<arith::RemSIOp>(value, divisor);
  return b.select(b.compare(Predicate::slt, rest, b.index(0)),
                  b.add(rest, divisor), rest);
}

static Value evaluate(DeviceBuilder &b, AffineExpr expression,
                      ValueRange dimensions, ValueRange symbols) {
  if (auto number = dyn_cast<AffineConstantExpr>(expression))
    return b.index(number.getValue());
  if (auto dimension = dyn_cast<AffineDimExpr>(expression))
    return dimensions[dimension.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Value lhs = evaluate(b, binary.getLHS(), dimensions, symbols);
  Value rhs = evaluate(b, binary.getRHS(), dimensions, symbols);
  switch (binary.getKind()) {
  case AffineExprKind::Add:
    return b.add(lhs, rhs);
  case AffineExprKind::Mul:
    return b.mul(lhs, rhs);
  case AffineExprKind::Mod:
    return modulo(b, lhs, rhs);
  case AffineExprKind::FloorDiv:
    return divide(b, lhs, rhs);
  default:
    return b.make<arith::CeilDivSIOp>(lhs, rhs);
  }
}

static SmallVector<Value> evaluate(DeviceBuilder &b, AffineMap map,
                                   ValueRange operands) {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    return evaluate(b, result, operands.take_front(map.getNumDims()),
                    operands.drop_front(map.getNumDims()));
  });
}

/// The least or the greatest result of a map, as `Pick` says.
template <typename Pick>
static Value pickResult(DeviceBuilder &b, AffineMap map, ValueRange operands) {
  Value picked;
  for (Value result : evaluate(b, map, operands))
    picked = picked ? b.make<Pick>(picked, result) : result;
  return picked;
}

/// Moves the body of an affine op into the region of an scf op.
static void moveBody(Region &from, Region &to) {
  to.takeBody(from);
  if (to.empty())
    return;
  Operation *yield = to.front().getTerminator();
  DeviceBuilder builder(yield);
  scf::YieldOp::create(builder, yield->getOperands());
  yield->erase();
}

static void lower(DeviceBuilder &b, AffineForOp op) {
  Value begin = pickResult<arith::MaxSIOp>(b, op.getLowerBoundMap(),
                                           op.getLowerBoundOperands());
  Value end = pickResult<arith::MinSIOp>(b, op.getUpperBoundMap(),
                                         op.getUpperBoundOperands());
  auto loop = scf::ForOp::create(b, begin, end, b.index(op.getStepAsInt()),
                                 op.getInits());
  moveBody(op.getRegion(), loop.getRegion());
  replaceOp(op, loop.getResults());
}

static void lower(DeviceBuilder &b, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  SmallVector<Value> constraints =
      evaluate(b,
               AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                              set.getConstraints(), b.getContext()),
               op.getOperands());
  Value holds = b.boolean(true);
  for (auto [value, isEquality] : llvm::zip(constraints, set.getEqFlags()))
    holds = b.bitAnd(b.compare(isEquality ? Predicate::eq : Predicate::sge,
                               value, b.index(0)),
                     holds);
  auto branch = scf::IfOp::create(b, op.getResultTypes(), holds,
                                  /*addThenBlock=*/false,
                                  /*addElseBlock=*/false);
  moveBody(op.getThenRegion(), branch.getThenRegion());
  moveBody(op.getElseRegion(), branch.getElseRegion());
  replaceOp(op, branch.getResults());
}

/// Builds the loop for the next axis, or else the body. Gives the reductions'
/// values after it.
static SmallVector<Value> nestLoops(DeviceBuilder &b, AffineParallelOp op,
                                    unsigned axis,
                                    ArrayRef<arith::AtomicRMWKind> kinds,
                                    ValueRange partial) {
  if (axis == op.getNumDims()) {
    Block::OpListType &body = op.getBody()->getOperations();
    b.getBlock()->getOperations().splice(b.getInsertionPoint(), body,
                                         body.begin(), std::prev(body.end()));
    SmallVector<Value> next;
    for (auto [kind, sum, term] :
         llvm::zip_equal(kinds, partial, body.back().getOperands()))
      next.push_back(b.combine(kind, sum, term));
    return next;
  }
  Value begin = pickResult<arith::MaxSIOp>(b, op.getLowerBoundMap(axis),
                                           op.getLowerBoundsOperands());
  Value end = pickResult<arith::MinSIOp>(b, op.getUpperBoundMap(axis),
                                         op.getUpperBoundsOperands());
  return scf::ForOp::create(
             b, begin, end, b.index(op.getSteps()[axis]), partial,
             [&](OpBuilder &, Location, Value counter, ValueRange carried) {
               op.getIVs()[axis].replaceAllUsesWith(counter);
               scf::YieldOp::create(b,
                                    nestLoops(b, op, axis + 1, kinds, carried));
             })
      .getResults();
}

static void lower(DeviceBuilder &b, AffineParallelOp op) {
  SmallVector<arith::AtomicRMWKind> kinds;
  SmallVector<Value> identities;
  for (auto [kind, type] :
       llvm::zip_equal(op.getReductions(), op.getResultTypes())) {
    kinds.push_back(cast<arith::AtomicRMWKindAttr>(kind).getValue());
    identities.push_back(b.identity(kinds.back(), type));
  }
  replaceOp(op, nestLoops(b, op, 0, kinds, identities));
}

/// The basis without the outer bound, which only promises something.
template <typename Op>
static SmallVector<Value> getInnerBasis(DeviceBuilder &b, Op op) {
  return llvm::map_to_vector(op.getEffectiveBasis(), [&](OpFoldResult size) {
    return b.materialize(size);
  });
}

static void lower(DeviceBuilder &b, AffineDelinearizeIndexOp op) {
  SmallVector<Value> basis = getInnerBasis(b, op);
  SmallVector<Value> digits(op.getNumResults());
  Value rest = op.getLinearIndex();
  for (size_t axis = basis.size(); axis > 0; --axis) {
    digits[axis] = modulo(b, rest, basis[axis - 1]);
    rest = divide(b, rest, basis[axis - 1]);
  }
  if (!digits.empty())
    digits[0] = rest;
  replaceOp(op, digits);
}

static void lower(DeviceBuilder &b, AffineLinearizeIndexOp op) {
  ValueRange digits = op.getMultiIndex();
  if (digits.empty())
    return replaceOp(op, b.index(0));
  Value sum = digits.front();
  for (auto [digit, size] :
       llvm::zip_equal(digits.drop_front(), getInnerBasis(b, op)))
    sum = b.add(b.mul(sum, size), digit);
  replaceOp(op, sum);
}

static void lowerOp(Operation *op) {
  DeviceBuilder b(op);
  auto getIndices = [&](auto access) {
    return evaluate(b, access.getAffineMap(), access.getMapOperands());
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case<AffineDelinearizeIndexOp, AffineForOp, AffineIfOp,
            AffineLinearizeIndexOp, AffineParallelOp>(
          [&](auto typed) { lower(b, typed); })
      .Case([&](AffineApplyOp apply) { replaceOp(op, getIndices(apply)); })
      .Case([&](AffineMinOp least) {
        replaceOp(op, pickResult<arith::MinSIOp>(b, least.getMap(),
                                                 least.getOperands()));
      })
      .Case([&](AffineMaxOp greatest) {
        replaceOp(op, pickResult<arith::MaxSIOp>(b, greatest.getMap(),
                                                 greatest.getOperands()));
      })
      .Case([&](AffineLoadOp load) {
        replaceOp(op,
                  b.make<memref::LoadOp>(load.getMemRef(), getIndices(load)));
      })
      .Case([&](AffineVectorLoadOp load) {
        replaceOp(op,
                  b.make<vector::LoadOp>(load.getVectorType(), load.getMemRef(),
                                         getIndices(load)));
      })
      .Case([&](AffineStoreOp store) {
        memref::StoreOp::create(b, store.getValueToStore(), store.getMemRef(),
                                getIndices(store));
        op->erase();
      })
      .Case([&](AffineVectorStoreOp store) {
        vector::StoreOp::create(b, store.getValueToStore(), store.getMemRef(),
                                getIndices(store));
        op->erase();
      })
      .Case([&](AffinePrefetchOp) { op->erase(); });
}

namespace {
struct LowerDeviceAffinePass
    : Stage<spv::impl::LowerDeviceAffinePassBase<LowerDeviceAffinePass>> {
  LogicalResult run(ModuleOp module) override {
    SmallVector<Operation *> ops = orderByDominance(module);
    llvm::erase_if(ops, [](Operation *op) {
      return !isa<AffineDialect>(op->getDialect()) || isa<AffineYieldOp>(op);
    });
    llvm::for_each(ops, lowerOp);
    return success();
  }
};
} // namespace
