//===- ConvertDeviceCode.cpp - Converts kernels to the LLVM dialect -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DescriptorBuilder.h"
#include "DeviceForms.h"
#include "FlattenControlFlow.h"
#include "Matrices.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "Uniformity.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CONVERTDEVICECODEPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

static void lowerIds(ModuleOp module, bool isVulkan) {
  module.walk([&](Operation *op) {
    std::optional<BuiltIn> variable = getBuiltIn(op);
    if (!variable)
      return;
    DeviceBuilder builder(op);
    Value id;
    if (auto axis = op->getAttrOfType<gpu::DimensionAttr>("dimension")) {
      auto type =
          VectorType::get(3, builder.getIntegerType(isVulkan ? 32 : 64));
      id = LLVM::ExtractElementOp::create(
          builder, builder.builtIn(*variable, type),
          builder.i32(static_cast<int64_t>(axis.getValue())));
    } else {
      id = builder.builtIn(*variable);
    }
    replaceOp(op, builder.convert(id, builder.getIndexType()));
  });
}

/// Upstream promises that an address has no negative term, which is not so with
/// a negative stride or the offsets of a gather.
static void lowerElementAccesses(ModuleOp module,
                                 const LLVMTypeConverter &converter) {
  module.walk([&](Operation *op) {
    if (auto load = dyn_cast<memref::LoadOp>(op)) {
      DescriptorBuilder builder(converter, op);
      Value loaded = LLVM::LoadOp::create(
          builder, builder.convertType(load.getType()),
          builder.getAddress(load.getMemref(), load.getIndices()),
          load.getAlignment().value_or(0), /*isVolatile=*/false,
          load.getNontemporal());
      replaceOp(op, builder.retype(loaded, load.getType()));
    } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
      DescriptorBuilder builder(converter, op);
      Value address = builder.getAddress(store.getMemref(), store.getIndices());
      LLVM::StoreOp::create(builder, builder.toLLVM(store.getValue()), address,
                            store.getAlignment().value_or(0),
                            /*isVolatile=*/false, store.getNontemporal());
      op->erase();
    }
  });
}

/// Upstream would give the new descriptor an offset of 64 bits at either width.
static void lowerTypeCasts(ModuleOp module,
                           const LLVMTypeConverter &converter) {
  module.walk([&](vector::TypeCastOp op) {
    DescriptorBuilder builder(converter, op.getOperation());
    SmallVector<Value> origin(op.getMemRefType().getRank(), builder.index(0));
    replaceOp(op,
              builder.makeMemRef(op.getResultMemRefType(),
                                 builder.getAddress(op.getMemref(), origin)));
  });
}

static void convertWithUpstream(ModuleOp module,
                                const LLVMTypeConverter &converter) {
  MLIRContext *context = module.getContext();
  RewritePatternSet patterns(context);
  SymbolTableCollection symbols;
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(converter, patterns, &symbols);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  ConversionTarget llvm(*context);
  llvm.addLegalDialect<LLVM::LLVMDialect, spvk::SpvkDialect>();
  llvm.addLegalOp<ModuleOp, UnrealizedConversionCastOp>();

  // The caller reports what is left.
  (void)convertWithoutFolding(module, llvm, std::move(patterns));
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
}

static LogicalResult checkConverted(ModuleOp module) {
  Operation *left = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    // A cast is left only beside an unconverted op, which is better to report.
    if (op != module &&
        !isa<LLVM::LLVMDialect, spvk::SpvkDialect>(op->getDialect()) &&
        (!left || isa<UnrealizedConversionCastOp>(left)))
      left = op;
  });
  if (!left)
    return success();
  InFlightDiagnostic error = emitError(left->getLoc(), "'")
                             << left->getName() << "' has no lowering for (";
  llvm::interleaveComma(left->getOperandTypes(), error);
  error << ") -> (";
  llvm::interleaveComma(left->getResultTypes(), error);
  return error << ") on a device; "
               << (isa<gpu::GPUDialect>(left->getDialect())
                       ? "move it to the host, or into a kernel"
                       : "restate it on scalars, or on vectors of one "
                         "dimension and memrefs with a last stride of 1");
}

