//===- ShaderForm.h - How the LLVM dialect describes a shader's memory ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// The stages of the Vulkan lowering talk to each other through these address
// spaces and attributes. docs/vulkan.md describes them.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_SHADERFORM_H
#define SPVDIALECT_CONVERSION_SHADERFORM_H

#include "SpvDialect/Target/Reflection/Reflection.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::spv {

/// The numbers are those that clang gives HLSL's memory.
enum ShaderAddressSpace : unsigned {
  /// A global variable of which each invocation has a copy.
  kInvocationSpace = 10,
  kStorageBufferSpace,
  kUniformSpace,
  kPushConstantSpace,
};

/// `array<i32: set, binding>`, on a kernel's argument or a global.
inline constexpr StringLiteral kBindingAttrName = "spv.binding";
/// On a kernel's value or buffer that comes in a uniform buffer: its bytes, or
/// 0 if they are not known.
inline constexpr StringLiteral kUniformAttrName = "spv.uniform";
/// On a kernel's value that must be among the first push constants.
inline constexpr StringLiteral kPushedAttrName = "spv.pushed";
/// A dictionary on a global that is a descriptor of the whole module.
inline constexpr StringLiteral kResourceAttrName = "spv.resource";
/// A dictionary on an argument that follows from another one.
inline constexpr StringLiteral kDerivedAttrName = "spv.derived";
/// On the module: the reflection so far, as JSON.
inline constexpr StringLiteral kReflectionAttrName = "spv.reflection";

/// On a global that stands for an argument: the name of its kernel.
inline constexpr StringLiteral kKernelAttrName = "spv.kernel";
/// On a kernel that reaches memory through device addresses.
inline constexpr StringLiteral kUsesAddressesAttrName = "spv.uses_addresses";
/// On an `inttoptr` whose operand is known to be a device address.
inline constexpr StringLiteral kDeviceAddressAttrName = "spv.device_address";
/// On a workgroup global: the specialization constant that counts its bytes.
inline constexpr StringLiteral kSizeIdAttrName = "spv.size_id";
/// On a buffer whose memory no other variable writes or, if it is written
/// itself, reads.
inline constexpr StringLiteral kRestrictAttrName = "spv.restrict";

/// An intrinsic that comes right before each access to an array of storage
/// buffers, with the index of the buffer. Until the translation, the array is
/// one global, whose resource has a `count` other than 1.
inline constexpr StringLiteral kPickBufferIntrinsic = "llvm.spv.pick.buffer";

/// Reports a module that has none, or a malformed one.
FailureOr<abi::Reflection> getReflection(Operation *module);
void setReflection(Operation *module, const abi::Reflection &reflection);

/// A number in one of the dictionaries above.
uint32_t getNumber(DictionaryAttr facts, StringRef name, uint32_t otherwise);

/// The kind of an image, a sampler or an array of them.
std::optional<abi::Kind> getDescriptorKind(Type type);

/// The id after that of every specialization constant in use.
uint32_t getFreeSpecId(Operation *module, const abi::Reflection &reflection);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_SHADERFORM_H
