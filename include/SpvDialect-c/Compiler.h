//===- Compiler.h - The C interface to the compiler -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libSpvDialectC.so exports these functions, and MLIR's own for contexts, IR,
// diagnostics and passes. docs/guides/embedding.md is the guide.
//
// `options` are settings such as "target-env=vulkan reflect". No argument needs
// to end in a null character, or to outlive the call.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_C_COMPILER_H
#define SPVDIALECT_C_COMPILER_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Spv, spv);

/// Such as "0.1.0".
MLIR_CAPI_EXPORTED MlirStringRef mlirSpvGetVersion(void);

/// Adds the `spv` dialect and the dialects that convert to it.
MLIR_CAPI_EXPORTED void mlirSpvRegisterDialects(MlirDialectRegistry registry);

/// Makes the passes known to `mlirParsePassPipeline`.
MLIR_CAPI_EXPORTED void mlirSpvRegisterPasses(void);

/// The outcome of a compilation, good or bad. It owns what its functions
/// return, and the caller must destroy it.
typedef struct MlirSpvResult {
  void *ptr;
} MlirSpvResult;

/// Compiles LLVM IR, MLIR or a SPIR-V binary, in a context of its own. `name`
/// stands for the input in diagnostics. Any thread may call this at any time.
MLIR_CAPI_EXPORTED MlirSpvResult mlirSpvCompileBytes(MlirStringRef bytes,
                                                     MlirStringRef name,
                                                     MlirStringRef options);

/// Reads the same inputs into a module that the caller owns. On failure,
/// reports to the context's handlers and returns a null module.
MLIR_CAPI_EXPORTED MlirModule mlirSpvParseBytes(MlirContext context,
                                                MlirStringRef bytes,
                                                MlirStringRef name,
                                                MlirStringRef options);

/// Lowers `module` in place and serializes it. Diagnostics go to the handlers
/// of its context, and not into the result.
MLIR_CAPI_EXPORTED MlirSpvResult mlirSpvCompileModule(MlirModule module,
                                                      MlirStringRef options);

MLIR_CAPI_EXPORTED bool mlirSpvResultIsSuccess(MlirSpvResult result);

/// The binary, in the host's byte order. A failure has no words.
MLIR_CAPI_EXPORTED intptr_t mlirSpvResultGetNumWords(MlirSpvResult result);
MLIR_CAPI_EXPORTED const uint32_t *mlirSpvResultGetWords(MlirSpvResult result);

/// The kernels' ABI as JSON if the options said "reflect", and else empty.
MLIR_CAPI_EXPORTED MlirStringRef
mlirSpvResultGetReflection(MlirSpvResult result);

/// The errors and warnings, as spv-compile would print them.
MLIR_CAPI_EXPORTED MlirStringRef
mlirSpvResultGetDiagnostics(MlirSpvResult result);

MLIR_CAPI_EXPORTED void mlirSpvResultDestroy(MlirSpvResult result);

#ifdef __cplusplus
}
#endif

#endif // SPVDIALECT_C_COMPILER_H
