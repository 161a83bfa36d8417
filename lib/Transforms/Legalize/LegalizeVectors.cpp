//===- LegalizeVectors.cpp - Splits illegal vectors into their elements ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The array that replaces a vector survives only in phis, calls and aggregates.
// Elsewhere each operation reads its lanes off the one before.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LEGALIZEVECTORSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

/// Whether `index` names `lane`, which its type may be too narrow to hold.
static Value namesLane(Emitter &emit, Value index, uint64_t lane) {
  if (getWidth(index) < 64 && !llvm::isUIntN(getWidth(index), lane))
    return emit.zero(emit.getI1Type());
  return emit.eq(index, static_cast<int64_t>(lane));
}

static std::optional<uint64_t> getKnownLane(Value vector, Value index) {
  std::optional<APInt> known = getConstant(index);
  if (known && known->ult(getMemberCount(vector.getType())))
    return known->getZExtValue();
  return std::nullopt;
}

Value extractLane(Emitter &emit, Value vector, Value index) {
  if (std::optional<uint64_t> lane = getKnownLane(vector, index))
    return emit.member(vector, *lane);
  SmallVector<Value> lanes = emit.members(vector);
  Value result = lanes[0];
  for (uint64_t lane = 1; lane < lanes.size(); ++lane)
    result = emit.select(namesLane(emit, index, lane), lanes[lane], result);
  return result;
}

Value insertLane(Emitter &emit, Value vector, Value value, Value index) {
  if (std::optional<uint64_t> lane = getKnownLane(vector, index))
    return emit.create<LLVM::InsertValueOp>(vector, value,
                                            static_cast<int64_t>(*lane));
  SmallVector<Value> lanes = emit.members(vector);
  for (auto [lane, old] : llvm::enumerate(lanes))
    old = emit.select(namesLane(emit, index, lane), value, old);
  return emit.compose(vector.getType(), lanes);
}

static Value shuffle(Emitter &emit, const RetypedOp &site) {
  SmallVector<Value> sources = emit.members(site.operand(0)), lanes;
  sources.append(emit.members(site.operand(1)));
  for (int32_t source : cast<LLVM::ShuffleVectorOp>(site.op).getMask())
    lanes.push_back(source < 0 ? emit.poison(sources[0].getType())
                               : sources[source]);
  return emit.compose(site.newType, lanes);
}

/// Repeats the op for each lane. Scalar operands go to all of them.
static Value scalarize(Emitter &emit, const RetypedOp &site) {
  uint64_t length = getMemberCount(site.oldType);
  SmallVector<SmallVector<Value>> operands;
  for (auto [value, type] :
       llvm::zip_equal(site.op->getOperands(), site.oldOperandTypes))
    operands.push_back(isa<VectorType>(type)
                           ? emit.members(value)
                           : SmallVector<Value>(length, value));
  SmallVector<Value> lanes;
  for (uint64_t lane = 0; lane < length; ++lane) {
    SmallVector<Value> scalars;
    for (ArrayRef<Value> operand : operands)
      scalars.push_back(operand[lane]);
    Type type = getElementTypeOrSelf(site.oldType);
    lanes.push_back(isa<LLVM::BitcastOp>(site.op)
                        ? emit.bitcast(scalars[0], type)
                        : emit.recreate(site.op, type, scalars));
  }
  return emit.compose(site.newType, lanes);
}

static Rewrite rewriteVectorOp(Emitter &emit, const RetypedOp &site) {
  Operation *op = site.op;
  if (isa<LLVM::ConstantOp>(op))
    return emit.compose(site.newType, emit.members(op->getResult(0)));
  if (isa<LLVM::ExtractElementOp>(op))
    return extractLane(emit, site.operand(0), site.operand(1));
  if (isa<LLVM::InsertElementOp>(op))
    return insertLane(emit, site.operand(0), site.operand(1), site.operand(2));
  if (isa<LLVM::ShuffleVectorOp>(op))
    return shuffle(emit, site);
  if (getInst(op) == Inst::GroupNonUniformAllEqual) {
    Value all = emit.constant(site.oldType, 1);
    for (Value lane : emit.members(site.operand(1)))
      all = emit.bitAnd(
          all, emit.recreate(op, site.oldType, {site.operand(0), lane}));
    return all;
  }
  bool isGroupOperation =
      isInFamily(op, InstInfo::Group) &&
      llvm::is_contained(site.oldOperandTypes, site.oldType);
  if ((isLanewise(op) || isGroupOperation) && isa<VectorType>(site.oldType))
    return scalarize(emit, site);
  if (isa<LLVM::BitcastOp>(op) &&
      haveSameShape(site.oldOperandTypes[0], site.oldType))
    return scalarize(emit, site);
  return site.refuse();
}

Outcome splitVectors(ModuleOp module, function_ref<bool(Type)> isIllegal) {
  auto convert = [&](Type type) -> Type {
    if (!isIllegal(type))
      return type;
    return LLVM::LLVMArrayType::get(getElementTypeOrSelf(type),
                                    getMemberCount(type));
  };
  return retypeValues(module, convert, rewriteVectorOp);
}

namespace {
struct LegalizeVectors
    : RewritingPass<impl::LegalizeVectorsPassBase<LegalizeVectors>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    if (maxVectorLength <= kMaxShaderLanes)
      state(spvk::Forms::ShortVectors);
    return splitVectors(module, [&](Type type) {
      return isIllegalVector(type, maxVectorLength);
    });
  }
};
} // namespace

} // namespace mlir::spv::legalize