/// Upstream keeps the attribute of a constant whose type it converts.
static void retypeConstant(LLVM::ConstantOp op) {
  Type element = op.getType();
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(element))
    element = array.getElementType();
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(element));
  auto resize = [&](const APInt &bits) {
    return bits.sextOrTrunc(integer.getWidth());
  };
  Attribute value = op.getValue();
  if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
    if (integer && isa<FloatType>(dense.getElementType()))
      dense = dense.bitcast(integer);
    if (integer && dense.getElementType() != integer)
      dense = cast<DenseIntElementsAttr>(dense).mapValues(integer, resize);
    auto vector = dyn_cast<VectorType>(op.getType());
    value = vector ? dense.reshape(vector) : dense;
  } else if (auto number = dyn_cast<FloatAttr>(value); number && integer) {
    value = IntegerAttr::get(integer, number.getValue().bitcastToAPInt());
  } else if (auto whole = dyn_cast<IntegerAttr>(value); whole && integer) {
    value = IntegerAttr::get(integer, resize(whole.getValue()));
  }
  op.setValueAttr(value);
}

/// Upstream copies a loop's hints as a foreign attribute, which the branch's
/// own accessor does not see.
static void adoptLoopHints(LLVM::CondBrOp branch) {
  if (auto hints = dyn_cast_or_null<LLVM::LoopAnnotationAttr>(
          branch->removeDiscardableAttr(branch.getLoopAnnotationAttrName())))
    branch.setLoopAnnotationAttr(hints);
}

static void finishFunction(LLVM::LLVMFuncOp function) {
  if (function.isPrivate() && !function.isExternal())
    function.setLinkage(LLVM::Linkage::Internal);
  function->removeAttr(kGridSizeAttrName);
  auto blockSize = dyn_cast_or_null<DenseI32ArrayAttr>(
      function->removeAttr(kBlockSizeAttrName));
  if (!function->removeAttr(gpu::GPUDialect::getKernelFuncAttrName()))
    return;
  function.setCConv(LLVM::CConv::SPIR_KERNEL);
  if (blockSize)
    function.setReqdWorkGroupSizeAttr(blockSize);
  if (auto size = dyn_cast_or_null<IntegerAttr>(
          function->removeAttr(spvk::kSubgroupSize.name)))
    function.setIntelReqdSubGroupSizeAttr(size);
}

namespace {
struct ConvertDeviceCodePass
    : Stage<spv::impl::ConvertDeviceCodePassBase<ConvertDeviceCodePass>> {
  using Stage::Stage;

  LogicalResult run(ModuleOp module) override {
    spvk::TargetAttr stated = findTarget(module, "", "opencl");
    if (!stated || failed(requireForms(module, getArgument(),
                                       {kStridedMemRefs, kFixedStorage,
                                        kEmulatedSmallFloats, kExactMath})))
      return failure();
    const TargetEnv *target = &stated.getValue();
    bool isVulkan = target->getApi() == TargetEnv::Api::Vulkan;
    FailureOr<Matrices> matrices = Matrices::plan(module, *target);
    if (failed(matrices))
      return failure();
    LowerToLLVMOptions options(&getContext());
    options.overrideIndexBitwidth(indexBitwidth);
    LLVMTypeConverter converter(&getContext(), options);
    converter.addConversion(
        [&](gpu::MMAMatrixType type) { return matrices->convertType(type); });
    converter.addTypeAttributeConversion([](BaseMemRefType type, Attribute) {
      return Builder(type.getContext()).getI64IntegerAttr(0);
    });

    for (auto function : module.getOps<func::FuncOp>())
      if (gpu::GPUDialect::isKernel(function) && !function.isExternal() &&
          failed(applyKernelABI(function, converter)))
        return failure();
    if (failed(lowerStorage(module, converter)) ||
        failed(lowerAtomics(module, converter)) ||
        failed(matrices->lower(converter)))
      return failure();
    flattenControlFlow(module, indexBitwidth);
    lowerIds(module, isVulkan);
    lowerElementAccesses(module, converter);
    lowerTypeCasts(module, converter);
    convertWithUpstream(module, converter);
    if (failed(checkConverted(module)))
      return failure();

    module.walk([&](Operation *op) {
      if (auto constant = dyn_cast<LLVM::ConstantOp>(op))
        retypeConstant(constant);
      else if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
        finishFunction(function);
      else if (auto branch = dyn_cast<LLVM::CondBrOp>(op))
        adoptLoopHints(branch);
    });
    return success();
  }
};
} // namespace
