//===- ExtractBits.h - Hiding a value from a driver's optimizer -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_EXTRACTBITS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_EXTRACTBITS_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// Gives `count` bits from the low word of `value`, as an i32. The optimizer of
/// NVIDIA's driver does not look through this, but its code generator does.
inline Value extractBits(Emitter &emit, Value value, int64_t first,
                         int64_t count, bool isSigned = false) {
  Value word = emit.resize(value, 32);
  return emit.instruction(
      isSigned ? Inst::BitFieldSExtract : Inst::BitFieldUExtract,
      word.getType(), {word, emit.word(first), emit.word(count)});
}

/// Gives the same integer, or vector of them, by way of `extractBits`.
inline Value hideInteger(Emitter &emit, Value value) {
  Type type = value.getType();
  if (unsigned width = getWidth(type); width < 64)
    return emit.resize(extractBits(emit, value, 0, width), width);
  if (isa<VectorType>(type))
    return emit.compose(
        type, llvm::map_to_vector(emit.members(value), [&](Value lane) {
          return hideInteger(emit, lane);
        }));
  Value words = emit.bitcast(value, VectorType::get(2, emit.getI32Type()));
  return emit.bitcast(extractBits(emit, words, 0, 32), type);
}

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_EXTRACTBITS_H
