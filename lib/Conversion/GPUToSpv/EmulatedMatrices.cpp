//===- EmulatedMatrices.cpp - Matrices that a warp shares -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lanes form a grid, which is 8 by 4 in a warp of 32. The grid is laid over
// each matrix again and again, and a lane holds the elements under it:
//
//    0  1  2  3  0  1  2  3
//    4  5  6  7  4  5  6  7
//    ...
//
// For its elements of a product, a lane thus needs the shares of A in its row
// of the grid, and the shares of B in its column.
//
//===----------------------------------------------------------------------===//

#include "Matrices.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;
using gpu::MMAMatrixType;
using Elementwise = gpu::MMAElementwiseOp;

/// The most elements, or products of them, that a lane handles in one op. Each
/// becomes an instruction.
constexpr int64_t kMaxElements = 1 << 10, kMaxProducts = 1 << 16;

static constexpr std::pair<Elementwise, StringLiteral> kOperations[] = {
    {Elementwise::ADDF, "arith.addf"},
    {Elementwise::ADDI, "arith.addi"},
    {Elementwise::DIVF, "arith.divf"},
    {Elementwise::DIVS, "arith.divsi"},
    {Elementwise::DIVU, "arith.divui"},
    {Elementwise::MAXF, "arith.maximumf"},
    {Elementwise::MINF, "arith.minimumf"},
    {Elementwise::MULF, "arith.mulf"},
    {Elementwise::MULI, "arith.muli"},
    {Elementwise::NEGATEF, "arith.negf"},
    {Elementwise::SUBF, "arith.subf"},
    {Elementwise::SUBI, "arith.subi"},
};

namespace {
/// How the lanes share a matrix. Each lists its elements row by row.
struct Share {
  Share(MMAMatrixType type, unsigned lanes)
      : gridColumns(1 << llvm::Log2_32(lanes) / 2),
        gridRows(lanes / gridColumns),
        rows(llvm::divideCeil(type.getShape()[0], gridRows)),
        columns(llvm::divideCeil(type.getShape()[1], gridColumns)) {}
  Share(Value matrix, unsigned lanes)
      : Share(cast<MMAMatrixType>(matrix.getType()), lanes) {}

  int64_t gridColumns, gridRows;
  /// Those of one lane. The last may lie outside the matrix.
  int64_t rows, columns;
};

class Emulator {
public:
  Emulator(DescriptorBuilder &builder, Operation *op, unsigned lanes)
      : builder(builder), emit(op), warp{emit, lanes} {}

  FailureOr<Value> run(Operation *op);

private:
  template <typename Op>
  void forEachElement(Op op, Value memref, MMAMatrixType type,
                      function_ref<void(Value address, Value exists)> visit);
  Value load(gpu::SubgroupMmaLoadMatrixOp op);
  void store(gpu::SubgroupMmaStoreMatrixOp op);
  SmallVector<Value> widen(Value share, Value matrix, Type type);
  Value multiply(gpu::SubgroupMmaComputeOp op);
  Value applyElementwise(gpu::SubgroupMmaElementwiseOp op);

  DescriptorBuilder &builder;
  Emitter emit;
  Warp warp;
};
} // namespace

VectorType spv::device::getShareType(MMAMatrixType type, unsigned lanes) {
  Share share(type, lanes);
  // Larger shares are refused when their ops are lowered.
  return VectorType::get(std::min(share.rows, kMaxElements) *
                             std::min(share.columns, kMaxElements),
                         getSignlessElement(type));
}

