//===- Resources.h - The resources of a module, and their bindings --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_HLSL_RESOURCES_H
#define SPVDIALECT_LIB_CONVERSION_HLSL_RESOURCES_H

#include "HLSL.h"

#include <deque>
#include <map>

namespace mlir::spv::hlsl {

struct Resource {
  /// What a handle that is chosen at run time holds.
  uint32_t id;
  Location location;
  std::string name;
  LLVM::LLVMTargetExtType handleType;
  Register place;
  /// The number of descriptors, or 0 for an array that the host sizes.
  uint32_t count;
  /// Made at the first access, so that an unused resource needs no binding.
  LLVM::GlobalOp global = {};

  bool isTyped() const {
    return handleType.getExtTypeName() != "spirv.VulkanBuffer";
  }
  /// Whether a pointer is all that an access needs.
  bool isPlainBuffer() const { return !isTyped() && count == 1; }
  /// A buffer's element, or the scalar that a typed buffer's texels have.
  Type getElementType() const;
};

class Resources {
public:
  explicit Resources(mlir::ModuleOp module) : module(module), symbols(module) {}

  /// The resource whose handle `call` makes. `counted` is the buffer, if this
  /// is its counter. Null after an error.
  Resource *get(LLVM::CallIntrinsicOp call, Resource *counted);
  LLVM::GlobalOp getGlobal(Resource &resource);
  /// Gives each implicit resource the first binding that is free in its set.
  LogicalResult assignBindings();

private:
  std::string getName(Value text);

  mlir::ModuleOp module;
  SymbolTable symbols;
  std::deque<Resource> all;
  std::map<std::tuple<bool, uint32_t, uint32_t, std::string>, Resource *> known;
};

} // namespace mlir::spv::hlsl

#endif // SPVDIALECT_LIB_CONVERSION_HLSL_RESOURCES_H
