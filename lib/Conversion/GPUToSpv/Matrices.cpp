//===- Matrices.cpp - gpu.subgroup_mma_* as cooperative matrices ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DescriptorBuilder.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;
using gpu::MMAMatrixType;
using Elementwise = gpu::MMAElementwiseOp;
using Use = CooperativeMatrixUse;

static constexpr std::pair<Elementwise, Inst> kInstructions[] = {
    {Elementwise::ADDF, Inst::FAdd},
    {Elementwise::ADDI, Inst::IAdd},
    {Elementwise::DIVF, Inst::FDiv},
    {Elementwise::DIVS, Inst::SDiv},
    {Elementwise::DIVU, Inst::UDiv},
    {Elementwise::EXTF, Inst::FConvert},
    {Elementwise::MULF, Inst::FMul},
    {Elementwise::MULI, Inst::IMul},
    {Elementwise::NEGATEF, Inst::FNegate},
    {Elementwise::NEGATES, Inst::SNegate},
    {Elementwise::SUBF, Inst::FSub},
    {Elementwise::SUBI, Inst::ISub},
};

static Type getSignless(MMAMatrixType type) {
  Type element = type.getElementType();
  return isa<IntegerType>(element)
             ? IntegerType::get(type.getContext(),
                                element.getIntOrFloatBitWidth())
             : element;
}

static Use getUse(MMAMatrixType type) {
  if (type.getOperand() == "COp")
    return Use::MatrixAccumulatorKHR;
  return type.getOperand() == "AOp" ? Use::MatrixAKHR : Use::MatrixBKHR;
}

Type spv::device::convertMatrixType(MMAMatrixType type) {
  return LLVM::LLVMTargetExtType::get(
      type.getContext(), "spirv.CooperativeMatrixKHR", getSignless(type),
      {llvm::to_underlying(Scope::Subgroup),
       static_cast<unsigned>(type.getShape()[0]),
       static_cast<unsigned>(type.getShape()[1]),
       llvm::to_underlying(getUse(type))});
}

static bool isPartOf(MMAMatrixType type, const MatrixShape &shape) {
  Use use = getUse(type);
  StringRef element = use == Use::MatrixAccumulatorKHR ? shape.accumulatorType
                                                       : shape.operandType;
  return type.getShape()[0] == (use == Use::MatrixBKHR ? shape.k : shape.m) &&
         type.getShape()[1] == (use == Use::MatrixAKHR ? shape.k : shape.n) &&
         (element.empty() || element == debugString(getSignless(type)));
}

static LogicalResult checkTypes(Operation *op, const TargetEnv &target) {
  SmallVector<MMAMatrixType> types;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto matrix = dyn_cast<MMAMatrixType>(value.getType()))
      types.push_back(matrix);
  auto require = [&](Capability capability) -> LogicalResult {
    if (target.allows(capability))
      return success();
    StringRef name = stringifyCapability(capability);
    return emitError(op->getLoc(), "'")
           << op->getName() << "' needs the capability " << name
           << ", which the target lacks; add '+" << name << "' to it";
  };
  if (failed(require(Capability::CooperativeMatrixKHR)))
    return failure();
  for (MMAMatrixType type : types)
    if (type.getElementType().isF16() && failed(require(Capability::Float16)))
      return failure();

  ArrayRef<MatrixShape> shapes = target.getMatrixShapes();
  // The matrices of a product must belong to one shape.
  size_t together = isa<gpu::SubgroupMmaComputeOp>(op) ? types.size() : 1;
  ArrayRef<MMAMatrixType> checked = ArrayRef(types).take_back(together);
  if (shapes.empty() || llvm::any_of(shapes, [&](const MatrixShape &shape) {
        return llvm::all_of(checked,
                            [&](auto type) { return isPartOf(type, shape); });
      }))
    return success();
  InFlightDiagnostic error = emitError(op->getLoc(), "the target has no ");
  if (together == 1)
    error << checked[0];
  else
    error << "product of " << checked[0] << " and " << checked[1] << " into "
          << checked[2];
  error << "; tile to one of its shapes (M x N x K): ";
  llvm::interleaveComma(shapes, error, [&](const MatrixShape &shape) {
    error << shape.m << "x" << shape.n << "x" << shape.k;
    if (!shape.operandType.empty())
      error << " of " << shape.operandType << " into " << shape.accumulatorType;
  });
  return error;
}