/// Where an element lies outside the matrix, the address is that of one inside.
template <typename Op>
void Emulator::forEachElement(Op op, Value memref, MMAMatrixType type,
                              function_ref<void(Value, Value)> visit) {
  Share share(type, warp.size);
  Value start = builder.getAddress(memref, op.getIndices()), lane = warp.lane();
  Type unit =
      builder.convertType(cast<MemRefType>(memref.getType()).getElementType());
  unsigned indexWidth = getWidth(builder.convertType(builder.getIndexType()));
  Value firstRow = emit.lshr(lane, llvm::Log2_64(share.gridColumns));
  Value firstColumn = emit.bitAnd(lane, share.gridColumns - 1);
  for (int64_t index : llvm::seq(share.rows * share.columns)) {
    Value exists = emit.constant(emit.getI1Type(), -1);
    auto locate = [&](Value first, int64_t turn, int64_t step, int64_t size) {
      Value position = emit.add(first, turn * step);
      if ((turn + 1) * step > size) {
        exists = emit.bitAnd(exists, emit.ult(position, size));
        position = emit.pick(Predicate::ult, position, size - 1);
      }
      return emit.resize(position, indexWidth);
    };
    Value major = locate(firstRow, index / share.columns, share.gridRows,
                         type.getShape()[0]);
    Value minor = locate(firstColumn, index % share.columns, share.gridColumns,
                         type.getShape()[1]);
    if (op.getTranspose().value_or(false))
      std::swap(major, minor);
    // The stride counts the memref's elements, which may be vectors.
    Value line = emit.elementAddress(
        start, unit, emit.mul(major, op.getLeadDimension().getSExtValue()));
    visit(emit.elementAddress(line, getSignlessElement(type), minor), exists);
  }
}

Value Emulator::load(gpu::SubgroupMmaLoadMatrixOp op) {
  auto type = cast<MMAMatrixType>(op.getType());
  SmallVector<Value> elements;
  forEachElement(op, op.getSrcMemref(), type, [&](Value address, Value) {
    elements.push_back(
        emit.create<LLVM::LoadOp>(getSignlessElement(type), address));
  });
  return emit.compose(getShareType(type, warp.size), elements);
}

void Emulator::store(gpu::SubgroupMmaStoreMatrixOp op) {
  SmallVector<Value> elements = emit.members(builder.toLLVM(op.getSrc()));
  const Value *next = elements.begin();
  forEachElement(op, op.getDstMemref(), op.getSrc().getType(),
                 [&](Value address, Value exists) {
                   auto write = [&] {
                     LLVM::StoreOp::create(builder, *next++, address);
                   };
                   if (getConstant(exists))
                     write();
                   else
                     builder.ifThen(exists, write);
                 });
}

/// The elements of a share of `matrix`, as numbers of `type`.
SmallVector<Value> Emulator::widen(Value share, Value matrix, Type type) {
  bool isSigned =
      cast<MMAMatrixType>(matrix.getType()).getElementType().isSignedInteger();
  return llvm::map_to_vector(emit.members(share), [&](Value element) {
    return builder.convert(element, type, isSigned);
  });
}

Value Emulator::multiply(gpu::SubgroupMmaComputeOp op) {
  Share ofA(op.getOpA(), warp.size), ofC(op.getOpC(), warp.size);
  int64_t gridRows = ofC.gridRows, gridColumns = ofC.gridColumns;
  int64_t depth = op.getOpA().getType().getShape()[1];
  int64_t sharesOfA = std::min(gridColumns, depth);
  Value lane = warp.lane(), gridColumn = emit.bitAnd(lane, gridColumns - 1);
  SmallVector<Warp::Read> reads;
  for (int64_t column : llvm::seq(sharesOfA))
    reads.push_back({0, emit.add(emit.sub(lane, gridColumn), column)});
  for (int64_t row : llvm::seq(std::min(gridRows, depth)))
    reads.push_back({1, emit.add(gridColumn, row * gridColumns)});
  SmallVector<Value> shares = warp.exchange(
      {builder.toLLVM(op.getOpA()), builder.toLLVM(op.getOpB())}, reads);

  // Sums of narrow floats are rounded only once, at the end.
  Type element = getSignlessElement(op.getOpC().getType());
  bool isFloat = isa<FloatType>(element);
  Type type = isFloat && getWidth(element) < 32 ? emit.getF32Type() : element;
  SmallVector<SmallVector<Value>> factors;
  for (auto [share, read] : llvm::zip_equal(shares, reads))
    factors.push_back(widen(share, op->getOperand(read.value), type));
  SmallVector<Value> sums =
      widen(builder.toLLVM(op.getOpC()), op.getOpC(), type);
  for (auto [index, sum] : llvm::enumerate(sums)) {
    int64_t row = static_cast<int64_t>(index) / ofC.columns;
    int64_t column = static_cast<int64_t>(index) % ofC.columns;
    for (int64_t k : llvm::seq(depth)) {
      Value lhs = factors[k % gridColumns][row * ofA.columns + k / gridColumns];
      Value rhs = factors[sharesOfA + k % gridRows]
                         [k / gridRows * ofC.columns + column];
      sum = isFloat ? emit.intrinsic("fmuladd", {lhs, rhs, sum})
                    : emit.add(sum, emit.mul(lhs, rhs));
    }
    sum = builder.convert(sum, element);
  }
  return emit.compose(getShareType(op.getOpC().getType(), warp.size), sums);
}

