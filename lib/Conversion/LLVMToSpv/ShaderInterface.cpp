//===- ShaderInterface.cpp - The variables and entry points of a shader ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

static AnnotationsAttr annotate(MLIRContext *context, Decoration decoration,
                                ArrayRef<Operand> parameters = {}) {
  return AnnotationsAttr::getOrNull(
      context, {}, DecorateAttr::get(context, decoration, parameters));
}

Type ModuleTranslator::getBlockType(LLVM::LLVMArrayType array) {
  MLIRContext *context = array.getContext();
  Type element = types.getValueType(array.getElementType());
  AnnotationsAttr stride =
      annotate(context, Decoration::ArrayStride,
               {static_cast<uint32_t>(layout.getSize(array.getElementType()))});
  Type member =
      array.getNumElements()
          ? Type(getArrayType(element, array.getNumElements(), stride))
          : RuntimeArrayType::get(context, element, stride);
  return StructType::get(context, member,
                         annotate(context, Decoration::Offset, {0U}),
                         annotate(context, Decoration::Block));
}

/// An array with enough elements for the bytes that the host asks for, or
/// that the emulation of warps needs.
Type ModuleTranslator::getSizedArrayType(LLVM::GlobalOp global) {
  auto number = [&](int64_t value) {
    return builder.getI32IntegerAttr(static_cast<int32_t>(value));
  };
  auto compute = [&](Inst inst, ArrayRef<Attribute> inputs) -> Attribute {
    SmallVector<Operand> operands = {uint32_t(getInfo(inst).opcode)};
    llvm::append_range(operands, inputs);
    return getSymbol(Inst::SpecConstantOp,
                     builder.getIntegerType(inst == Inst::IEqual ? 1 : 32),
                     operands);
  };
  IntegerAttr scratch = spvk::kWarpScratch.get(global);
  Attribute bytes = getSpecConstant(spvk::kSizeId.get(global).getInt(),
                                    number(scratch ? 0 : 1));
  if (scratch) {
    Attribute emulated = scratch;
    if (IntegerAttr items = spvk::kMaxGroupSize.get(global))
      emulated = number(scratch.getInt() * items.getInt());
    else if (options.reflection && options.reflection->groupSizeIds)
      for (uint32_t id : *options.reflection->groupSizeIds)
        emulated =
            compute(Inst::IMul, {emulated, getSpecConstant(id, number(1))});
    bytes = compute(Inst::Select, {compute(Inst::IEqual, {bytes, number(0)}),
                                   emulated, number(1)});
  }
  Type element = cast<LLVM::LLVMArrayType>(global.getType()).getElementType();
  auto size = static_cast<int64_t>(layout.getSize(element));
  bytes = compute(Inst::IAdd, {bytes, number(size - 1)});
  return ArrayType::get(element.getContext(), types.getValueType(element),
                        compute(Inst::UDiv, {bytes, number(size)}), nullptr);
}

