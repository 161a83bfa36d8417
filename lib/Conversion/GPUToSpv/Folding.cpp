//===- Folding.cpp - The folds that are sound in a kernel -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's folders are not all right. Some ignore rounding, some keep an
// overflow flag that no longer holds, and all take an index to have 64 bits.
// So only those listed here run. Each evaluates constants, or applies an
// identity of integers such as `x + 0` or `(a - b) + b`.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv::device;

/// The low bits of these ops depend only on the low bits of their operands, so
/// their folds hold for an index of either width.
static bool isModular(Operation *op) {
  return isa<arith::AddIOp, arith::AndIOp, arith::MulIOp, arith::OrIOp,
             arith::SubIOp, arith::XOrIOp>(op);
}

/// These ops fold only where their constants are small natural numbers, which
/// mean the same at both widths and cannot overflow.
static bool dependsOnHighBits(Operation *op) {
  return isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::CmpIOp,
             arith::DivSIOp, arith::DivUIOp, arith::FloorDivSIOp,
             arith::MaxSIOp, arith::MaxUIOp, arith::MinSIOp, arith::MinUIOp,
             arith::RemSIOp, arith::RemUIOp, arith::ShLIOp, arith::ShRSIOp,
             arith::ShRUIOp>(op);
}

/// These ops fold only on such a constant, and never into another cast.
static bool isIntegerCast(Operation *op) {
  return isa<arith::ExtSIOp, arith::ExtUIOp, arith::IndexCastOp,
             arith::IndexCastUIOp, arith::TruncIOp>(op);
}

static bool isSmallNatural(const APInt &number) {
  return number.getBitWidth() == 1 ||
         (number.isNonNegative() && number.isIntN(31));
}

static Value foldInteger(Operation *op) {
  SmallVector<Attribute, 2> constants;
  for (Value operand : op->getOperands()) {
    IntegerAttr number;
    matchPattern(operand, m_Constant(&number));
    if (number ? !isModular(op) && !isSmallNatural(number.getValue())
               : isIntegerCast(op))
      return nullptr;
    constants.push_back(number);
  }
  SmallVector<OpFoldResult, 1> results;
  if (failed(op->fold(constants, results)))
    return nullptr;
  // A constant has moved to the right, where the identities look for it.
  if (results.empty())
    return foldInteger(op);
  if (auto value = dyn_cast<Value>(results[0]))
    return value;
  auto number = dyn_cast<IntegerAttr>(cast<Attribute>(results[0]));
  DeviceBuilder builder(op);
  return number ? arith::ConstantOp::create(builder, number) : Value();
}

Value spv::device::foldSoundly(Operation *op) {
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    if (matchPattern(select.getCondition(), m_Zero()))
      return select.getFalseValue();
    if (matchPattern(select.getCondition(), m_One()) ||
        select.getTrueValue() == select.getFalseValue())
      return select.getTrueValue();
    return nullptr;
  }
  if (isa<memref::CastOp, memref::MemorySpaceCastOp>(op))
    return op->getOperandTypes()[0] == op->getResultTypes()[0]
               ? op->getOperand(0)
               : Value();
  if ((isModular(op) || dependsOnHighBits(op) || isIntegerCast(op)) &&
      op->getResultTypes()[0].isIntOrIndex())
    return foldInteger(op);
  return nullptr;
}
