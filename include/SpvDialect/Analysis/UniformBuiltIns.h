//===- UniformBuiltIns.h - Where a built-in has one value -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_ANALYSIS_UNIFORMBUILTINS_H
#define SPVDIALECT_ANALYSIS_UNIFORMBUILTINS_H

#include "SpvDialect/Dialect/IR/Enums.h"

namespace mlir::spv {

/// Whether all the invocations of a workgroup, or of a subgroup, read the same
/// value from `variable`.
inline bool isUniform(BuiltIn variable, Scope scope) {
  static constexpr BuiltIn kUniformInWorkgroup[] = {
      BuiltIn::NumWorkgroups,   BuiltIn::WorkgroupSize,
      BuiltIn::WorkgroupId,     BuiltIn::SubgroupSize,
      BuiltIn::SubgroupMaxSize, BuiltIn::NumSubgroups,
      BuiltIn::DeviceIndex,     BuiltIn::GlobalSize,
      BuiltIn::GlobalOffset,    BuiltIn::EnqueuedWorkgroupSize,
      BuiltIn::WorkDim,         BuiltIn::NumEnqueuedSubgroups};
  return llvm::is_contained(kUniformInWorkgroup, variable) ||
         (scope == Scope::Subgroup && variable == BuiltIn::SubgroupId);
}

/// Whether `variable` is a position, which is uniform along each axis on which
/// a workgroup has one invocation.
inline bool isInvocationId(BuiltIn variable) {
  return variable == BuiltIn::LocalInvocationId ||
         variable == BuiltIn::GlobalInvocationId;
}

} // namespace mlir::spv

#endif // SPVDIALECT_ANALYSIS_UNIFORMBUILTINS_H
