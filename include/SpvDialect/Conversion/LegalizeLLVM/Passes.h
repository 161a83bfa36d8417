//===- Passes.h - Legalization of the LLVM dialect --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These passes rewrite LLVM-dialect code into the "legal form": the types and
// operations that SPIR-V has. Passes.td defines that form under
// `verify-legal-llvm`.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LEGALIZELLVM_PASSES_H
#define SPVDIALECT_CONVERSION_LEGALIZELLVM_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

/// What the target has natively.
struct LegalizeOptions {
  /// Whether half values may stay. If not, they are emulated.
  bool nativeHalf = false;
  /// Vectors of 2, 3, 4, 8 and 16 elements are legal up to this length.
  unsigned maxVectorLength = 16;
  /// Whether double values may stay. If not, they can only be moved.
  bool nativeDouble = true;
};

/// Adds the passes that bring a module into the legal form.
void buildLegalizeLLVMPipeline(OpPassManager &manager,
                               const LegalizeOptions &options);

/// Registers each pass, and the whole pipeline as `legalize-llvm`.
void registerLegalizeLLVMPipeline();

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LEGALIZELLVM_PASSES_H
