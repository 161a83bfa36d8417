//===- WarpOps.cpp - Operations across a warp -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/WarpOps.h"

#include "Names.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spvk;

#define GET_OP_CLASSES
#include "SpvDialect/Kernel/IR/WarpOps.cpp.inc"

//===----------------------------------------------------------------------===//
// Verifiers
//===----------------------------------------------------------------------===//

/// Checks the mask of `op`, and `result` if that is a set of lanes too.
template <typename Op>
static LogicalResult verifyLaneSets(Op op, Value result = nullptr) {
  unsigned width = std::max(op.getSize(), 32U);
  for (Value lanes : {Value(op.getMask()), result})
    if (lanes && getWidth(lanes) != width)
      return op.emitOpError("needs i") << width << " for a set of lanes";
  return success();
}

static bool canExchange(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return canExchange(array.getElementType());
  if (auto structure = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::all_of(structure.getBody(), canExchange);
  return isa<IntegerType, FloatType, LLVM::LLVMPointerType>(
      getElementTypeOrSelf(type));
}

LogicalResult WarpExchangeOp::verify() {
  if (getPicks().size() != getNumResults() ||
      getLanes().size() != getNumResults())
    return emitOpError("needs a pick and a lane for each result");
  for (Type type : getValues().getTypes())
    if (!canExchange(type))
      return emitOpError("cannot exchange a value of type ") << type;
  for (auto [pick, type] : llvm::zip_equal(getPicks(), getResultTypes()))
    if (static_cast<size_t>(pick) >= getValues().size() ||
        getValues()[pick].getType() != type)
      return emitOpError("has no value ") << pick << " of type " << type;
  return verifyLaneSets(*this);
}

LogicalResult WarpBallotOp::verify() {
  return verifyLaneSets(*this, getResult());
}

LogicalResult WarpMatchOp::verify() {
  return verifyLaneSets(*this, getResult());
}

LogicalResult WarpReduceOp::verify() {
  const Reduction *reduction = findReduction(getReduction());
  if (!reduction || reduction->takesFloats != isa<FloatType>(getType()))
    return emitOpError() << "cannot reduce " << getType() << " with "
                         << getInfo(getReduction()).name;
  return verifyLaneSets(*this);
}

LogicalResult WarpBarrierOp::verify() { return verifyLaneSets(*this); }

//===----------------------------------------------------------------------===//
// Warp
//===----------------------------------------------------------------------===//

Value Warp::lane() const {
  return emit.create<WarpLaneOp>(emit.getI32Type(), size);
}

Value Warp::shuffle(Value value, Value source) const {
  return exchange(value, Read{0, source}).front();
}

SmallVector<Value> Warp::exchange(ValueRange values,
                                  ArrayRef<Read> reads) const {
  SmallVector<Type> types;
  SmallVector<int32_t> picks;
  SmallVector<Value> lanes;
  for (const Read &read : reads) {
    types.push_back(values[read.value].getType());
    picks.push_back(static_cast<int32_t>(read.value));
    lanes.push_back(read.lane);
  }
  return emit.create<WarpExchangeOp>(types, size, values, picks, lanes, mask)
      .getResults();
}

Value Warp::ballot(Value condition) const {
  return emit.create<WarpBallotOp>(getMaskType(), size, condition, mask);
}

Value Warp::participants() const {
  return ballot(emit.constant(emit.getI1Type(), -1));
}

Value Warp::any(Value condition) const { return emit.ne(ballot(condition), 0); }

Value Warp::all(Value condition) const {
  return emit.eq(ballot(emit.bitNot(condition)), 0);
}

Value Warp::match(Value value) const {
  return emit.create<WarpMatchOp>(getMaskType(), size, value, mask);
}

Value Warp::reduce(Inst reduction, Value value) const {
  return emit.create<WarpReduceOp>(value.getType(), size, reduction, value,
                                   mask);
}

void Warp::barrier() const {
  emit.create<WarpBarrierOp>(size, /*workgroup_only=*/false, mask);
}
