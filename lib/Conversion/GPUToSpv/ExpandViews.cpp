//===- ExpandViews.cpp - Computes the offsets, sizes and strides of views -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "DeviceForms.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDVIEWSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

static SmallVector<Value> materialize(DeviceBuilder &b,
                                      ArrayRef<OpFoldResult> numbers) {
  return llvm::map_to_vector(
      numbers, [&](OpFoldResult number) { return b.materialize(number); });
}

static MemRefLayout computeLayout(DeviceBuilder &b, memref::SubViewOp op) {
  MemRefLayout source = b.getLayout(op.getSource());
  MemRefLayout view = {source.offset, {}, {}};
  ArrayRef<int64_t> kept = op.getType().getShape();
  for (auto [stride, start, size, staticSize, step] :
       llvm::zip_equal(source.strides, op.getMixedOffsets(), op.getMixedSizes(),
                       op.getStaticSizes(), op.getMixedStrides())) {
    view.offset = b.add(view.offset, b.mul(b.materialize(start), stride));
    // Which of two neighbouring axes of size 1 is dropped changes no address.
    if (kept.empty() || kept.front() != staticSize)
      continue;
    kept = kept.drop_front();
    view.sizes.push_back(b.materialize(size));
    view.strides.push_back(b.mul(stride, b.materialize(step)));
  }
  return view;
}

static MemRefLayout computeLayout(DeviceBuilder &b, memref::ExpandShapeOp op) {
  MemRefLayout source = b.getLayout(op.getSrc());
  MemRefLayout view = {
      source.offset, materialize(b, op.getMixedOutputShape()), {}};
  for (auto [group, stride] :
       llvm::zip_equal(op.getReassociationIndices(), source.strides))
    view.strides.append(b.getDenseStrides(
        ArrayRef(view.sizes).slice(group.front(), group.size()), stride));
  // A memref of rank 0 expands into axes of size 1 that belong to no group.
  view.strides.resize(view.sizes.size(), b.index(1));
  return view;
}

static MemRefLayout computeLayout(DeviceBuilder &b,
                                  memref::CollapseShapeOp op) {
  MemRefLayout source = b.getLayout(op.getSrc());
  MemRefLayout view = {source.offset, {}, {}};
  bool isDense = op.getSrcType().getLayout().isIdentity();
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    Value size = source.sizes[group.front()];
    Value stride = source.strides[group.front()];
    for (int64_t axis : llvm::drop_begin(group)) {
      size = b.mul(size, source.sizes[axis]);
      // An axis of size 1 may have any stride.
      stride = isDense ? source.strides[axis]
                       : b.select(b.eq(source.sizes[axis], b.index(1)), stride,
                                  source.strides[axis]);
    }
    view.sizes.push_back(size);
    view.strides.push_back(stride);
  }
  return view;
}

static MemRefLayout computeLayout(DeviceBuilder &b, memref::ReshapeOp op) {
  SmallVector<Value> sizes;
  for (auto [axis, size] :
       llvm::enumerate(cast<MemRefType>(op.getType()).getShape()))
    sizes.push_back(
        ShapedType::isStatic(size)
            ? b.index(size)
            : b.convert(b.make<memref::LoadOp>(op.getShape(), b.index(axis)),
                        b.getIndexType(), /*isSigned=*/true));
  return {b.index(0), sizes, b.getDenseStrides(sizes, b.index(1))};
}

static void expand(Operation *op) {
  DeviceBuilder b(op);
  llvm::TypeSwitch<Operation *>(op)
      .Case<memref::CollapseShapeOp, memref::ExpandShapeOp, memref::ReshapeOp,
            memref::SubViewOp>([&](auto view) {
        replaceOp(op, b.makeView(cast<MemRefType>(view.getType()),
                                 op->getOperand(0), computeLayout(b, view)));
      })
      // The ranges of indices can then be followed through a view's sizes.
      .Case([&](memref::DimOp query) {
        std::optional<uint64_t> axis = query.getConstantIndex();
        auto type = cast<MemRefType>(query.getSource().getType());
        if (axis && *axis < uint64_t(type.getRank()))
          replaceOp(op, b.getSize(query.getSource(), *axis));
      });
}

namespace {
struct ExpandViewsPass
    : Stage<spv::impl::ExpandViewsPassBase<ExpandViewsPass>> {
  LogicalResult run(ModuleOp module) override {
    if (failed(requireForms(module, getArgument(), kStridedMemRefs)))
      return failure();
    llvm::for_each(orderByDominance(module), expand);
    eraseDeadOps(module);
    return success();
  }
};
} // namespace
