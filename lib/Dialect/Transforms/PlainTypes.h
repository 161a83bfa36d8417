//===- PlainTypes.h - Types without their explicit layouts ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_TRANSFORMS_PLAINTYPES_H
#define SPVDIALECT_LIB_DIALECT_TRANSFORMS_PLAINTYPES_H

#include "SpvDialect/Dialect/IR/Types.h"

namespace mlir::spv::detail {

/// From SPIR-V 1.5 on, Vulkan forbids offsets and strides in the types of
/// Function and Private memory. This finds the types to use there instead.
class PlainTypes {
public:
  /// Returns `type` itself if nothing in it has a layout. A pointer's pointee
  /// changes only if it lies in Function or Private memory.
  Type get(Type type);

private:
  Type compute(Type type);

  DenseMap<Type, Type> known;
};

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_TRANSFORMS_PLAINTYPES_H
