//===- MemRefHints.cpp - What a kernel promises about its memrefs ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Views are soon dissolved into a base and an offset, and a hint would go with
// them. So an alignment is restated as arithmetic. The base is aligned already,
// which makes the promise one about the offset:
//
//   offset  ->  offset & -(alignment / bytes of an element)
//
// That changes no value, and shows in every address that is computed from it.
//
//===----------------------------------------------------------------------===//

#include "MemRefHints.h"

#include "DescriptorBuilder.h"
#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;

/// The kernel of which `value` is an argument, or null.
static func::FuncOp getKernelOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return function && gpu::GPUDialect::isKernel(function) ? function : nullptr;
}

/// The memref that gives `memref` its base, as far as a short search finds it.
static Value findBase(Value memref) {
  for (unsigned step = 0; step < 32; ++step) {
    Operation *op = memref.getDefiningOp();
    if (!isa_and_present<ViewLikeOpInterface>(op) || isa<memref::ViewOp>(op))
      break;
    memref = cast<ViewLikeOpInterface>(op).getViewSource();
  }
  return memref;
}

/// What the base of `memref` is known to be aligned to.
static uint64_t getBaseAlignment(Value memref) {
  Value base = findBase(memref);
  if (func::FuncOp kernel = getKernelOf(base)) {
    if (getSpace(cast<MemRefType>(base.getType())) == Space::PushConstant)
      return 1;
    auto stated = kernel.getArgAttrOfType<IntegerAttr>(
        cast<BlockArgument>(base).getArgNumber(),
        LLVM::LLVMDialect::getAlignAttrName());
    return stated ? stated.getValue().getLimitedValue() : kBufferAlignment;
  }
  return isa_and_present<gpu::DynamicSharedMemoryOp, memref::AllocOp,
                         memref::AllocaOp, memref::GetGlobalOp>(
             base.getDefiningOp())
             ? kBufferAlignment
             : 1;
}

/// At least the bits that an element takes, as a power of two; or 0.
static uint64_t getStoredBits(Type element) {
  if (unsigned packed = getPackedWidth(element))
    return packed;
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * getStoredBits(complex.getElementType());
  if (element.isIntOrFloat())
    return llvm::PowerOf2Ceil(std::max(element.getIntOrFloatBitWidth(), 8U));
  return element.isIndex() ? 64 : 0;
}

static Value assumeAlignment(memref::AssumeAlignmentOp op) {
  DeviceBuilder builder(op);
  Value source = op.getMemref();
  MemRefType type = op.getType();
  int64_t knownOffset = type.getStridesAndOffset().second;
  auto roundDown = [&](Value number, uint64_t multiple) {
    return builder.bitAnd(number,
                          builder.index(-static_cast<int64_t>(multiple)));
  };

  if (func::FuncOp kernel = getKernelOf(source);
      kernel && knownOffset == 0 && source.hasOneUse() &&
      op->getBlock() == &kernel.front()) {
    if (op.getAlignment() > getBaseAlignment(source))
      kernel.setArgAttr(cast<BlockArgument>(source).getArgNumber(),
                        LLVM::LLVMDialect::getAlignAttrName(),
                        builder.getI64IntegerAttr(op.getAlignment()));
    return source;
  }
  auto getUseful = [&](Value memref) {
    return std::min<uint64_t>(op.getAlignment(), getBaseAlignment(memref));
  };
  if (auto view = source.getDefiningOp<memref::ViewOp>())
    return memref::ViewOp::create(
        builder, type, view.getSource(),
        roundDown(view.getByteShift(), getUseful(view.getSource())),
        view.getSizes());

  uint64_t bits = getStoredBits(type.getElementType());
  uint64_t multiple = bits ? getUseful(source) * 8 / bits : 0;
  if (multiple < 2 || ShapedType::isStatic(knownOffset))
    return source;
  MemRefLayout layout = builder.getLayout(source);
  layout.offset = roundDown(layout.offset, multiple);
  return builder.makeView(type, source, layout);
}

/// Arguments that are distinct from all the others are `llvm.noalias`.
static void assumeDistinct(memref::DistinctObjectsOp op) {
  auto kernel = dyn_cast<func::FuncOp>(op->getParentOp());
  if (!kernel || !gpu::GPUDialect::isKernel(kernel))
    return;
  auto buffers = llvm::filter_to_vector(kernel.getArguments(), [](Value each) {
    return !each.use_empty() &&
           isa<MemRefType, LLVM::LLVMPointerType>(each.getType());
  });
  if (llvm::all_of(buffers, [&](Value buffer) {
        return buffer.hasOneUse() && *buffer.user_begin() == op;
      }))
    for (BlockArgument buffer : buffers)
      kernel.setArgAttr(buffer.getArgNumber(),
                        LLVM::LLVMDialect::getNoAliasAttrName(),
                        UnitAttr::get(op.getContext()));
}

void spv::device::applyMemRefHints(ModuleOp module) {
  for (Operation *op :
       collect<memref::AssumeAlignmentOp, memref::DistinctObjectsOp>(module)) {
    if (auto aligned = dyn_cast<memref::AssumeAlignmentOp>(op)) {
      replaceOp(op, assumeAlignment(aligned));
    } else {
      assumeDistinct(cast<memref::DistinctObjectsOp>(op));
      replaceOp(op, op->getOperands());
    }
  }
}