/// How many elements lie between the start of an allocation and `indices`, if
/// that is plain to see.
static std::optional<int64_t> getKnownOffset(Value memref, ValueRange indices) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  bool isAllocation =
      isa<BlockArgument>(memref)
          ? isa<FunctionOpInterface>(memref.getParentRegion()->getParentOp()) &&
                memref.getParentBlock()->isEntryBlock()
          : isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(
                memref.getDefiningOp());
  if (!isAllocation ||
      failed(cast<MemRefType>(memref.getType())
                 .getStridesAndOffset(strides, offset)) ||
      ShapedType::isDynamic(offset))
    return std::nullopt;
  // Unsigned, since only the low bits matter and the sum may wrap.
  uint64_t sum = offset;
  for (auto [index, stride] : llvm::zip(indices, strides)) {
    std::optional<int64_t> known = getConstantIntValue(index);
    if (!known || (*known && ShapedType::isDynamic(stride)))
      return std::nullopt;
    sum += static_cast<uint64_t>(*known) * stride;
  }
  return sum;
}

/// Vulkan wants each row aligned to 16 bytes, or to its size if that is less.
/// NVIDIA's driver drops the low bits of any other address.
template <typename Op>
static LogicalResult checkAlignment(Op op, Value memref, Value matrix) {
  auto type = cast<MMAMatrixType>(matrix.getType());
  auto getBytes = [](Type element) -> uint64_t {
    auto vector = dyn_cast<VectorType>(element);
    return getElementTypeOrSelf(element).getIntOrFloatBitWidth() / 8 *
           (vector ? llvm::PowerOf2Ceil(vector.getNumElements()) : 1);
  };
  uint64_t rowLength =
      type.getShape()[op.getTranspose().value_or(false) ? 0 : 1];
  uint64_t needed =
      llvm::MinAlign(16, rowLength * getBytes(type.getElementType()));
  uint64_t step = getBytes(cast<MemRefType>(memref.getType()).getElementType());
  uint64_t stride = op.getLeadDimension().getSExtValue() * step;
  uint64_t start = getKnownOffset(memref, op.getIndices()).value_or(0) * step;
  if (stride % needed == 0 && start % needed == 0)
    return success();
  InFlightDiagnostic error =
      emitError(op.getLoc(), "on Vulkan each row of this matrix must start at "
                             "a multiple of ")
      << needed << " bytes, but ";
  if (stride % needed)
    return error << "they are " << stride << " apart; pad the memref's rows";
  return error << "the first is at " << start
               << "; copy the tile to workgroup memory first";
}

LogicalResult spv::device::checkMatrixAlignment(ModuleOp module) {
  for (Operation *op :
       collect<gpu::SubgroupMmaLoadMatrixOp, gpu::SubgroupMmaStoreMatrixOp>(
           module)) {
    auto load = dyn_cast<gpu::SubgroupMmaLoadMatrixOp>(op);
    auto store = dyn_cast<gpu::SubgroupMmaStoreMatrixOp>(op);
    if (failed(
            load ? checkAlignment(load, load.getSrcMemref(), load.getRes())
                 : checkAlignment(store, store.getDstMemref(), store.getSrc())))
      return failure();
  }
  return success();
}

/// A load, or a store of `matrix`. The stride counts the memref's elements.
template <typename Op>
static Value accessMemory(DescriptorBuilder &builder, Op op, Value memref,
                          Type type, Value matrix) {
  SmallVector<Value> operands = {builder.getAddress(memref, op.getIndices())};
  if (matrix)
    operands.push_back(builder.toLLVM(matrix));
  Value layout = builder.i32(op.getTranspose().value_or(false)
                                 ? CooperativeMatrixLayout::ColumnMajorKHR
                                 : CooperativeMatrixLayout::RowMajorKHR);
  operands.append({layout, builder.i32(op.getLeadDimension().getSExtValue())});
  spvk::InstOp call = builder.call(matrix ? Inst::CooperativeMatrixStoreKHR
                                          : Inst::CooperativeMatrixLoadKHR,
                                   type, operands);
  call.setPointee(0, builder.convertType(
                         cast<MemRefType>(memref.getType()).getElementType()));
  return matrix ? Value() : call->getResult(0);
}

static Value multiply(DescriptorBuilder &builder, gpu::SubgroupMmaComputeOp op,
                      Type type) {
  using Flags = CooperativeMatrixOperands;
  constexpr Flags kSignedOperand[] = {Flags::MatrixASignedComponentsKHR,
                                      Flags::MatrixBSignedComponentsKHR,
                                      Flags::MatrixCSignedComponentsKHR};
  SmallVector<Value> operands;
  Flags signs = Flags::NoneKHR;
  for (auto [operand, flag] :
       llvm::zip_equal(op->getOperands(), kSignedOperand)) {
    operands.push_back(builder.toLLVM(operand));
    if (cast<MMAMatrixType>(operand.getType())
            .getElementType()
            .isSignedInteger())
      signs = signs | flag;
  }
  // With any signed operand, the sums are signed too.
  if (signs != Flags::NoneKHR)
    operands.push_back(builder.i32(signs | Flags::MatrixCSignedComponentsKHR |
                                   Flags::MatrixResultSignedComponentsKHR));
  return builder.instruction(Inst::CooperativeMatrixMulAddKHR, type, operands);
}

