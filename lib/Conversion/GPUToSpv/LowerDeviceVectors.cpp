//===- LowerDeviceVectors.cpp - Lowers vector ops to the simplest ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// None of upstream's patterns or folders for vectors runs, since many of them
// are wrong in some corner. RowBuilder.h has the method.
//
//===----------------------------------------------------------------------===//

#include "DeviceForms.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "VectorOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICEVECTORSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

static bool needsUnrolling(Operation *op) {
  if (!op->hasTrait<OpTrait::Elementwise>() || op->getNumResults() == 0)
    return false;
  auto type = dyn_cast<VectorType>(op->getResultTypes()[0]);
  return type && type.getRank() != 1;
}

/// Repeats an elementwise op for each row.
static void unroll(RowBuilder &builder, Operation *op) {
  SmallVector<Rows> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value each) { return builder.getRows(each); });
  auto type = cast<VectorType>(op->getResultTypes()[0]);
  int64_t length = getRowLength(type);
  SmallVector<Rows> results(op->getNumResults(), {{}, length});
  for (int64_t row = 0; row < type.getNumElements() / length; ++row) {
    Operation *copy = builder.clone(*op);
    for (auto [operand, rows] : llvm::zip(copy->getOpOperands(), operands))
      if (isa<VectorType>(operand.get().getType()))
        operand.set(rows.values[row]);
    for (auto [result, rows] : llvm::zip(copy->getResults(), results)) {
      result.setType(VectorType::get(length, getElementTypeOrSelf(result)));
      rows.values.push_back(result);
    }
  }
  for (auto [result, rows] : llvm::zip(op->getResults(), results))
    builder.define(result, rows);
}

/// A `vector.mask` around no op only chooses between its operands.
static void lowerEmptyMask(RowBuilder &builder, vector::MaskOp op) {
  for (auto [result, given] :
       llvm::zip(op.getResults(),
                 op.getMaskBlock()->getTerminator()->getOperands())) {
    Rows rows = builder.getRows(given);
    if (op.getPassthru())
      rows = builder.selectRows(builder.getRows(op.getMask()), rows,
                                builder.getRows(op.getPassthru()));
    builder.define(result, rows);
  }
}

static bool needsLowering(Operation *op) {
  return needsUnrolling(op) || (isa<vector::VectorDialect>(op->getDialect()) &&
                                !isa<vector::FMAOp, vector::TypeCastOp>(op) &&
                                !isa<vector::MaskOp>(op->getParentOp()));
}

static LogicalResult lower(RowBuilder &builder, Operation *op,
                           bool hasDotProduct) {
  builder.begin(op);
  MaskedOp masked = {op, op};
  if (auto masking = dyn_cast<vector::MaskOp>(op))
    masked = {masking.getMaskableOp(), op, masking.getMask(),
              masking.getPassthru()};
  if (!masked.op)
    lowerEmptyMask(builder, cast<vector::MaskOp>(op));
  else if (needsUnrolling(op))
    unroll(builder, op);
  else if (!lowerVectorMove(builder, op) &&
           !lowerVectorAccess(builder, masked) &&
           !lowerVectorReduction(builder, masked, hasDotProduct))
    return emitError(op->getLoc(), "'")
           << masked.op->getName() << "' has no lowering on a device";
  return success();
}

namespace {
struct LowerDeviceVectorsPass
    : Stage<spv::impl::LowerDeviceVectorsPassBase<LowerDeviceVectorsPass>> {
  LogicalResult run(ModuleOp module) override {
    if (failed(requireForms(module, getArgument(), kStridedMemRefs)))
      return failure();
    spvk::TargetAttr stated = findTarget(module, "", "opencl");
    if (!stated)
      return failure();
    const TargetEnv *target = &stated.getValue();
    bool hasDotProduct =
        isNative(*target, Capability::DotProduct) &&
        target->allows(Capability::DotProductInput4x8BitPacked);
    SmallVector<Operation *> ops =
        llvm::filter_to_vector(orderByDominance(module), needsLowering);
    if (ops.empty())
      return success();
    RowBuilder builder(module);
    for (Operation *op : ops)
      if (failed(lower(builder, op, hasDotProduct)))
        return failure();
    builder.finish();
    eraseDeadOps(module);
    return success();
  }
};
} // namespace
