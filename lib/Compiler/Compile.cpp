//===- Compile.cpp - Lowers a module and serializes it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Conversion/Builtins/Passes.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Conversion/Vendor/Passes.h"
#include "SpvDialect/Dialect/IR/BasicOps.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"

using namespace mlir;
using spv::CompiledModule;
using spv::CompileOptions;
using spv::detail::Content;

/// Lowers a verified module to an `spv.module`. Gives what the module held.
static FailureOr<Content> lower(ModuleOp module,
                                const CompileOptions &options) {
  FailureOr<Content> content = spv::detail::classify(module, options);
  if (failed(content))
    return failure();
  PassManager manager(module.getContext(), ModuleOp::getOperationName());
  manager.enableVerifier(false);
  spv::detail::addLowering(manager, *content, options);
  if (options.configurePasses && failed(options.configurePasses(manager)))
    return failure();
  if (failed(manager.run(module)))
    return failure();
  return content;
}

/// `content` is what `root` held before its lowering.
static FailureOr<CompiledModule> emit(ModuleOp root, Content content,
                                      const CompileOptions &options) {
  CompiledModule result;
  spv::ModuleOp module = spv::findModule(root);
  auto serialize = [&] {
    return spv::serialize(module, result.words, {/*checkRequirements=*/false});
  };
  if (!module || failed(content == Content::Spv
                            ? serialize()
                            : spv::detail::verifyWhile(module, serialize)))
    return failure();
  result.targetEnv = options.targetEnv.empty()
                         ? module.getTargetEnv().value_or("").str()
                         : options.targetEnv;
  if (!options.reflect)
    return result;

  auto reflection = spv::abi::readReflection(result.words);
  if (!reflection)
    return emitError(module.getLoc(), llvm::toString(reflection.takeError()));
  if (!*reflection)
    return emitError(module.getLoc(), "this spv.module carries no reflection");
  result.reflection = std::move(*reflection);
  return result;
}

/// Whether the lowering of imported LLVM IR can do without the ops that
/// `SpvDialect::loadWithCommonOps` leaves out. Such an op arises only as debug
/// information, or where the input calls its instruction by name.
static bool needsOnlyCommonOps(ModuleOp module, const CompileOptions &options) {
  if (options.debugFormat != spv::DebugFormat::None)
    return false;
  return llvm::none_of(module.getOps<LLVM::LLVMFuncOp>(),
                       [](LLVM::LLVMFuncOp function) {
                         return function.getSymName().contains("__spirv_");
                       });
}

/// Imported LLVM IR names no target, but HLSL's has another default.
static bool mayTargetVulkan(ModuleOp module, const CompileOptions &options) {
  if (options.targetEnv.empty())
    return spv::isHLSL(module);
  std::optional<spv::TargetEnv> target =
      llvm::expectedToOptional(spv::TargetEnv::parse(options.targetEnv));
  return !target || target->isVulkan();
}

FailureOr<CompiledModule> spv::compile(mlir::ModuleOp module,
                                       const CompileOptions &options) {
  if (failed(detail::checkOptions(module.getContext(), options)) ||
      failed(verify(module)))
    return failure();
  FailureOr<Content> content = lower(module, options);
  if (failed(content))
    return failure();
  return emit(module, *content, options);
}

FailureOr<CompiledModule> spv::compile(ArrayRef<llvm::MemoryBufferRef> inputs,
                                       MLIRContext *context,
                                       const CompileOptions &options) {
  if (failed(detail::checkOptions(context, options)))
    return failure();
  OwningOpRef<mlir::ModuleOp> module = parseInputs(inputs, context, options);
  if (!module)
    return failure();
  llvm::scope_exit leak([&] {
    if (options.isOneShot)
      llvm::BuryPointer(module.release().getOperation());
  });

  InputLanguage language = detail::getLanguage(inputs[0], options);
  if (options.isOneShot && language == InputLanguage::LLVM &&
      needsOnlyCommonOps(*module, options)) {
    if (findVendor(*module) == Vendor::None && callsOnlyBasicBuiltins(*module))
      loadWithBasicOps(context, mayTargetVulkan(*module, options));
    else
      SpvDialect::loadWithCommonOps(context);
  }

  bool keepsRequirements = language == InputLanguage::SPIRV &&
                           !module->getOps<spv::ModuleOp>().empty() &&
                           options.targetEnv.empty() &&
                           options.gpuModule.empty() &&
                           options.entries.empty() && !options.onlyKernels;
  FailureOr<Content> content =
      keepsRequirements ? Content::Spv : lower(*module, options);
  if (failed(content))
    return failure();
  return emit(*module, *content, options);
}

FailureOr<CompiledModule> spv::compile(const llvm::Module &module,
                                       MLIRContext *context,
                                       const CompileOptions &options) {
  // The import changes its input and the input's LLVMContext. Bitcode is the
  // only way to copy a module into another.
  SmallString<0> bitcode;
  llvm::raw_svector_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  CompileOptions trusting = options;
  trusting.isolate = false;
  return compile(llvm::MemoryBufferRef(bitcode, module.getName()), context,
                 trusting);
}