static Value applyElementwise(DescriptorBuilder &builder,
                              gpu::SubgroupMmaElementwiseOp op, Type type) {
  SmallVector<Value> operands = llvm::map_to_vector(
      op.getArgs(), [&](Value each) { return builder.toLLVM(each); });
  Elementwise kind = op.getOpType();
  size_t arity =
      llvm::is_contained(
          {Elementwise::EXTF, Elementwise::NEGATEF, Elementwise::NEGATES}, kind)
          ? 1
          : 2;
  Type element = getSignless(cast<MMAMatrixType>(op.getType()));
  if (operands.size() != arity ||
      gpu::stringifyMMAElementwiseOp(kind).ends_with("f") !=
          isa<FloatType>(element) ||
      (kind == Elementwise::EXTF) == (operands[0].getType() == type)) {
    emitError(op.getLoc(), "the operands or the result do not suit '")
        << gpu::stringifyMMAElementwiseOp(kind) << "'";
    return nullptr;
  }
  for (auto [known, name] : kInstructions)
    if (known == kind)
      return builder.instruction(name, type, operands);

  // No instruction takes the maximum of matrices. Each lane does its own share.
  Value length = builder.instruction(Inst::CooperativeMatrixLengthKHR,
                                     builder.getI32Type(), operands[0]);
  return builder.loop(
      builder.i32(0), length, builder.i32(1), operands[0],
      [&](Value index, Value result) {
        SmallVector<Value> pair =
            llvm::map_to_vector(operands, [&](Value each) {
              return builder.instruction(Inst::VectorExtractDynamic, element,
                                         {each, index});
            });
        Value chosen = builder.makeNamed(
            kind == Elementwise::MAXF ? "arith.maximumf" : "arith.minimumf",
            pair);
        return builder.instruction(Inst::VectorInsertDynamic, type,
                                   {result, chosen, index});
      });
}

/// Extracts from `operands[0]`, or inserts `operands[1]` into it.
static Value accessElement(DescriptorBuilder &builder, Type type,
                           SmallVector<Value> operands, ValueRange indices) {
  if (indices.size() != 1) {
    emitError(builder.getLoc(), "a lane's share of a matrix takes one index");
    return nullptr;
  }
  for (Value &operand : operands)
    operand = builder.toLLVM(operand);
  bool inserts = operands.size() == 2;
  operands.push_back(builder.convert(indices[0], builder.getI32Type()));
  return builder.instruction(inserts ? Inst::VectorInsertDynamic
                                     : Inst::VectorExtractDynamic,
                             type, operands);
}

LogicalResult spv::device::lowerMatrices(ModuleOp module,
                                         const TargetEnv &target,
                                         const LLVMTypeConverter &converter) {
  using namespace gpu;
  for (Operation *op :
       collect<SubgroupMmaComputeOp, SubgroupMmaConstantMatrixOp,
               SubgroupMmaElementwiseOp, SubgroupMmaExtractThreadLocalOp,
               SubgroupMmaInsertThreadLocalOp, SubgroupMmaLoadMatrixOp,
               SubgroupMmaStoreMatrixOp>(module)) {
    if (failed(checkTypes(op, target)))
      return failure();
    DescriptorBuilder builder(converter, op);
    if (auto store = dyn_cast<SubgroupMmaStoreMatrixOp>(op)) {
      accessMemory(builder, store, store.getDstMemref(), nullptr,
                   store.getSrc());
      op->erase();
      continue;
    }
    Type type = builder.convertType(op->getResultTypes()[0]);
    Value result =
        llvm::TypeSwitch<Operation *, Value>(op)
            .Case([&](SubgroupMmaLoadMatrixOp load) {
              return accessMemory(builder, load, load.getSrcMemref(), type,
                                  nullptr);
            })
            .Case([&](SubgroupMmaComputeOp product) {
              return multiply(builder, product, type);
            })
            .Case([&](SubgroupMmaElementwiseOp elementwise) {
              return applyElementwise(builder, elementwise, type);
            })
            .Case([&](SubgroupMmaExtractThreadLocalOp read) {
              return accessElement(builder, type, {read.getMatrix()},
                                   read.getIndices());
            })
            .Case([&](SubgroupMmaInsertThreadLocalOp write) {
              return accessElement(builder, type,
                                   {write.getMatrix(), write.getValue()},
                                   write.getIndices());
            })
            .Default([&](Operation *splat) {
              return builder.instruction(Inst::CompositeConstruct, type,
                                         builder.toLLVM(splat->getOperand(0)));
            });
    if (!result)
      return failure();
    replaceOp(op, builder.retype(result, op->getResultTypes()[0]));
  }
  return success();
}
