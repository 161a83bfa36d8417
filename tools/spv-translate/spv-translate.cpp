//===- spv-translate.cpp - Converts between MLIR and other formats --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes the place of MLIR's own driver, which empties the output file before it
// knows the outcome.
//
//===----------------------------------------------------------------------===//

#include "Common/DamageGuard.h"
#include "Common/Files.h"
#include "Common/Help.h"
#include "SpvDialect/Registration.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;

static constexpr StringLiteral kExamples = R"(
  spv-translate --import-llvm kernel.bc -o kernel.mlir
  spv-translate --deserialize-spirv shader.spv -o shader.mlir
  spv-translate --serialize-spirv shader.mlir -o shader.spv
)";

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  spv::registerTranslations();
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  registerTranslationCLOptions();
  spv::describeTool("spv-translate", kExamples,
                    {"spv-module", "mlir-print-debuginfo"});
  cl::opt<const Translation *, false, TranslationParser> translation(
      "", cl::desc("The translation to make"), cl::Required);
  cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                 cl::init("-"));
  cl::opt<std::string> outputPath("o", cl::desc("The output file"),
                                  cl::value_desc("file"), cl::init("-"));
  cl::opt<bool> allowUnregistered(
      "allow-unregistered-dialect",
      cl::desc("Accept ops of unknown dialects around the module"));
  cl::opt<bool> split("split-input-file",
                      cl::desc("Translate each part between `// -----` lines"));
  cl::opt<bool> verifyDiagnostics(
      "verify-diagnostics",
      cl::desc("Check the diagnostics against the expected-* comments"));
  cl::ParseCommandLineOptions(argc, argv,
                              "Converts between MLIR, LLVM IR and SPIR-V\n");

  auto translate = [&](std::unique_ptr<llvm::MemoryBuffer> part,
                       raw_ostream &stream) {
    auto owner = std::make_unique<MLIRContext>();
    MLIRContext &context = *owner;
    // Exiting frees the only context faster than its destructor does.
    if (!split)
      llvm::BuryPointer(std::move(owner));
    context.allowUnregisteredDialects(allowUnregistered);
    context.printOpOnDiagnostic(false);
    auto sources = std::make_shared<llvm::SourceMgr>();
    sources->AddNewSourceBuffer(std::move(part), {});
    if (verifyDiagnostics) {
      SourceMgrDiagnosticVerifierHandler verifier(*sources, &context);
      (void)(*translation)(sources, stream, &context);
      return verifier.verify();
    }
    SourceMgrDiagnosticHandler handler(*sources, &context);
    return (*translation)(sources, stream, &context);
  };

  auto isChosen = [&](StringRef flag) {
    const Translation *named = nullptr;
    translation.getParser().parse(translation, flag, "", named);
    return translation == named;
  };
  bool readsLLVM = isChosen("import-llvm");
  bool readsMLIR = !readsLLVM && !isChosen("deserialize-spirv");
  auto input = spv::readInput("spv-translate", inputPath);
  if (!input || (readsMLIR && failed(spv::checkMLIRInput(*input))))
    return 1;
  // A translation is little more than reading, so the guard lasts for all of
  // it.
  if (readsLLVM || isBytecode(*input))
    spv::startDamageGuard(input->getMemBufferRef());

  std::string output;
  llvm::raw_string_ostream stream(output);
  if (failed(splitAndProcessBuffer(std::move(input), translate, stream,
                                   split ? kDefaultSplitMarker : ""))) {
    spv::explainSilentFailure();
    return 1;
  }
  spv::noteInputsAreRead();
  return failed(spv::writeOutputs("spv-translate", {{outputPath, output}}));
}
