//===- Passes.h - From the GPU dialect to spv -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_GPUTOSPV_PASSES_H
#define SPVDIALECT_CONVERSION_GPUTOSPV_PASSES_H

#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"

/// Adds the dialects that the front end's stages create ops of.
void registerDeviceDialects(DialectRegistry &registry);

/// Adds those, and the others that files with GPU kernels commonly hold.
void registerGPUInputDialects(DialectRegistry &registry);

/// The `gpu.module`s in `root`, however deep.
SmallVector<Operation *> findGPUModules(Operation *root);

/// The `spv.module` that an earlier conversion left in `gpuModule`, or null.
Operation *findConvertedModule(Operation *gpuModule);

/// Reports a `gpu.launch`, whose body would otherwise be passed over.
LogicalResult checkKernelsAreOutlined(Operation *root);

/// The target that `target`, an entry of the module's list, stands for. Without
/// one, the target that the attributes on and around the module name.
std::string getGPUTargetEnv(Operation *gpuModule, Attribute target = nullptr);

/// The bits of an `index` in `gpuModule`, if no option says.
unsigned getDefaultIndexBitwidth(Operation *gpuModule, const TargetEnv &target);
LogicalResult checkIndexBitwidth(unsigned bits, Location location);

/// Copies `gpuModules` into one builtin module. Functions become `func.func`s,
/// and their attributions become allocations. Returns null after an error.
OwningOpRef<mlir::ModuleOp> extractKernels(ArrayRef<Operation *> gpuModules,
                                           bool hasBindings);

// The rest involves the whole lowering, and is defined in lib/Compiler.

/// Adds the dialects that the whole lowering creates ops of.
void registerGPUToSpvDependencies(DialectRegistry &registry);
void loadGPUToSpvDependencies(MLIRContext *context);

/// Compiles `gpuModules`, which it leaves as they are, into a new module that
/// holds one `spv.module`. Returns null after an error.
OwningOpRef<mlir::ModuleOp>
compileGPUModules(ArrayRef<Operation *> gpuModules,
                  const ConvertGPUToSpvPassOptions &options);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_GPUTOSPV_PASSES_H
