//===- Translations.cpp - The translations to and from binaries -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::spv;

spv::ModuleOp spv::findModule(Operation *root, StringRef name) {
  SmallVector<spv::ModuleOp> all, matching;
  root->walk<WalkOrder::PreOrder>([&](spv::ModuleOp module) {
    all.push_back(module);
    if (name.empty() || module.getSymName() == name)
      matching.push_back(module);
    return WalkResult::skip();
  });
  if (matching.size() == 1)
    return matching.front();

  InFlightDiagnostic error = emitError(root->getLoc());
  if (all.empty())
    error << "the input holds no spv.module";
  else if (name.empty())
    error << "the input holds " << all.size()
          << " spv.modules; pick one with --spv-module=NAME";
  else
    error << "the input holds " << matching.size() << " spv.modules called @"
          << name;
  for (spv::ModuleOp module : all)
    error.attachNote(module.getLoc())
        << "this one is called " << module.getSymName().value_or("nothing");
  return nullptr;
}

void spv::registerBinaryTranslations(
    void (*registerDialects)(DialectRegistry &)) {
  static llvm::cl::opt<std::string> moduleName(
      "spv-module", llvm::cl::value_desc("name"),
      llvm::cl::desc("The spv.module to serialize, where there are several"));

  // MLIR's own wrappers would verify each module again.
  TranslateRegistration(
      "serialize-spirv", "Write an spv.module as a SPIR-V binary",
      [registerDialects](const std::shared_ptr<llvm::SourceMgr> &sources,
                         raw_ostream &out, MLIRContext *context) {
        DialectRegistry registry;
        registerDialects(registry);
        context->appendDialectRegistry(registry);
        auto root = parseSourceFile<mlir::ModuleOp>(sources, context);
        SmallVector<uint32_t, 0> words;
        spv::ModuleOp module = root ? findModule(*root, moduleName) : nullptr;
        if (!module || failed(serialize(module, words)))
          return failure();
        out.write(reinterpret_cast<const char *>(words.data()),
                  words.size_in_bytes());
        return success();
      });

  TranslateRegistration(
      "deserialize-spirv", "Read a SPIR-V binary as an spv.module",
      [](const std::shared_ptr<llvm::SourceMgr> &sources, raw_ostream &out,
         MLIRContext *context) {
        ScopedDiagnosticHandler sayWhere(context, [](Diagnostic &diagnostic) {
          if (auto place = dyn_cast<FileLineColLoc>(diagnostic.getLocation()))
            diagnostic << " (at word " << place.getColumn() << ")";
          return failure();
        });
        const llvm::MemoryBuffer &input =
            *sources->getMemoryBuffer(sources->getMainFileID());
        OpPrintingFlags flags;
        OwningOpRef<spv::ModuleOp> module =
            deserialize(input.getBuffer(), context, input.getBufferIdentifier(),
                        {flags.shouldPrintDebugInfo()});
        if (!module)
          return failure();
        module->print(out, flags.assumeVerified());
        return success();
      });
}
