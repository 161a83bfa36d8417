//===- LowerDeviceMath.cpp - Math that LLVM has no intrinsic for ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "DeviceForms.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/Conversion/ArithCommon/AttrToLLVMConverter.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICEMATHPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

/// Upstream would restate some of these in formulas that lose precision.
static constexpr std::pair<StringLiteral, Inst> kOpenCLFunctions[] = {
    {"math.acosh", Inst::CL_acosh}, {"math.asinh", Inst::CL_asinh},
    {"math.atanh", Inst::CL_atanh}, {"math.cbrt", Inst::CL_cbrt},
    {"math.erf", Inst::CL_erf},     {"math.erfc", Inst::CL_erfc},
    {"math.expm1", Inst::CL_expm1}, {"math.log1p", Inst::CL_log1p},
    {"math.rsqrt", Inst::CL_rsqrt}};

static constexpr std::pair<StringLiteral, llvm::FPClassTest> kClassTests[] = {
    {"isfinite", llvm::fcFinite},
    {"isinf", llvm::fcInf},
    {"isnan", llvm::fcNan},
    {"isnormal", llvm::fcNormal}};

static Value callOpenCL(DeviceBuilder &builder, Operation *op, Inst inst,
                        ValueRange operands) {
  return builder.mapLanes(operands, [&](ValueRange lane) {
    SmallVector<Value> scalars(lane);
    Type type = lane[0].getType();
    if (type.getIntOrFloatBitWidth() < 32)
      scalars[0] = builder.convert(lane[0], builder.getF32Type());
    spvk::InstOp call = builder.call(inst, scalars[0].getType(), scalars);
    if (auto flags =
            cast<arith::ArithFastMathInterface>(op).getFastMathFlagsAttr())
      call.setFastmathFlagsAttr(arith::convertArithFastMathAttrToLLVM(flags));
    return builder.convert(call->getResult(0), type);
  });
}

/// Squares and multiplies. A negative power is 0, except of 1 and -1.
static Value raiseInteger(DeviceBuilder &b, Value base, Value power) {
  Value zero = b.constantLike(base, 0), one = b.constantLike(base, 1);
  Value isNegative = b.compare(DeviceBuilder::Predicate::slt, power, zero);
  Value result =
      b.repeat({one, base, power}, [&](MutableArrayRef<Value> state) {
        Value isEven = b.eq(b.bitAnd(state[2], one), zero);
        state[0] = b.select(isEven, state[0], b.mul(state[0], state[1]));
        state[1] = b.mul(state[1], state[1]);
        state[2] = b.lshr(state[2], one);
        return b.ult(zero, state[2]);
      })[0];
  Value isUnit = b.bitOr(b.eq(base, one), b.eq(base, b.constantLike(base, -1)));
  return b.select(isNegative, b.select(isUnit, result, zero), result);
}

/// Clamps an exponent to 32 bits, and keeps its parity. Nothing else about a
/// larger one changes the power of an f32.
static Value narrowExponent(DeviceBuilder &b, Value power) {
  if (getElementTypeOrSelf(power).getIntOrFloatBitWidth() > 32) {
    Value clamped = b.make<arith::MaxSIOp>(
        b.make<arith::MinSIOp>(power, b.constantLike(power, INT32_MAX - 1)),
        b.constantLike(power, INT32_MIN));
    power = b.bitOr(clamped, b.bitAnd(power, b.constantLike(power, 1)));
  }
  return b.convert(power, b.getI32Type(), /*isSigned=*/true);
}

