//===- spv-opt.cpp - Runs passes on MLIR ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Common/Files.h"
#include "SpvDialect/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  spv::registerDialects(registry);
  spv::registerPasses();
  std::string help = registerCLIOptions("SPIR-V optimizer driver\n", registry);
  // Printing the op would put a whole function or module under each error.
  llvm::cl::getRegisteredOptions()["mlir-print-op-on-diagnostic"]
      ->addOccurrence(0, "", "false");
  auto [inputPath, outputPath] = parseCLIOptions(argc, argv, help);

  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return failed(MlirOptMain(
        llvm::outs(), llvm::MemoryBuffer::getMemBuffer(""), registry, config));

  // MLIR's own driver empties the output file before it knows the outcome.
  std::string output;
  llvm::raw_string_ostream stream(output);
  auto input = spv::readInput("spv-opt", inputPath);
  return !input ||
         failed(MlirOptMain(stream, std::move(input), registry, config)) ||
         failed(spv::writeOutput("spv-opt", outputPath, output));
}
