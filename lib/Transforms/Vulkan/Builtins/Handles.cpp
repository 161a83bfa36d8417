//===- Handles.cpp - A kernel's images and samplers on Vulkan -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Handles.h"

namespace mlir::spv::shader {

bool isOpenCLImage(Type type) {
  return (isHandle(type, "Image") || isHandle(type, "SignedImage")) &&
         Image(type).get(kImageSampled) == 0;
}

KernelHandles::Uses &KernelHandles::getUses(BlockArgument image) {
  Uses &uses = images[image.getArgNumber()];
  if (!uses.original)
    uses.original = image.getType();
  return uses;
}

void KernelHandles::noteAccess(BlockArgument image, bool isWrite) {
  Uses &uses = getUses(image);
  (isWrite ? uses.isWritten : uses.isRead) = true;
}

Type KernelHandles::getViewType(const Uses &uses, Texel texel) const {
  Image image(uses.original);
  bool isStorage = uses.isWritten || AccessQualifier(image.get(kImageAccess)) !=
                                         AccessQualifier::ReadOnly;
  auto format = ImageFormat(image.get(kImageFormat));
  if (format == ImageFormat::Unknown && isStorage &&
      ((uses.isRead && options.readsNeedFormat) ||
       (uses.isWritten && options.writesNeedFormat)))
    format = std::array{ImageFormat::Rgba32f, ImageFormat::Rgba32i,
                        ImageFormat::Rgba32ui}[static_cast<size_t>(texel)];
  Builder builder(uses.original.getContext());
  return LLVM::LLVMTargetExtType::get(
      builder.getContext(),
      texel == Texel::Signed ? "spirv.SignedImage" : "spirv.Image",
      texel == Texel::Float ? Type(builder.getF32Type()) : builder.getI32Type(),
      {image.get(kImageDim), image.get(kImageDepth), image.isArray(),
       image.isMultisampled(), isStorage ? kStorageImage : kSampledImage,
       llvm::to_underlying(format)});
}

Value KernelHandles::addArgument(Type type, BlockArgument source,
                                 abi::Derivation::What what) {
  MLIRContext *context = kernel.getContext();
  addedAttributes.push_back(DictionaryAttr::get(
      context, NamedAttribute(spvk::kDerived.name,
                              spvk::DerivedAttr::get(
                                  context, {what, source.getArgNumber()}))));
  return kernel.front().addArgument(type, source.getLoc());
}

Value KernelHandles::getView(BlockArgument image, std::optional<Texel> texel) {
  Uses &uses = getUses(image);
  if (uses.views.empty()) {
    image.setType(getViewType(uses, texel.value_or(Texel::Float)));
    uses.views[texel.value_or(Texel::Float)] = image;
  }
  if (!texel)
    return image;
  Value &view = uses.views[*texel];
  if (!view)
    view = addArgument(getViewType(uses, *texel), image,
                       abi::Derivation::What::Alias);
  return view;
}

Value KernelHandles::getDerived(BlockArgument source,
                                abi::Derivation::What what) {
  Value &value = derived[{source.getArgNumber(), what}];
  if (!value)
    value =
        addArgument(IntegerType::get(kernel.getContext(), 32), source, what);
  return value;
}

void KernelHandles::finish() {
  for (BlockArgument argument : kernel.getArguments())
    if (isOpenCLImage(argument.getType()))
      getView(argument, std::nullopt);
  SmallVector<DictionaryAttr> attributes;
  kernel.getAllArgAttrs(attributes);
  llvm::append_range(attributes, addedAttributes);
  kernel.setFunctionType(LLVM::LLVMFunctionType::get(
      kernel.getFunctionType().getReturnType(),
      llvm::to_vector(kernel.front().getArgumentTypes())));
  kernel.setAllArgAttrs(attributes);
}

} // namespace mlir::spv::shader