/// Null for an op that upstream converts.
static Value lower(Operation *op) {
  DeviceBuilder builder(op);
  for (auto [name, inst] : kOpenCLFunctions)
    if (op->getName().getStringRef() == name)
      return callOpenCL(builder, op, inst, op->getOperands());
  if (auto clamp = dyn_cast<math::ClampFOp>(op))
    return builder.make<arith::MaximumFOp>(
        builder.make<arith::MinimumFOp>(clamp.getValue(), clamp.getMax()),
        clamp.getMin());
  for (auto [name, classes] : kClassTests)
    if (op->getName().stripDialect() == name &&
        !isSmallFloat(op->getOperandTypes()[0]))
      return builder.mapLanes(op->getOperands(),
                              [&, mask = classes](ValueRange lane) {
                                return builder.make<LLVM::IsFPClass>(
                                    builder.getI1Type(), lane[0], mask);
                              });
  if (isa<math::IPowIOp>(op))
    return builder.mapLanes(op->getOperands(), [&](ValueRange lane) {
      return raiseInteger(builder, lane[0], lane[1]);
    });
  auto power = dyn_cast<math::FPowIOp>(op);
  if (!power)
    return nullptr;
  if (getElementTypeOrSelf(power.getLhs()).isF64() &&
      getElementTypeOrSelf(power.getRhs()).getIntOrFloatBitWidth() > 32)
    return builder.make<math::PowFOp>(
        power.getLhs(),
        builder.make<arith::SIToFPOp>(power.getType(), power.getRhs()));
  return callOpenCL(builder, op, Inst::CL_pown,
                    {power.getLhs(), narrowExponent(builder, power.getRhs())});
}

/// An unsigned sum has a carry if it is below an operand.
static void lowerSumWithCarry(arith::AddUIExtendedOp op) {
  DeviceBuilder b(op);
  Value sum = b.add(op.getLhs(), op.getRhs());
  replaceOp(op, {sum, b.ult(sum, op.getLhs())});
}

/// Upstream's expansion adds a -1 that has only 64 bits set.
static void lowerWideFloorDivision(arith::FloorDivSIOp op) {
  DeviceBuilder b(op);
  Value lhs = op.getLhs(), rhs = op.getRhs();
  Value quotient = b.make<arith::DivSIOp>(lhs, rhs);
  Value isNegative = b.compare(DeviceBuilder::Predicate::slt,
                               b.bitXor(lhs, rhs), b.constantLike(lhs, 0));
  Value isInexact =
      b.compare(DeviceBuilder::Predicate::ne, b.mul(quotient, rhs), lhs);
  Value below = b.sub(quotient, b.constantLike(lhs, 1));
  replaceOp(op, b.select(b.bitAnd(isNegative, isInexact), below, quotient));
}

static bool hasOver64Bits(Value value) {
  auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(value));
  return type && type.getWidth() > 64;
}

bool spv::device::isInexactUpstream(Operation *op) {
  if (auto division = dyn_cast<arith::FloorDivSIOp>(op))
    return hasOver64Bits(division);
  if (auto sum = dyn_cast<arith::AddUIExtendedOp>(op))
    return getElementTypeOrSelf(sum.getSum()).isIndex();
  return isa<vector::FMAOp, math::FPowIOp>(op) ||
         (isa_and_present<math::MathDialect>(op->getDialect()) &&
          llvm::is_contained(llvm::make_first_range(kOpenCLFunctions),
                             op->getName().getStringRef()));
}

namespace {
struct LowerDeviceMathPass
    : Stage<spv::impl::LowerDeviceMathPassBase<LowerDeviceMathPass>> {
  LogicalResult run(ModuleOp module) override {
    module.walk([](Operation *op) {
      // Upstream would make it `fmuladd`, which may round twice.
      if (isa<vector::FMAOp>(op))
        replaceOp(op,
                  DeviceBuilder(op).makeNamed("math.fma", op->getOperands()));
      else if (auto sum = dyn_cast<arith::AddUIExtendedOp>(op);
               sum && isInexactUpstream(op))
        lowerSumWithCarry(sum);
      else if (auto division = dyn_cast<arith::FloorDivSIOp>(op);
               division && isInexactUpstream(op))
        lowerWideFloorDivision(division);
      else if (isa<math::MathDialect>(op->getDialect()))
        if (Value result = lower(op))
          replaceOp(op, result);
    });
    return success();
  }
};
} // namespace