LogicalResult ModuleTranslator::declareShaderVariable(LLVM::GlobalOp global) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getType());
  spvk::BindingAttr binding = spvk::kBinding.get(global);
  IntegerAttr sizeId = spvk::kSizeId.get(global);
  unsigned space = global.getAddrSpace();
  bool isBlock = space > kInvocationSpace;
  std::optional<StorageClass> storageClass =
      getDescriptorKind(global.getType()) ? StorageClass::UniformConstant
      : space > kGlobalSpace ? getStorageClassOf(space, /*isShader=*/true)
                             : std::nullopt;
  Type element =
      types.getValueType(array ? array.getElementType() : global.getType());
  if (!storageClass || !element || ((isBlock || sizeId) && !array))
    return emitError(global.getLoc(), "the variable ")
           << global.getSymNameAttr() << " has no form in a shader";

  Type type =
      !array    ? element
      : isBlock ? getBlockType(array)
      : sizeId  ? getSizedArrayType(global)
      : array.getNumElements()
          ? Type(getArrayType(element, array.getNumElements()))
          : RuntimeArrayType::get(global.getContext(), element, nullptr);
  spvk::ResourceAttr resource = spvk::kResource.get(global);
  if (uint32_t count = resource ? resource.getValue().count : 1;
      space == kStorageBufferSpace && count != 1)
    type = count ? Type(getArrayType(type, count))
                 : RuntimeArrayType::get(global.getContext(), type, nullptr);
  auto variable = GlobalVariableOp::create(builder, global.getSymNameAttr(),
                                           getPointerType(type, *storageClass));
  variable.setPrivate();
  variables[global.getSymNameAttr()] = variable;
  AnnotationList annotations(global.getContext());
  if (debugInfo)
    annotations.addName(global.getSymName());
  if (binding) {
    annotations.add(Decoration::DescriptorSet, {binding.getValue().set});
    annotations.add(Decoration::Binding, {binding.getValue().binding});
  }
  if (space == kStorageBufferSpace && binding) {
    annotations.add(shader->aliasedBindings.contains(binding)
                        ? Decoration::Aliased
                        : Decoration::Restrict);
    if (!shader->writableBindings.contains(binding))
      annotations.add(Decoration::NonWritable);
    else if (shader->ordersBuffers && !shader->usesVulkanMemoryModel)
      annotations.add(Decoration::Coherent);
  }
  if (shader->ordersImages && !shader->usesVulkanMemoryModel &&
      llvm::is_contained(
          {abi::Kind::StorageImage, abi::Kind::StorageTexelBuffer},
          getDescriptorKind(global.getType())))
    annotations.add(Decoration::Coherent);
  setAnnotations(variable, annotations.get());
  if (Attribute value = global.getValueOrNull()) {
    value = translateLiteral(global.getLoc(), value, global.getType(), types);
    if (!value)
      return failure();
    variable.setInitializerAttr(value);
  }
  return success();
}

/// The built-in overrides the size of every entry point.
void ModuleTranslator::addGroupSize(ArrayRef<uint32_t> specIds) {
  SmallVector<Operand> sizes;
  for (uint32_t id : specIds)
    sizes.emplace_back(getSpecConstant(id, builder.getI32IntegerAttr(1)));
  addDecoration(builder.createSymbol(
                    Inst::SpecConstantComposite, makeName("WorkgroupSize"),
                    VectorType::get(3, builder.getI32Type()), sizes),
                Decoration::BuiltIn, {BuiltIn::WorkgroupSize});
}

/// Asks for the float controls that LLVM's semantics need, as far as the target
/// is sure to have them.
void ModuleTranslator::addShaderModes(
    const abi::Kernel &kernel, function_ref<void(ArrayRef<Operand>)> add) {
  const TargetEnv &target = options.target;
  if (const auto &size = kernel.requiredGroupSize)
    add({ExecutionMode::LocalSize, (*size)[0], (*size)[1], (*size)[2]});
  for (uint32_t width : {16U, 32U, 64U}) {
    // Drivers differ most in how they round halves, those of matrices too.
    bool isExact = shader->exactFloatWidths & width;
    if (target.prefers(Capability::RoundingModeRTE) &&
        target.covers(Capability::RoundingModeRTE, width) &&
        ((shader->roundedFloatWidths & width) ||
         (isExact &&
          (width == 16 || target.requests(Capability::RoundingModeRTE)))))
      add({ExecutionMode::RoundingModeRTE, width});
    if (!isExact)
      continue;
    if (target.preservesSpecialFloats(width))
      add({ExecutionMode::SignedZeroInfNanPreserve, width});
    // Common drivers cannot promise this.
    if (target.requests(Capability::DenormPreserve) &&
        target.covers(Capability::DenormPreserve, width))
      add({ExecutionMode::DenormPreserve, width});
  }
}
