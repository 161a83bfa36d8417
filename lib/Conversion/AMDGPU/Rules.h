//===- Rules.h - The tables of AMDGPU's intrinsics --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_AMDGPU_RULES_H
#define SPVDIALECT_LIB_CONVERSION_AMDGPU_RULES_H

#include "SpvDialect/Conversion/Vendor/Intrinsics.h"

namespace mlir::spv::amdgpu {

ArrayRef<vendor::Rule> getArithmeticRules();
ArrayRef<vendor::Rule> getDispatchRules();
ArrayRef<vendor::Rule> getMatrixRules();
ArrayRef<vendor::Rule> getWaveRules();

/// These rules need `splitBufferResources` to have run.
ArrayRef<vendor::Rule> getBufferRules();
/// Replaces each buffer resource, and each pointer into one, by a struct.
LogicalResult splitBufferResources(mlir::ModuleOp module);

/// Lowers the inline assembly that only waits, and refuses all other.
LogicalResult lowerAssembly(mlir::ModuleOp module);

/// The lanes of the module's waves. `calls` are all intrinsics.
FailureOr<unsigned> findWaveSize(mlir::ModuleOp module,
                                 ArrayRef<Operation *> calls);

/// Folds the loads of known fields from the dispatch packet and the implicit
/// arguments, and refuses those of other fields. `calls` are all intrinsics.
LogicalResult foldDispatchLoads(mlir::ModuleOp module,
                                ArrayRef<Operation *> calls);

} // namespace mlir::spv::amdgpu

#endif // SPVDIALECT_LIB_CONVERSION_AMDGPU_RULES_H
