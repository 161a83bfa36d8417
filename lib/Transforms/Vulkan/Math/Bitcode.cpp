//===- Bitcode.cpp - The embedded builtin library -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"

#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace mlir::spv {

void registerLibraryDependencies(DialectRegistry &registry) {
  registry.insert<DLTIDialect, LLVM::LLVMDialect, spvk::SpvkDialect>();
  registerLLVMDialectImport(registry);
}

namespace library {

alignas(uint32_t) static constexpr unsigned char kBitcode[] = {
#include "Library.bc.inc"
};

/// Leaves the bare code of `function`, and adds its callees to `needed`.
static void strip(llvm::Function &function,
                  SetVector<llvm::Function *> &needed) {
  function.setAttributes({});
  function.setCallingConv(llvm::CallingConv::C);
  for (llvm::Instruction &instruction :
       llvm::make_early_inc_range(llvm::instructions(function))) {
    instruction.dropUnknownNonDebugMetadata();
    if (auto *call = dyn_cast<llvm::CallInst>(&instruction)) {
      call->setAttributes({});
      call->setCallingConv(llvm::CallingConv::C);
      needed.insert(call->getCalledFunction());
    }
    // The library computes only with well-defined values.
    if (isa<llvm::FreezeInst>(instruction)) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  }
}

static llvm::Expected<std::unique_ptr<llvm::Module>>
readFunctions(ArrayRef<StringRef> names, StringRef prefix,
              llvm::LLVMContext &context) {
  StringRef bytes(reinterpret_cast<const char *>(kBitcode), sizeof(kBitcode));
  auto module = llvm::getLazyBitcodeModule({bytes, "library"}, context);
  if (!module)
    return module;

  SetVector<llvm::Function *> needed;
  for (StringRef name : names) {
    llvm::Function *function = (*module)->getFunction(name);
    if (!function)
      return llvm::createStringError("it has no function '" + name + "'");
    needed.insert(function);
  }
  for (size_t next = 0; next < needed.size(); ++next) {
    if (llvm::Error error = needed[next]->materialize())
      return error;
    strip(*needed[next], needed);
  }

  for (llvm::Function &function : llvm::make_early_inc_range(**module)) {
    if (!needed.contains(&function)) {
      function.eraseFromParent();
    } else if (!function.isDeclaration()) {
      function.setComdat(nullptr);
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.setName(prefix + function.getName().str());
    }
  }
  while (!(*module)->named_metadata_empty())
    (*module)->named_metadata_begin()->eraseFromParent();
  (*module)->setDataLayout("");
  return module;
}

OwningOpRef<ModuleOp> loadFunctions(ArrayRef<StringRef> names, StringRef prefix,
                                    Location location) {
  llvm::LLVMContext context;
  auto read = readFunctions(names, prefix, context);
  if (!read) {
    emitError(location, "cannot load the builtin library: ")
        << llvm::toString(read.takeError());
    return nullptr;
  }
  OwningOpRef<ModuleOp> module = translateLLVMIRToModule(
      std::move(*read), location.getContext(), /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (!module)
    return nullptr;

  // The undefined functions are instructions, named SET.NAME.TYPE.
  module->walk([&](Operation *op) {
    op->setLoc(location);
    auto call = dyn_cast<LLVM::CallOp>(op);
    if (call && !call.getCallee()->starts_with(prefix)) {
      auto [set, name] = call.getCallee()->rsplit('.').first.split('.');
      Inst inst =
          lookupInstruction(
              set == "glsl" ? InstructionSet::GLSL : InstructionSet::Core, name)
              ->inst;
      call.getResult().replaceAllUsesWith(Emitter(op).instruction(
          inst, call.getResult().getType(), call.getArgOperands()));
      op->erase();
    } else if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op)) {
      if (function.isExternal())
        op->erase();
    }
  });
  return module;
}

} // namespace library
} // namespace mlir::spv
