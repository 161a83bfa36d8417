//===- LowerAllocations.cpp - Allocations and copies of memrefs -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceForms.h"
#include "LoopAllocations.h"
#include "MemRefHints.h"
#include "SizeBounds.h"
#include "UpstreamAttributes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERALLOCATIONSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

/// The most elements of an allocation whose size or memory the source leaves
/// open. A bound beyond it is that of a type or an id, and not of a tile.
static constexpr int64_t kMaxTemporary = 1 << 16;

static InFlightDiagnostic refuse(Operation *allocation) {
  return emitError(allocation->getLoc(), "a device cannot allocate ")
         << allocation->getResultTypes()[0] << ": ";
}

/// Replaces an allocation of a dynamic shape by a view of a static one.
static LogicalResult fixShape(Operation *op, SizeBounds &bounds) {
  auto type = cast<MemRefType>(op->getResultTypes()[0]);
  DeviceBuilder builder(op);
  SmallVector<int64_t> shape(type.getShape());
  SmallVector<Value> sizes;
  bool isExact = true;
  auto operand = op->operand_begin();
  for (int64_t &extent : shape) {
    if (ShapedType::isStatic(extent)) {
      sizes.push_back(builder.index(extent));
      continue;
    }
    sizes.push_back(*operand++);
    extent = getConstantIntValue(sizes.back()).value_or(-1);
    if (extent >= 0)
      continue;
    isExact = false;
    extent = bounds.findBound(sizes.back(), kMaxTemporary).value_or(-1);
    if (extent < 0)
      return refuse(op) << "its size needs a constant bound of at most "
                        << kMaxTemporary
                        << "; take an 'affine.min' with a constant inside the "
                           "kernel, or use 'gpu.dynamic_shared_memory'";
  }
  MemRefType fixed = MemRefType::Builder(type).setShape(shape);
  // The caller refuses this layout.
  if (operand != op->operand_end() || !getSpan(fixed))
    return success();
  if (!isExact && getSpan(fixed) > kMaxTemporary)
    return refuse(op) << "its sizes allow " << *getSpan(fixed)
                      << " elements, and the limit is " << kMaxTemporary
                      << "; use smaller tiles";

  Value storage = isa<memref::AllocOp>(op)
                      ? builder.make<memref::AllocOp>(fixed)
                      : builder.make<memref::AllocaOp>(fixed);
  // The default layout has rows as long as they are at run time.
  MemRefLayout layout = {nullptr, sizes,
                         builder.getDenseStrides(sizes, builder.index(1))};
  replaceOp(op, isExact ? builder.make<memref::CastOp>(type, storage)
                        : builder.makeView(type, storage, layout));
  return success();
}

static LogicalResult fixShapes(ModuleOp module) {
  auto findDynamic = [&] {
    return llvm::filter_to_vector(
        collect<memref::AllocOp, memref::AllocaOp>(module),
        [](Operation *op) { return op->getNumOperands() != 0; });
  };
  if (findDynamic().empty())
    return success();
  // This erases unreachable allocations, so the search is repeated.
  SizeBounds bounds(module);
  return success(llvm::all_of(findDynamic(), [&](Operation *op) {
    return succeeded(fixShape(op, bounds));
  }));
}

static LogicalResult lowerAllocation(Operation *op, SymbolTable &symbols) {
  auto type = cast<MemRefType>(op->getResultTypes()[0]);
  Space space = getSpace(type).value_or(Space::Global);
  if (space != Space::Workgroup && space != Space::Private &&
      space != Space::Unstated)
    return refuse(op) << "it has no heap; pass the buffer as an argument, or "
                         "put it in workgroup or private memory";
  if (!getSpan(type))
    return refuse(op) << "it needs constant strides that are not negative, and "
                         "under 2^31 elements";
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (isa<memref::AllocOp>(op) && space == Space::Unstated &&
      (getSpan(type) > kMaxTemporary ||
       llvm::any_of(function.getResultTypes(), llvm::IsaPred<MemRefType>)))
    return refuse(op)
           << "it has no heap, and keeps only temporaries of at most "
           << kMaxTemporary
           << " elements in private memory; pass the buffer as an "
              "argument";

  DeviceBuilder builder(op);
  Value storage = space == Space::Workgroup
                      ? builder.makeWorkgroupVariable(
                            symbols, type, function.getName() + "_shared")
                      : memref::AllocaOp::create(builder, type);
  replaceOp(op, builder.make<memref::CastOp>(type, storage));
  return success();
}

static void copyFrom(DeviceBuilder &builder, memref::CopyOp copy,
                     SmallVectorImpl<Value> &indices) {
  Value source = copy.getSource();
  if (cast<MemRefType>(source.getType()).getRank() ==
      static_cast<int64_t>(indices.size())) {
    memref::StoreOp::create(builder,
                            builder.make<memref::LoadOp>(source, indices),
                            copy.getTarget(), indices);
    return;
  }
  Value size = builder.getSize(source, indices.size());
  builder.loop(builder.index(0), size, builder.index(1), nullptr,
               [&](Value index, Value) {
                 indices.push_back(index);
                 copyFrom(builder, copy, indices);
                 return Value();
               });
}

namespace {
struct LowerAllocationsPass
    : Stage<spv::impl::LowerAllocationsPassBase<LowerAllocationsPass>> {
  LogicalResult run(ModuleOp module) override {
    if (failed(requireForms(module, getArgument(), kStridedMemRefs)))
      return failure();
    if (failed(fixShapes(module)) || failed(prepareLoopAllocations(module)))
      return failure();
    SymbolTable symbols(module);
    applyMemRefHints(module);
    for (Operation *op : collect<memref::AllocOp, memref::AllocaOp>(module))
      if (failed(lowerAllocation(op, symbols)))
        return failure();

    for (Operation *op : collect<memref::CopyOp>(module)) {
      DeviceBuilder builder(op);
      SmallVector<Value> indices;
      copyFrom(builder, cast<memref::CopyOp>(op), indices);
      op->erase();
    }
    for (Operation *op : collect<memref::DeallocOp, memref::PrefetchOp>(module))
      op->erase();
    for (Operation *op : collect<memref::AllocaScopeOp>(module))
      replaceOp(op, DeviceBuilder(op).execute(op->getRegion(0), {},
                                              op->getResultTypes()));
    return success();
  }
};
} // namespace
