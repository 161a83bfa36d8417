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
                         int64_t count) {
  Value word = emit.resize(value, 32);
  return emit.instruction(Inst::BitFieldUExtract, word.getType(),
                          {word, emit.word(first), emit.word(count)});
}

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_EXTRACTBITS_H
