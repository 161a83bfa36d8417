//===- Types.h - The types of values and of elements ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_MODULE_TYPES_H
#define SPVDIALECT_LIB_RUNTIME_MODULE_TYPES_H

#include "SpvDialect-c/Runtime.h"
#include "SpvDialect/Target/Reflection/Reflection.h"

namespace mlir::spv::rt {

inline uint32_t getLanes(SpvRtType type) { return std::max(type.lanes, 1U); }

/// The bits that a type takes in memory, where three lanes take those of four.
inline uint64_t getBits(SpvRtType type) {
  return uint64_t{type.bits} * (type.lanes == 3 ? 4 : getLanes(type));
}

inline bool isInteger(SpvRtType type) {
  return type.kind == SpvRtTypeBool || type.kind == SpvRtTypeInt ||
         type.kind == SpvRtTypeUInt;
}

/// Returns a name such as "f32" or "4 x i8".
std::string getName(SpvRtType type);

/// Without a type in the reflection, the result is of unknown kind.
SpvRtType convertType(const std::optional<abi::NumberType> &type);

/// Whether lanes of the type `given` may be passed for those of `wanted`.
bool hasSuitableLanes(SpvRtType given, SpvRtType wanted);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_MODULE_TYPES_H
