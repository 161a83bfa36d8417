//===- LowerDeviceVectors.cpp - Lowers vector ops to the simplest ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Contractions.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "VectorAccesses.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICEVECTORSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

/// Clamps the bound, so that the lanes can be compared in 32 bits.
static LogicalResult lowerMask(vector::CreateMaskOp op,
                               PatternRewriter &rewriter) {
  VectorType type = op.getType();
  if (type.getRank() != 1)
    return failure();
  DeviceBuilder builder(op);
  builder.setListener(rewriter.getListener());
  Value bound = builder.make<arith::MaxSIOp>(
      builder.make<arith::MinSIOp>(op.getOperand(0),
                                   builder.index(type.getNumElements())),
      builder.index(0));
  Value lanes = arith::ConstantOp::create(
      builder, builder.getI32VectorAttr(llvm::to_vector(
                   llvm::seq<int32_t>(int32_t(type.getNumElements())))));
  bound = builder.make<vector::BroadcastOp>(
      lanes.getType(), builder.convert(bound, builder.getI32Type()));
  rewriter.replaceOp(op, builder.ult(lanes, bound));
  return success();
}

/// Rows are separate values, so one that is chosen at run time takes a select
/// for each. `build` repeats the op at a position with that row fixed.
template <typename Op>
static LogicalResult
selectRow(Op op, VectorType type, PatternRewriter &rewriter,
          function_ref<Value(DeviceBuilder &, ArrayRef<OpFoldResult>)> build) {
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  auto *found = llvm::find_if(position, llvm::IsaPred<Value>);
  int64_t axis = found - position.begin();
  if (found == position.end() || axis == type.getRank() - 1)
    return failure();
  DeviceBuilder builder(op);
  builder.setListener(rewriter.getListener());
  Value index = cast<Value>(*found), result;
  for (int64_t row = 0; row < type.getDimSize(axis); ++row) {
    *found = builder.getIndexAttr(row);
    Value candidate = build(builder, position);
    result = result ? builder.select(builder.eq(index, builder.index(row)),
                                     candidate, result)
                    : candidate;
  }
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult lowerExtraction(vector::ExtractOp op,
                                     PatternRewriter &rewriter) {
  return selectRow(op, op.getSourceVectorType(), rewriter,
                   [&](DeviceBuilder &builder, ArrayRef<OpFoldResult> at) {
                     return builder.make<vector::ExtractOp>(op.getSource(), at);
                   });
}

static LogicalResult lowerInsertion(vector::InsertOp op,
                                    PatternRewriter &rewriter) {
  return selectRow(op, op.getDestVectorType(), rewriter,
                   [&](DeviceBuilder &builder, ArrayRef<OpFoldResult> at) {
                     return builder.make<vector::InsertOp>(op.getValueToStore(),
                                                           op.getDest(), at);
                   });
}

/// Upstream fills the lanes that are off with a finite number, which may win.
static LogicalResult unmaskExtremum(vector::MaskOp op,
                                    PatternRewriter &rewriter) {
  using Kind = vector::CombiningKind;
  auto reduction = dyn_cast_or_null<vector::ReductionOp>(op.getMaskableOp());
  if (!reduction || !llvm::is_contained({Kind::MAXIMUMF, Kind::MINIMUMF},
                                        reduction.getKind()))
    return failure();
  DeviceBuilder builder(op);
  builder.setListener(rewriter.getListener());
  VectorType type = reduction.getSourceVectorType();
  const llvm::fltSemantics &format =
      cast<FloatType>(type.getElementType()).getFloatSemantics();
  bool isNegative = reduction.getKind() == Kind::MAXIMUMF;
  bool isFinite =
      !APFloat::semanticsHasInf(format) ||
      bitEnumContainsAll(reduction.getFastmath(), arith::FastMathFlags::ninf);
  APFloat loser = !APFloat::semanticsHasSignedRepr(format) && isNegative
                      ? APFloat::getSmallest(format)
                  : isFinite ? APFloat::getLargest(format, isNegative)
                             : APFloat::getInf(format, isNegative);
  Value neutral =
      arith::ConstantOp::create(builder, DenseElementsAttr::get(type, loser));
  rewriter.replaceOp(
      op, builder.make<vector::ReductionOp>(
              reduction.getKind(),
              builder.select(op.getMask(), reduction.getVector(), neutral),
              reduction.getAcc(), reduction.getFastmath()));
  return success();
}

static void addTransferPatterns(RewritePatternSet &patterns) {
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorTransferPermutationMapLoweringPatterns(patterns);
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
}

static void addRankPatterns(RewritePatternSet &patterns) {
  patterns.add(lowerExtraction).add(lowerInsertion).add(unmaskExtremum);
  patterns.add(lowerMask, /*benefit=*/2);
  vector::populateVectorToVectorCanonicalizationPatterns(patterns);
  vector::populateVectorBitCastLoweringPatterns(patterns);
  vector::populateVectorBroadcastLoweringPatterns(patterns);
  vector::populateVectorContractLoweringPatterns(
      patterns, vector::VectorContractLowering::OuterProduct);
  vector::populateVectorFromElementsUnrollPatterns(patterns);
  vector::populateVectorInsertExtractStridedSliceTransforms(patterns);
  vector::populateVectorInterleaveLoweringPatterns(patterns);
  vector::populateVectorMaskMaterializationPatterns(
      patterns, /*force32BitVectorIndices=*/false);
  vector::populateVectorMaskOpLoweringPatterns(patterns);
  vector::populateVectorRankReducingFMAPattern(patterns);
  vector::populateVectorShapeCastLoweringPatterns(patterns);
  vector::populateVectorStepLoweringPatterns(patterns);
  vector::populateVectorToElementsUnrollPatterns(patterns);
  vector::populateVectorTransferLoweringPatterns(patterns,
                                                 /*maxTransferRank=*/1);
  vector::populateVectorTransposeLoweringPatterns(
      patterns, vector::VectorTransposeLowering::EltWise);
}

static bool hasVectorOps(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return isa<vector::VectorDialect>(op->getDialect())
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

namespace {
struct LowerDeviceVectorsPass
    : Stage<spv::impl::LowerDeviceVectorsPassBase<LowerDeviceVectorsPass>> {
  LogicalResult run(ModuleOp module) override {
    FailureOr<spv::TargetEnv> target = getTarget(module);
    if (failed(target) || !hasVectorOps(module))
      return target;
    auto apply = [&](function_ref<void(RewritePatternSet &)> add) {
      RewritePatternSet patterns(&getContext());
      add(patterns);
      applyPatterns(module, std::move(patterns));
    };

    lowerContractions(
        module,
        isNative(*target, spv::Capability::DotProduct) &&
            target->allows(spv::Capability::DotProductInput4x8BitPacked));
    convertToTransfers(module);
    // The other patterns cannot rewrite a transfer inside a `vector.mask`.
    apply([](RewritePatternSet &patterns) {
      vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
      vector::MaskOp::getCanonicalizationPatterns(patterns,
                                                  patterns.getContext());
    });
    apply(addTransferPatterns);
    apply(addRankPatterns);
    convertToTransfers(module);
    lowerVectorAccesses(module);
    return success();
  }
};
} // namespace
