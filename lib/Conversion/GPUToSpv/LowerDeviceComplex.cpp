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

namespace {
struct LowerDeviceComplexPass
    : Stage<spv::impl::LowerDeviceComplexPassBase<LowerDeviceComplexPass>> {
  LogicalResult run(ModuleOp module) override {
    for (Operation *op : collect<complex::BitcastOp>(module))
      replaceOp(op, lowerBitcast(cast<complex::BitcastOp>(op)));
    for (Operation *op : collect<complex::CosOp, complex::SinOp>(module))
      replaceOp(op, lowerSineOrCosine(op));
    RewritePatternSet patterns(&getContext());
    populateComplexToStandardConversionPatterns(patterns);
    ConversionTarget target(getContext());
    target.addLegalDialect<arith::ArithDialect, math::MathDialect>();
    target.addLegalOp<complex::CreateOp, complex::ImOp, complex::ReOp>();
    return convertWithoutFolding(module, target, std::move(patterns));
  }
};
} // namespace
