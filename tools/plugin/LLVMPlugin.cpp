//===- LLVMPlugin.cpp - A pass for opt and clang that writes SPIR-V -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Compiler/DiagnosticPrinter.h"
#include "SpvDialect/Support/OutputFiles.h"
#include "SpvDialect/Support/Version.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
namespace spv = mlir::spv;

static cl::opt<std::string> emitAtEnd(
    "spv-emit", cl::value_desc("output=file;option=value..."),
    cl::desc("Write SPIR-V at the end of the default optimization pipeline"));

namespace {

/// Compiles a copy of the module, and leaves the module as it is.
class EmitPass : public PassInfoMixin<EmitPass> {
public:
  explicit EmitPass(StringRef parameters) : parameters(parameters) {}

  static bool isRequired() { return true; }

  void printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) {
    stream << "spv-emit<" << parameters << '>';
  }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    if (Error error = emit(module))
      module.getContext().emitError("spv-emit: " + toString(std::move(error)));
    return PreservedAnalyses::all();
  }

private:
  Error emit(Module &module);

  std::string parameters;
};

} // namespace

Error EmitPass::emit(Module &module) {
  StringRef output;
  std::optional<StringRef> reflection;
  std::string others;
  for (StringRef parameter : split(parameters, ';')) {
    if (parameter.consume_front("output="))
      output = parameter;
    else if (parameter.consume_front("reflect="))
      reflection = parameter;
    else
      others += (parameter + ";").str();
  }
  Expected<spv::CompileOptions> options = spv::CompileOptions::parse(others);
  if (!options)
    return options.takeError();
  if (output.empty())
    return createStringError("name the binary with output=FILE");
  options->reflect |= reflection.has_value();

  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  SourceMgr sources;
  std::string log;
  raw_string_ostream stream(log);
  spv::DiagnosticPrinter printer(sources, &context, stream);
  FailureOr<spv::CompiledModule> result =
      spv::compile(module, &context, *options);
  StringRef messages = StringRef(log).rtrim();
  if (failed(result))
    return createStringError(messages);
  if (!messages.empty())
    module.getContext().diagnose(
        DiagnosticInfoGeneric("spv-emit: " + messages, DS_Warning));

  SmallVector<spv::OutputFile, 2> files = {spv::OutputFile::withBytes(
      output, {reinterpret_cast<const char *>(result->words.data()),
               result->words.size_in_bytes()})};
  std::string json;
  if (reflection) {
    json = toJSON(*result->reflection, /*pretty=*/true) + "\n";
    files.push_back(spv::OutputFile::withBytes(*reflection, json));
  }
  return spv::writeOutputFiles(files);
}

static void registerCallbacks(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &manager,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (!PassBuilder::checkParametrizedPassName(name, "spv-emit"))
          return false;
        manager.addPass(
            EmitPass(name.split('<').second.drop_back(name.ends_with(">"))));
        return true;
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &manager, OptimizationLevel, ThinOrFullLTOPhase) {
        if (emitAtEnd.getNumOccurrences())
          manager.addPass(EmitPass(emitAtEnd));
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SpvDialect", spv::getProjectVersion(),
          registerCallbacks};
}
