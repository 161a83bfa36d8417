//===- Matrices.cpp - gpu.subgroup_mma_* as cooperative matrices ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Matrices.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/IR/Lanes.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;
using gpu::MMAMatrixType;
using Elementwise = gpu::MMAElementwiseOp;
using Use = CooperativeMatrixUse;

/// Kernels that state no subgroup size mostly assume NVIDIA's.
constexpr uint64_t kDefaultLanes = 32;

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

Type spv::device::getSignlessElement(MMAMatrixType type) {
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

Type Matrices::convertType(MMAMatrixType type) const {
  if (lanes)
    return getShareType(type, lanes);
  return LLVM::LLVMTargetExtType::get(
      type.getContext(), "spirv.CooperativeMatrixKHR", getSignlessElement(type),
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
         (element.empty() || element == debugString(getSignlessElement(type)));
}

/// Whether the target has the matrices of `op`, as far as it says.
static bool hasTypes(Operation *op, const TargetEnv &target) {
  SmallVector<MMAMatrixType> types;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto matrix = dyn_cast<MMAMatrixType>(value.getType()))
      types.push_back(matrix);
  for (MMAMatrixType type : types)
    if (type.getElementType().isF16() && !target.allows(Capability::Float16))
      return false;

  ArrayRef<MatrixShape> shapes = target.getMatrixShapes();
  // The matrices of a product must belong to one shape.
  size_t together = isa<gpu::SubgroupMmaComputeOp>(op) ? types.size() : 1;
  ArrayRef<MMAMatrixType> checked = ArrayRef(types).take_back(together);
  // OpenCL drivers seldom have matrices, so there the target must ask for them.
  if (shapes.empty())
    return target.isVulkan()
               ? target.allows(Capability::CooperativeMatrixKHR)
               : target.requests(Capability::CooperativeMatrixKHR);
  return target.allows(Capability::CooperativeMatrixKHR) &&
         llvm::any_of(shapes, [&](const MatrixShape &shape) {
           return llvm::all_of(
               checked, [&](auto type) { return isPartOf(type, shape); });
         });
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

static LogicalResult checkAlignment(Operation *op) {
  if (auto load = dyn_cast<gpu::SubgroupMmaLoadMatrixOp>(op))
    return checkAlignment(load, load.getSrcMemref(), load.getRes());
  if (auto store = dyn_cast<gpu::SubgroupMmaStoreMatrixOp>(op))
    return checkAlignment(store, store.getDstMemref(), store.getSrc());
  return success();
}

/// Refuses what upstream's verifiers let through.
static LogicalResult checkOperands(Operation *op) {
  auto read = dyn_cast<gpu::SubgroupMmaExtractThreadLocalOp>(op);
  auto write = dyn_cast<gpu::SubgroupMmaInsertThreadLocalOp>(op);
  if ((read && read.getIndices().size() != 1) ||
      (write && write.getIndices().size() != 1))
    return emitError(op->getLoc(),
                     "a lane's share of a matrix takes one index");
  auto elementwise = dyn_cast<gpu::SubgroupMmaElementwiseOp>(op);
  if (!elementwise)
    return success();
  Elementwise kind = elementwise.getOpType();
  size_t arity =
      llvm::is_contained(
          {Elementwise::EXTF, Elementwise::NEGATEF, Elementwise::NEGATES}, kind)
          ? 1
          : 2;
  auto result = cast<MMAMatrixType>(elementwise.getType());
  auto suits = [&](Type type) {
    auto operand = cast<MMAMatrixType>(type);
    return operand.getShape() == result.getShape() &&
           gpu::stringifyMMAElementwiseOp(kind).ends_with("f") ==
               isa<FloatType>(operand.getElementType()) &&
           (kind == Elementwise::EXTF
                ? isa<FloatType>(result.getElementType()) &&
                      operand.getElementType() != result.getElementType()
                : getSignlessElement(operand) == getSignlessElement(result) &&
                      getUse(operand) == getUse(result));
  };
  if (op->getNumOperands() != arity ||
      !llvm::all_of(op->getOperandTypes(), suits))
    return emitError(op->getLoc(), "the operands or the result do not suit '")
           << gpu::stringifyMMAElementwiseOp(kind) << "'";
  return success();
}

/// The lanes that share an emulated matrix in the function around `op`.
static unsigned countLanes(Operation *op) {
  Operation *function = op->getParentOfType<func::FuncOp>();
  uint64_t lanes = getNumber(function, spvk::kSubgroupSize);
  if (!lanes)
    lanes =
        std::max<uint64_t>(kDefaultLanes, getNumber(function, spvk::kMinLanes));
  return llvm::MinAlign(llvm::MinAlign(lanes, kMaxWarpSize),
                        getKnownGroupSize(op).value_or(0));
}

/// A warp that lacks lanes would lack a part of each matrix.
static void trapOnPartialWarps(func::FuncOp function, unsigned lanes) {
  DeviceBuilder builder(function.getLoc(), &function.front());
  Value count = builder.index(1);
  for (gpu::Dimension axis :
       {gpu::Dimension::x, gpu::Dimension::y, gpu::Dimension::z})
    count = builder.mul(count, gpu::BlockDimOp::create(builder, axis));
  Value excess = builder.bitAnd(count, builder.index(lanes - 1));
  builder.ifThen(builder.ult(builder.index(0), excess), [&] {
    emitTrap(builder, builder.getLoc(),
             "this kernel's matrices need a group size that is a multiple of " +
                 Twine(lanes));
  });
}

FailureOr<Matrices> Matrices::plan(ModuleOp module, const TargetEnv &target) {
  using namespace gpu;
  Matrices matrices;
  matrices.ops =
      collect<SubgroupMmaComputeOp, SubgroupMmaConstantMatrixOp,
              SubgroupMmaElementwiseOp, SubgroupMmaExtractThreadLocalOp,
              SubgroupMmaInsertThreadLocalOp, SubgroupMmaLoadMatrixOp,
              SubgroupMmaStoreMatrixOp>(module);
  bool isEmulated = !llvm::all_of(
      matrices.ops, [&](Operation *op) { return hasTypes(op, target); });
  for (Operation *op : matrices.ops) {
    if (failed(checkOperands(op)) ||
        (!isEmulated && target.isVulkan() && failed(checkAlignment(op))))
      return failure();
    if (!isEmulated)
      continue;
    unsigned lanes = countLanes(op);
    if (matrices.lanes && lanes != matrices.lanes)
      return emitError(op->getLoc(), "the target lacks this module's matrices, "
                                     "and the emulation needs subgroups of ")
             << lanes << " lanes here but of " << matrices.lanes
             << " in another kernel; put the kernels in separate modules";
    matrices.lanes = lanes;
    setNumber(op->getParentOfType<func::FuncOp>(), spvk::kExactLanes, lanes);
    spvk::kWarps.set(module);
  }
  return matrices;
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
  Type element = getSignlessElement(cast<MMAMatrixType>(op.getType()));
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
  for (Value &operand : operands)
    operand = builder.toLLVM(operand);
  bool inserts = operands.size() == 2;
  operands.push_back(builder.convert(indices[0], builder.getI32Type()));
  return builder.instruction(inserts ? Inst::VectorInsertDynamic
                                     : Inst::VectorExtractDynamic,
                             type, operands);
}

static Value emitCooperative(DescriptorBuilder &builder, Operation *op) {
  using namespace gpu;
  if (auto store = dyn_cast<SubgroupMmaStoreMatrixOp>(op))
    return accessMemory(builder, store, store.getDstMemref(), nullptr,
                        store.getSrc());
  Type type = builder.convertType(op->getResultTypes()[0]);
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](SubgroupMmaLoadMatrixOp load) {
        return accessMemory(builder, load, load.getSrcMemref(), type, nullptr);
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
}

LogicalResult Matrices::lower(const LLVMTypeConverter &converter) const {
  DenseSet<Operation *> guarded;
  for (Operation *op : ops) {
    if (auto function = op->getParentOfType<func::FuncOp>();
        lanes && !getKnownGroupSize(op) && guarded.insert(function).second)
      trapOnPartialWarps(function, lanes);
    DescriptorBuilder builder(converter, op);
    FailureOr<Value> result = lanes ? emulateMatrixOp(builder, op, lanes)
                                    : emitCooperative(builder, op);
    if (failed(result))
      return failure();
    if (*result)
      replaceOp(op, builder.retype(*result, op->getResultTypes()[0]));
    else
      op->erase();
  }
  return success();
}
