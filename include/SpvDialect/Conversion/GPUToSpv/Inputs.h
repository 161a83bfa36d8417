//===- Inputs.h - Files as upstream's pipelines leave them ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_GPUTOSPV_INPUTS_H
#define SPVDIALECT_CONVERSION_GPUTOSPV_INPUTS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace mlir::spv {

/// Parses text or bytecode as `parseSourceFile` does. If the file has a
/// `gpu.module`, what lies outside its kernels may be of dialects that
/// `context` lacks. Such host code may be missing from the result.
OwningOpRef<mlir::ModuleOp> parseAroundHostCode(const llvm::SourceMgr &sources,
                                                MLIRContext *context);

/// For code without a `gpu.module`, a message that says how to get one, and its
/// place. Nothing if `root` has no `func.func`.
std::optional<std::pair<Location, std::string>>
explainMissingKernels(Operation *root);

/// Names each kernel after its module, if another of `gpuModules` has a kernel
/// of the same name. `extractKernels` needs this. Launches are not updated.
void renameSharedKernels(ArrayRef<Operation *> gpuModules);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_GPUTOSPV_INPUTS_H
