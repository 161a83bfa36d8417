//===- LowerAllocations.cpp - Allocations and copies of memrefs -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceForms.h"
#include "LoopAllocations.h"
#include "MemRefHints.h"
#include "UpstreamAttributes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERALLOCATIONSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

static LogicalResult lowerAllocation(Operation *op, SymbolTable &symbols) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  Space space = getSpace(type).value_or(Space::Global);
  auto refuse = [&] {
    return emitError(op->getLoc(), "a device cannot allocate ") << type << ": ";
  };
  if (space != Space::Workgroup && space != Space::Private &&
      (space != Space::Unstated || isa<memref::AllocOp>(op)))
    return refuse() << "it has no heap; pass the buffer as an argument, put it "
                       "in workgroup or private memory, or run "
                       "--promote-buffers-to-stack first";

  SmallVector<int64_t> shape(type.getShape());
  auto size = op->operand_begin();
  for (int64_t &extent : shape) {
    if (ShapedType::isStatic(extent))
      continue;
    extent = getConstantIntValue(*size++).value_or(-1);
    if (extent < 0)
      return refuse() << "its size must be known at compile time; use an upper "
                         "bound, or 'gpu.dynamic_shared_memory'";
  }
  MemRefType fixed = MemRefType::Builder(type).setShape(shape);
  if (!getSpan(fixed))
    return refuse() << "it needs constant strides that are not negative, and "
                       "under 2^31 elements";

  DeviceBuilder builder(op);
  auto function = op->getParentOfType<FunctionOpInterface>();
  Value storage = space == Space::Workgroup
                      ? builder.makeWorkgroupVariable(
                            symbols, fixed, function.getName() + "_shared")
                      : memref::AllocaOp::create(builder, fixed);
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
    if (failed(prepareLoopAllocations(module)))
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
