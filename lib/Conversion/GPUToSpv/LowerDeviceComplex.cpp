//===- LowerDeviceComplex.cpp - Restates complex math on its parts --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICECOMPLEXPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

/// The real part has the low bits.
static Value lowerBitcast(complex::BitcastOp op) {
  DeviceBuilder b(op);
  Value from = op.getOperand();
  if (from.getType() == op.getType())
    return from;
  if (auto type = dyn_cast<ComplexType>(op.getType())) {
    Type part = type.getElementType();
    unsigned width = part.getIntOrFloatBitWidth();
    Value bits = b.toBits(from);
    auto cut = [&](Value word) {
      return b.bitcast(b.convert(word, b.getIntegerType(width)), part);
    };
    Value real = cut(bits);
    return b.make<complex::CreateOp>(
        type, real, cut(b.lshr(bits, b.constantLike(bits, width))));
  }
  unsigned width = op.getType().getIntOrFloatBitWidth();
  auto widen = [&](Value part) {
    return b.convert(b.toBits(part), b.getIntegerType(width));
  };
  Value low = widen(b.make<complex::ReOp>(from));
  Value high = widen(b.make<complex::ImOp>(from));
  return b.bitcast(b.bitOr(low, b.shl(high, b.constantLike(low, width / 2))),
                   op.getType());
}

/// Upstream takes the hyperbolic sine as a difference of exponentials, which
/// loses every digit of a small imaginary part.
static Value lowerSineOrCosine(Operation *op) {
  DeviceBuilder b(op);
  Value z = op->getOperand(0);
  Value x = b.make<complex::ReOp>(z), y = b.make<complex::ImOp>(z);
  Value sine = b.make<math::SinOp>(x), cosine = b.make<math::CosOp>(x);
  Value zero = arith::ConstantOp::create(b, b.getZeroAttr(x.getType()));
  // Zero times a hyperbolic function is zero, even if that has overflowed.
  auto scale = [&](Value factor, Value hyperbolic) {
    Value isZero =
        b.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, factor, zero);
    return b.make<arith::MulFOp>(
        factor, b.select(isZero, b.make<math::CopySignOp>(zero, hyperbolic),
                         hyperbolic));
  };
  bool isSine = isa<complex::SinOp>(op);
  Value real = scale(isSine ? sine : cosine, b.make<math::CoshOp>(y));
  Value imaginary = scale(isSine ? cosine : b.make<arith::NegFOp>(sine),
                          b.make<math::SinhOp>(y));
  return b.make<complex::CreateOp>(z.getType(), real, imaginary);
}

static Value constantLike(DeviceBuilder &b, Value other, double number) {
  return arith::ConstantOp::create(b, b.getFloatAttr(other.getType(), number));
}

static Value getLargestMagnitude(DeviceBuilder &b, ArrayRef<Value> parts) {
  Value largest = b.make<math::AbsFOp>(parts.front());
  for (Value part : parts.drop_front())
    largest = b.make<arith::MaximumFOp>(largest, b.make<math::AbsFOp>(part));
  return largest;
}

/// The logarithm of the magnitude, which itself may overflow.
static Value getLogMagnitude(DeviceBuilder &b, Value x, Value y) {
  Value large = getLargestMagnitude(b, {x, y});
  Value small = b.make<arith::MinimumFOp>(b.make<math::AbsFOp>(x),
                                          b.make<math::AbsFOp>(y));
  // Two zeros or two infinities have no quotient.
  Value ratio =
      b.select(b.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, small, large),
               constantLike(b, x, 1), b.make<arith::DivFOp>(small, large));
  Value rest = b.make<math::Log1pOp>(b.make<arith::MulFOp>(ratio, ratio));
  Value logarithm = b.make<math::LogOp>(large);
  return b.make<arith::AddFOp>(
      logarithm, b.make<arith::MulFOp>(rest, constantLike(b, x, 0.5)));
}

/// Upstream's `log` overflows, and its `log1p` loses all near -1.
static Value lowerLogarithm(Operation *op) {
  DeviceBuilder b(op);
  Value z = op->getOperand(0);
  Value x = b.make<complex::ReOp>(z), y = b.make<complex::ImOp>(z);
  bool addsOne = isa<complex::Log1pOp>(op);
  Value shifted = addsOne ? b.make<arith::AddFOp>(x, constantLike(b, x, 1)) : x;
  Value real = getLogMagnitude(b, shifted, y);
  if (addsOne) {
    // Near 0 the sum has lost digits of x, but |1 + z|^2 - 1 has them.
    Value half = constantLike(b, x, 0.5);
    Value excess = b.make<arith::MulFOp>(
        x, b.make<arith::AddFOp>(x, constantLike(b, x, 2)));
    excess = b.make<arith::AddFOp>(excess, b.make<arith::MulFOp>(y, y));
    Value isSmall = b.make<arith::CmpFOp>(arith::CmpFPredicate::OLT,
                                          getLargestMagnitude(b, {x, y}), half);
    real = b.select(isSmall,
                    b.make<arith::MulFOp>(b.make<math::Log1pOp>(excess), half),
                    real);
  }
  return b.make<complex::CreateOp>(z.getType(), real,
                                   b.make<math::Atan2Op>(y, shifted));
}

/// Brings the operands near 1, for an op that depends only on their
/// proportions. Upstream's formulas would overflow on large ones.
static void normalizeOperands(Operation *op) {
  DeviceBuilder b(op);
  SmallVector<Value> parts;
  for (Value z : op->getOperands())
    parts.append({b.make<complex::ReOp>(z), b.make<complex::ImOp>(z)});
  Value largest = getLargestMagnitude(b, parts);
  Value zero = constantLike(b, largest, 0);
  Value isUsable = b.make<math::IsFiniteOp>(largest);
  isUsable = b.bitAnd(isUsable, b.make<arith::CmpFOp>(arith::CmpFPredicate::OGT,
                                                      largest, zero));
  Value scale = b.select(isUsable, largest, constantLike(b, largest, 1));
  for (Value &part : parts)
    part = b.make<arith::DivFOp>(part, scale);
  for (auto [index, z] : llvm::enumerate(op->getOpOperands()))
    z.set(b.make<complex::CreateOp>(z.get().getType(), parts[2 * index],
                                    parts[2 * index + 1]));
}

namespace {
struct LowerDeviceComplexPass
    : Stage<spv::impl::LowerDeviceComplexPassBase<LowerDeviceComplexPass>> {
  LogicalResult run(ModuleOp module) override {
    for (Operation *op : collect<complex::BitcastOp>(module))
      replaceOp(op, lowerBitcast(cast<complex::BitcastOp>(op)));
    for (Operation *op : collect<complex::CosOp, complex::SinOp>(module))
      replaceOp(op, lowerSineOrCosine(op));
    for (Operation *op : collect<complex::LogOp, complex::Log1pOp>(module))
      replaceOp(op, lowerLogarithm(op));
    llvm::for_each(collect<complex::Atan2Op, complex::SignOp>(module),
                   normalizeOperands);
    RewritePatternSet patterns(&getContext());
    populateComplexToStandardConversionPatterns(patterns);
    ConversionTarget target(getContext());
    target.addLegalDialect<arith::ArithDialect, math::MathDialect>();
    target.addLegalOp<complex::CreateOp, complex::ImOp, complex::ReOp>();
    return convertWithoutFolding(module, target, std::move(patterns));
  }
};
} // namespace
