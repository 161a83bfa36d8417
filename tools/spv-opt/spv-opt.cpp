//===- spv-opt.cpp - Runs passes on MLIR ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Common/DamageGuard.h"
#include "Common/Files.h"
#include "Common/Help.h"
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h"
#include "SpvDialect/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;

static constexpr StringLiteral kExamples = R"(
  spv-opt kernel.mlir --convert-llvm-to-spv=target-env=vulkan
  spv-opt host.mlir --gpu-kernel-outlining --convert-gpu-to-spv
  spv-opt host.mlir --gpu-lower-to-spv-pipeline=target-env=vulkan
  spv-opt shader.mlir --canonicalize --cse --spv-infer-requirements
  spv-opt --list-passes
)";

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  spv::registerDialects(registry);
  spv::registerPasses();
  spv::registerHostPasses();
  registerCLIOptions("", registry);
  // Printing the op would put a whole function or module under each error.
  llvm::cl::getRegisteredOptions()["mlir-print-op-on-diagnostic"]
      ->addOccurrence(0, "", "false");
  spv::describeTool("spv-opt", kExamples,
                    {"o", "pass-pipeline", "list-passes", "show-dialects",
                     "verify-each", "emit-bytecode", "mlir-print-ir-after-all",
                     "mlir-print-debuginfo", "mlir-timing",
                     "mlir-pass-pipeline-crash-reproducer", "run-reproducer"});
  auto [inputPath, outputPath] = parseCLIOptions(
      argc, argv, "Runs passes on MLIR. Each pass is also a flag.\n");

  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return failed(MlirOptMain(
        llvm::outs(), llvm::MemoryBuffer::getMemBuffer(""), registry, config));

  auto input = spv::readInput("spv-opt", inputPath);
  if (!input || failed(spv::checkMLIRInput(*input)))
    return 1;
  spv::startDamageGuard(input->getMemBufferRef());
  config.setPassPipelineSetupFn([fromFlags = config](PassManager &manager) {
    spv::noteInputsAreRead();
    return fromFlags.setupPassPipeline(manager);
  });

  // MLIR's own driver empties the output file before it knows the outcome.
  std::string output;
  llvm::raw_string_ostream stream(output);
  if (failed(MlirOptMain(stream, std::move(input), registry, config))) {
    spv::explainSilentFailure();
    return 1;
  }
  return failed(spv::writeOutputs("spv-opt", {{outputPath, output}}));
}
