//===- Translations.cpp - Registers the translations from and to LLVM IR --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/LLVMImport/Import.h"

#include "SpvDialect/Conversion/SpvToLLVM/Passes.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

void spv::registerLLVMIRTranslations() {
  static TranslateToMLIRRegistration importer(
      "import-llvm", "Translate LLVM IR, text or bitcode, to the LLVM dialect",
      [](llvm::SourceMgr &sources,
         MLIRContext *context) -> OwningOpRef<Operation *> {
        llvm::MemoryBufferRef input =
            *sources.getMemoryBuffer(sources.getMainFileID());
        // The tool that runs a translation decides what a crash does.
        ImportOptions options;
        options.isolate = false;
        return importLLVMIR(input, context, options).release().getOperation();
      });

  static TranslateFromMLIRRegistration exporter(
      "mlir-to-llvmir", "Translate the LLVM dialect to LLVM IR",
      [](Operation *op, raw_ostream &output) {
        llvm::LLVMContext context;
        std::unique_ptr<llvm::Module> module =
            translateModuleToLLVMIR(op, context);
        if (module)
          module->print(output, nullptr);
        return success(module != nullptr);
      },
      [](DialectRegistry &registry) {
        registry.insert<DLTIDialect>();
        registerBuiltinDialectTranslation(registry);
        registerLLVMDialectTranslation(registry);
        registerSpvDialectTranslation(registry);
      });
}
