//===- KernelBinaries.cpp - Kernel binaries as LLVM IR --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A binary goes back to LLVM IR with `__spirv_*` calls, which can name every
// instruction. LLVM's linker then treats it as any other input.
//
//===----------------------------------------------------------------------===//

#include "KernelBinaries.h"

#include "SpvDialect/Conversion/SpvToLLVM/Passes.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"
#include "SpvDialect/Target/SPIRV/Words.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

namespace mlir::spv::detail {

/// The entry points that serve our own ABI start with this. The lowering makes
/// them anew.
static constexpr StringLiteral kHelperPrefix = "__spv_";

/// Nothing if the binary has none, or one that this release cannot read.
static std::optional<abi::Reflection>
findReflection(llvm::MemoryBufferRef bytes) {
  auto words = llvm::expectedToOptional(readWords(bytes.getBuffer()));
  if (!words)
    return std::nullopt;
  return llvm::expectedToOptional(abi::readReflection(*words))
      .value_or(std::nullopt);
}

bool needsLoweringAgain(spv::ModuleOp binary, llvm::MemoryBufferRef bytes,
                        const CompileOptions &options) {
  // The lowering reports a target that means nothing.
  std::optional<TargetEnv> target =
      llvm::expectedToOptional(TargetEnv::parse(options.targetEnv));
  if (!target || binary.getMemoryModel() != MemoryModel::OpenCL)
    return false;
  auto needsEmulation = [&](Capability capability) {
    return !target->allows(capability) &&
           llvm::is_contained({Capability::SubgroupShuffleINTEL,
                               Capability::SubgroupBufferBlockIOINTEL},
                              capability);
  };
  return target->isVulkan() ||
         llvm::any_of(binary.getRequirementsAttr().getCapabilities(),
                      needsEmulation) ||
         (options.reflect && !findReflection(bytes));
}

void addRequirements(spv::ModuleOp binary, std::string &target) {
  TargetEnv before = llvm::cantFail(TargetEnv::parse(target));
  RequirementsAttr declared = binary.getRequirementsAttr();
  for (Capability capability : declared.getCapabilities())
    if (!before.prefers(capability) && !stringifyCapability(capability).empty())
      target += ("+" + stringifyCapability(capability)).str();
  for (StringAttr name : declared.getExtensions())
    if (std::optional<Extension> extension = lookupExtension(name);
        extension && !before.allows(*extension))
      target += "+" + name.str();
}

/// Restores what only the reflection says about the module.
static LogicalResult applyReflection(mlir::ModuleOp module,
                                     const abi::Reflection &reflection) {
  SymbolTable symbols(module);
  for (const abi::Variable &variable : reflection.variables)
    if (auto global = symbols.lookup<LLVM::GlobalOp>(variable.name))
      global.setExternallyInitialized(true);
  if ((!reflection.constructors.empty() &&
       module.getOps<LLVM::GlobalCtorsOp>().empty()) ||
      (!reflection.destructors.empty() &&
       module.getOps<LLVM::GlobalDtorsOp>().empty()))
    return emitError(module.getLoc(),
                     "a binary of SPIR-V 1.0 with constructors or destructors "
                     "cannot be lowered again; give its LLVM IR instead");
  return success();
}

/// Makes `function` trap when it returns, if it has called `kTrapMarker`. In
/// between it has no effect, but may still have to reach its group's barriers.
static void restoreTraps(LLVM::LLVMFuncOp function) {
  SmallVector<LLVM::CallOp> markers = llvm::filter_to_vector(
      function.getOps<LLVM::CallOp>(), [](LLVM::CallOp call) {
        // The conversion adds a suffix to names that could be a builtin's.
        return call.getCallee().value_or("").split('.').first == kTrapMarker;
      });
  if (markers.empty())
    return;
  Emitter emit(&function.front().front());
  Type word = emit.getI32Type();
  Value hasTrapped = emit.allocate(word);
  emit.create<LLVM::StoreOp>(emit.word(0), hasTrapped);
  for (LLVM::CallOp marker : markers) {
    emit.setInsertionPoint(marker);
    emit.create<LLVM::StoreOp>(emit.word(1), hasTrapped);
    marker.erase();
  }
  for (auto exit : llvm::to_vector(function.getOps<LLVM::ReturnOp>())) {
    emit.setInsertionPoint(exit);
    emit.ifThen(emit.ne(emit.create<LLVM::LoadOp>(word, hasTrapped), 0),
                [&] { emit.create<LLVM::Trap>(); });
  }
}

FailureOr<std::string> convertToBitcode(mlir::ModuleOp parent,
                                        llvm::MemoryBufferRef bytes) {
  MLIRContext *context = parent.getContext();
  DialectRegistry registry;
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerSpvDialectTranslation(registry);
  context->appendDialectRegistry(registry);

  PassManager manager(context, mlir::ModuleOp::getOperationName());
  manager.addPass(createConvertSpvToLLVMPass({BuiltinForm::Spirv}));
  if (failed(manager.run(parent)))
    return failure();
  for (auto function :
       llvm::make_early_inc_range(parent.getOps<LLVM::LLVMFuncOp>()))
    if (function.getCConv() == LLVM::CConv::SPIR_KERNEL &&
        function.getSymName().starts_with(kHelperPrefix) &&
        SymbolTable::symbolKnownUseEmpty(function, parent))
      function.erase();
  llvm::for_each(parent.getOps<LLVM::LLVMFuncOp>(), restoreTraps);
  if (std::optional<abi::Reflection> reflection = findReflection(bytes);
      reflection && failed(applyReflection(parent, *reflection)))
    return failure();

  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> module =
      translateModuleToLLVMIR(parent, llvmContext, bytes.getBufferIdentifier());
  if (!module)
    return failure();
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*module, stream);
  return bitcode;
}

} // namespace mlir::spv::detail