Value Emulator::applyElementwise(gpu::SubgroupMmaElementwiseOp op) {
  SmallVector<Value> operands = llvm::map_to_vector(
      op.getArgs(), [&](Value each) { return builder.toLLVM(each); });
  for (auto [kind, name] : kOperations)
    if (kind == op.getOpType())
      return builder.makeNamed(name, operands);
  if (op.getOpType() == Elementwise::NEGATES)
    return emit.negate(operands[0]);
  return builder.convert(operands[0],
                         getSignlessElement(cast<MMAMatrixType>(op.getType())));
}

static LogicalResult checkSupported(Operation *op, unsigned lanes) {
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto type = dyn_cast<MMAMatrixType>(value.getType()))
      if (llvm::any_of(type.getShape(),
                       [](int64_t size) { return size < 1; }) ||
          getShareType(type, lanes).getNumElements() >= kMaxElements)
        return emitError(op->getLoc(), "the target has no ")
               << type << ", and the emulation takes only from 1 to "
               << kMaxElements - 1
               << " elements for each lane; use smaller tiles";
  auto product = dyn_cast<gpu::SubgroupMmaComputeOp>(op);
  if (!product)
    return success();
  MMAMatrixType sum = product.getOpC().getType();
  for (Value factor : {product.getOpA(), product.getOpB()})
    if (isa<FloatType>(
            cast<MMAMatrixType>(factor.getType()).getElementType()) !=
        isa<FloatType>(sum.getElementType()))
      return emitError(op->getLoc(),
                       "a product of matrices cannot mix integers and floats");
  if (getShareType(sum, lanes).getNumElements() *
          product.getOpA().getType().getShape()[1] >
      kMaxProducts)
    return emitError(op->getLoc(), "the target has no such product, and the "
                                   "emulation takes at most ")
           << kMaxProducts
           << " multiplications in each lane; use smaller tiles";
  return success();
}

FailureOr<Value> Emulator::run(Operation *op) {
  using namespace gpu;
  if (failed(checkSupported(op, warp.size)))
    return failure();
  auto getIndex = [&](ValueRange indices) {
    return builder.convert(indices[0], builder.getI32Type());
  };
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](SubgroupMmaLoadMatrixOp access) { return load(access); })
      .Case([&](SubgroupMmaStoreMatrixOp access) {
        store(access);
        return Value();
      })
      .Case([&](SubgroupMmaComputeOp product) { return multiply(product); })
      .Case([&](SubgroupMmaElementwiseOp elementwise) {
        return applyElementwise(elementwise);
      })
      .Case([&](SubgroupMmaExtractThreadLocalOp read) -> Value {
        Value share = builder.toLLVM(read.getMatrix());
        return emit.create<LLVM::ExtractElementOp>(share,
                                                   getIndex(read.getIndices()));
      })
      .Case([&](SubgroupMmaInsertThreadLocalOp write) -> Value {
        Value share = builder.toLLVM(write.getMatrix());
        Value element = builder.toLLVM(write.getValue());
        return emit.create<LLVM::InsertElementOp>(share, element,
                                                  getIndex(write.getIndices()));
      })
      .Default([&](Operation *splat) {
        return emit.splat(builder.convertType(splat->getResultTypes()[0]),
                          builder.toLLVM(splat->getOperand(0)));
      });
}

FailureOr<Value> spv::device::emulateMatrixOp(DescriptorBuilder &builder,
                                              Operation *op, unsigned lanes) {
  return Emulator(builder, op, lanes).run(op);
}
