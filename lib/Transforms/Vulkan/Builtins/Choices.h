//===- Choices.h - Choices between values that a shader cannot hold -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM merges two calls that differ in an image or a string into one call with
// a select or a phi. A shader can make that choice only between numbers.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_CHOICES_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_CHOICES_H

#include "Lowering.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv::shader {

class Choices {
public:
  /// `getNumber` must tell apart the alternatives that the caller does.
  explicit Choices(std::function<uint32_t(Value)> getNumber)
      : getNumber(std::move(getNumber)) {}

  /// What `value` may be, past selects and block arguments, leaving out undef.
  SmallVector<Value> getAlternatives(Value value);

  /// An i32 with the number of the alternative that `value` is.
  Value emitNumber(Emitter &e, Value value);

private:
  std::function<uint32_t(Value)> getNumber;
  DenseMap<Value, SmallVector<Value>> alternatives;
  DenseMap<Value, Value> numbers;
};

/// Erases the selects and block arguments of the types that `isErased` takes.
/// Nothing else may use them.
void eraseChoices(Region &body, function_ref<bool(Type)> isErased);

} // namespace mlir::spv::shader

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_BUILTINS_CHOICES_H
