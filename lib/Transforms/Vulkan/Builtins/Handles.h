//===- Handles.h - A kernel's images and samplers on Vulkan -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_HANDLES_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_HANDLES_H

#include "Lowering.h"
#include "SpvDialect/Kernel/Builtins/Images.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

#include <map>

namespace mlir::spv::shader {

enum class Texel : uint8_t { Float, Signed, Unsigned };

using builtins::Image;

/// Whether `type` is an image that leaves open how it is used, as OpenCL's do.
bool isOpenCLImage(Type type);

/// Retypes a kernel's image arguments, and adds the arguments that its code
/// turns out to need.
class KernelHandles {
public:
  KernelHandles(LLVM::LLVMFuncOp kernel, const LowerImagesPassOptions &options)
      : kernel(kernel), options(options) {}

  /// All accesses must be noted before the first call of `getView`.
  void noteAccess(BlockArgument image, bool isWrite);

  /// The argument that shows `image` with such texels, or with any. An image
  /// that is accessed with several kinds gets one for each.
  Value getView(BlockArgument image, std::optional<Texel> texel);

  /// An i32 that the host derives from `source`.
  Value getDerived(BlockArgument source, abi::Derivation::What what);

  /// Retypes the images that have no view yet, and updates the signature.
  void finish();

private:
  struct Uses {
    Type original;
    bool isRead = false, isWritten = false;
    std::map<Texel, Value> views;
  };

  Uses &getUses(BlockArgument image);
  Type getViewType(const Uses &uses, Texel texel) const;
  Value addArgument(Type type, BlockArgument source,
                    abi::Derivation::What what);

  LLVM::LLVMFuncOp kernel;
  const LowerImagesPassOptions &options;
  std::map<unsigned, Uses> images;
  std::map<std::pair<unsigned, abi::Derivation::What>, Value> derived;
  SmallVector<DictionaryAttr> addedAttributes;
};

} // namespace mlir::spv::shader

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_HANDLES_H
