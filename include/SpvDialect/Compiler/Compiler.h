//===- Compiler.h - From any input to a SPIR-V binary -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The interface for other compilers; docs/guides/embedding.md is its guide.
//
// Failures are reported through the context's diagnostic handlers. Threads may
// call these functions at the same time, each with a context of its own. They
// load the dialects that they need, so no pass may be running in that context.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_COMPILER_COMPILER_H
#define SPVDIALECT_COMPILER_COMPILER_H

#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "SpvDialect/Target/Reflection/Reflection.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlir {
class PassManager;
} // namespace mlir

namespace mlir::spv {

enum class InputLanguage : uint8_t {
  /// By a binary's magic number, the name's extension or the text's first word.
  Detect,
  /// Text or bitcode.
  LLVM,
  /// Text or bytecode.
  MLIR,
  /// A binary.
  SPIRV,
};

/// Adds to the target, debug format and so on of LLVMToSpvOptions.
struct CompileOptions : LLVMToSpvOptions {
  /// Reads settings such as "target-env=vulkan debug-info=lines reflect", which
  /// spaces or semicolons separate. They are named as in `--convert-to-spv`.
  static llvm::Expected<CompileOptions> parse(StringRef text);

  InputLanguage language = InputLanguage::Detect;
  /// The `gpu.module` to compile, instead of all.
  std::string gpuModule;
  /// The bits of an `index` in GPU kernels, or 0 for the default.
  unsigned indexBitwidth = 0;
  /// May add instrumentation to the pass manager of `compile`, or have it
  /// verify the IR after each stage, and not only the last.
  std::function<LogicalResult(PassManager &)> configurePasses;
  /// Turns a crash in the reader of bitcode or bytecode into an error. For
  /// that, the process's crash handlers are replaced while such input is read.
  /// It does not stop a reader that loops or writes astray, so compile hostile
  /// input with spv-compile.
  bool isolate = true;
  /// Promises that the context serves nothing but this one `compile` from
  /// bytes, in a process that then exits. The IR is leaked, and rare ops may
  /// stay unregistered.
  bool isOneShot = false;
};

struct CompiledModule {
  /// In the host's byte order.
  SmallVector<uint32_t, 0> words;
  /// Present if the options asked for it.
  std::optional<abi::Reflection> reflection;
  /// The target that the options or the input named. May be empty.
  std::string targetEnv;
};

/// Reads one input of any language, or links several that are LLVM IR or Kernel
/// binaries, and returns a verified module or null. A lone Kernel binary also
/// becomes the LLVM dialect if the options ask for what it cannot give, such as
/// a shader. The inputs need not outlive the call.
OwningOpRef<mlir::ModuleOp> parseInputs(ArrayRef<llvm::MemoryBufferRef> inputs,
                                        MLIRContext *context,
                                        const CompileOptions &options = {});

/// Adds `--convert-to-spv` to a manager of builtin modules. After it, the
/// module holds a `spv.module` for further passes or `compile`.
void buildPipeline(OpPassManager &manager, const CompileOptions &options = {});

/// Compiles a module of the LLVM, GPU or `spv` dialect, and sets what it
/// requires. The module is lowered in place, in part if that fails.
FailureOr<CompiledModule> compile(mlir::ModuleOp module,
                                  const CompileOptions &options = {});

/// Reads as `parseInputs` does, and compiles. A SPIR-V binary keeps its own
/// requirements unless the options name a target or drop something.
FailureOr<CompiledModule> compile(ArrayRef<llvm::MemoryBufferRef> inputs,
                                  MLIRContext *context,
                                  const CompileOptions &options = {});

/// Compiles a copy of an LLVM module.
FailureOr<CompiledModule> compile(const llvm::Module &module,
                                  MLIRContext *context,
                                  const CompileOptions &options = {});

/// Makes `--convert-to-spv` and `--spv-select-kernels` known by their flags.
/// `registerPasses` calls this.
void registerConvertToSpv();

} // namespace mlir::spv

#endif // SPVDIALECT_COMPILER_COMPILER_H
