//===- Bitcode.cpp - The embedded builtin library -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"

#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Target/EmbeddedLibrary/Import.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {

void registerLibraryDependencies(DialectRegistry &registry) {
  registry.insert<spvk::SpvkDialect>();
  registerLibraryImport(registry);
}

namespace library {

alignas(uint32_t) static constexpr unsigned char kBitcode[] = {
#include "Library.bc.inc"
};

OwningOpRef<ModuleOp> loadFunctions(ArrayRef<StringRef> names, StringRef prefix,
                                    Location location) {
  OwningOpRef<ModuleOp> module =
      importLibraryFunctions(kBitcode, names, prefix, location);
  if (!module)
    return nullptr;

  // The undefined functions are instructions, named SET.NAME.TYPE.
  module->walk([&](Operation *op) {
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
