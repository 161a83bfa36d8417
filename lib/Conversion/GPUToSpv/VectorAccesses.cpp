//===- VectorAccesses.cpp - Loads and stores of vectors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "VectorAccesses.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::spv::device;

namespace {
/// The parts that the eight kinds of access have in common.
struct Access {
  Operation *op;
  TypedValue<MemRefType> base;
  SmallVector<Value> indices;
  /// What a store writes, or what a masked load gives for a lane that is off.
  Value value = nullptr;
  Value mask = nullptr;
  /// For a gather or a scatter.
  Value offsets = nullptr;

  bool isLoad() const { return op->getNumResults() == 1; }
  VectorType getType() const {
    return cast<VectorType>((isLoad() ? op->getResult(0) : value).getType());
  }
  bool isCompact() const {
    return isa<vector::ExpandLoadOp, vector::CompressStoreOp>(op);
  }
};
} // namespace

/// `visit` may replace the access.
static void forEachAccess(ModuleOp module,
                          function_ref<void(const Access &)> visit) {
  module.walk([&](Operation *op) {
    auto add = [&](Value base, ValueRange indices, auto... rest) {
      visit({op, cast<TypedValue<MemRefType>>(base), indices, rest...});
    };
    llvm::TypeSwitch<Operation *>(op)
        .Case([&](vector::LoadOp op) { add(op.getBase(), op.getIndices()); })
        .Case([&](vector::StoreOp op) {
          add(op.getBase(), op.getIndices(), op.getValueToStore());
        })
        .Case<vector::MaskedLoadOp, vector::ExpandLoadOp>([&](auto op) {
          add(op.getBase(), op.getIndices(), op.getPassThru(), op.getMask());
        })
        .Case<vector::MaskedStoreOp, vector::CompressStoreOp>([&](auto op) {
          add(op.getBase(), op.getIndices(), op.getValueToStore(),
              op.getMask());
        })
        .Case([&](vector::GatherOp op) {
          add(op.getBase(), op.getOffsets(), op.getPassThru(), op.getMask(),
              op.getIndices());
        })
        .Case([&](vector::ScatterOp op) {
          add(op.getBase(), op.getOffsets(), op.getValueToStore(), op.getMask(),
              op.getIndices());
        });
  });
}

static void replace(const Access &access, Value result) {
  replaceOp(access.op, access.isLoad() ? ValueRange(result) : ValueRange());
}

void spv::device::convertToTransfers(ModuleOp module) {
  forEachAccess(module, [](const Access &access) {
    DeviceBuilder builder(access.op);
    VectorType type = access.getType();
    if (access.base.getType().getElementType() == type && !access.mask) {
      if (access.isLoad())
        return replace(
            access, builder.make<memref::LoadOp>(access.base, access.indices));
      memref::StoreOp::create(builder, access.value, access.base,
                              access.indices);
      return replace(access, nullptr);
    }
    if (type.getRank() < 2 || access.offsets || access.isCompact() ||
        type.getRank() > access.base.getType().getRank())
      return;

    SmallVector<bool> inBounds(type.getRank(), true);
    if (!access.isLoad()) {
      auto write = vector::TransferWriteOp::create(
          builder, access.value, access.base, access.indices, inBounds);
      if (access.mask)
        write.getMaskMutable().assign(access.mask);
      return replace(access, nullptr);
    }
    auto read = vector::TransferReadOp::create(
        builder, type, access.base, access.indices, std::nullopt, inBounds);
    if (!access.mask)
      return replace(access, read);
    read.getMaskMutable().assign(access.mask);
    replace(access, builder.select(access.mask, read, access.value));
  });
}

static void goLaneByLane(const Access &access) {
  DeviceBuilder builder(access.op);
  VectorType type = access.getType();
  Value result = access.value;
  if (!result)
    result = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  Value count = builder.index(0);
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
    SmallVector<int64_t> position = delinearize(lane, strides);
    auto at = [&](Value vector) {
      return builder.make<vector::ExtractOp>(vector, position);
    };
    SmallVector<Value> indices = access.indices;
    Value offset = access.offsets ? builder.convert(at(access.offsets),
                                                    builder.getIndexType(),
                                                    /*isSigned=*/true)
                   : access.isCompact() ? count
                                        : builder.index(lane);
    if (!indices.empty())
      indices.back() = builder.add(indices.back(), offset);
    Value isOn = access.mask ? at(access.mask)
                             : builder.constant(builder.getI1Type(), 1);
    if (access.isCompact())
      count = builder.add(count, builder.convert(isOn, count.getType()));

    if (!access.isLoad()) {
      builder.ifThen(isOn, [&] {
        memref::StoreOp::create(builder, at(access.value), access.base,
                                indices);
      });
      continue;
    }
    Value loaded = builder.choose(
        isOn,
        [&] { return builder.make<memref::LoadOp>(access.base, indices); },
        [&] { return at(access.value ? access.value : result); });
    result = builder.make<vector::InsertOp>(loaded, result, position);
  }
  replace(access, result);
}

static void addWidePath(const Access &access) {
  DeviceBuilder builder(access.op);
  Value isFull = builder.make<vector::ReductionOp>(vector::CombiningKind::AND,
                                                   access.mask);
  Value result = builder.choose(
      isFull,
      [&]() -> Value {
        Operation *wide =
            access.isLoad()
                ? vector::LoadOp::create(builder, access.getType(), access.base,
                                         access.indices)
                : vector::StoreOp::create(builder, access.value, access.base,
                                          access.indices)
                      .getOperation();
        if (Attribute alignment = access.op->getAttr("alignment"))
          wide->setAttr("alignment", alignment);
        return access.isLoad() ? wide->getResult(0) : Value();
      },
      [&] {
        Operation *masked = builder.clone(*access.op);
        return access.isLoad() ? masked->getResult(0) : Value();
      });
  replace(access, result);
}

void spv::device::lowerVectorAccesses(ModuleOp module) {
  forEachAccess(module, [](const Access &access) {
    VectorType type = access.getType();
    Type element = type.getElementType();
    unsigned width = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
    bool liesAlike = (width >= 8 && llvm::isPowerOf2_32(width)) ||
                     (getPackedWidth(element) && !access.mask);
    if (access.offsets || access.isCompact() || type.getNumElements() == 1 ||
        (type.getRank() == 1 && !liesAlike))
      goLaneByLane(access);
    else if (access.mask && access.base.getType().isLastDimUnitStride())
      addWidePath(access);
  });
}
