//===- CompilerDetail.h - What the compiler's files share -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_COMPILER_COMPILERDETAIL_H
#define SPVDIALECT_LIB_COMPILER_COMPILERDETAIL_H

#include "SpvDialect/Compiler/Compiler.h"

namespace mlir::spv {
class ModuleOp;
} // namespace mlir::spv

namespace mlir::spv::detail {

/// Never returns Detect.
InputLanguage getLanguage(llvm::MemoryBufferRef input,
                          const CompileOptions &options);

/// Refuses a value that means nothing, whether or not this input and target
/// have a use for the option.
LogicalResult checkOptions(MLIRContext *context, const CompileOptions &options);

/// What a module holds, which decides how it is lowered.
enum class Content : uint8_t { LLVM, GPU, Spv };

/// Fails on a kernel that no lowering would find.
FailureOr<Content> classify(mlir::ModuleOp module,
                            const CompileOptions &options);

/// Does what `buildPipeline` does, without loading the dialects of other
/// content, which takes longer than compiling a small kernel.
void addLowering(OpPassManager &manager, Content content,
                 const CompileOptions &options);

/// Verifies the result of a lowering, and lets another thread `read` it
/// meanwhile. So `read` may meet an op of wrong types, and must change nothing.
LogicalResult verifyWhile(spv::ModuleOp module,
                          function_ref<LogicalResult()> read);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_COMPILER_COMPILERDETAIL_H
