//===- spv-reader-fuzzer.cpp - Fuzzes the binary reader -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No input may crash the reader, nor what then handles the module. A module
// that is accepted must print as text that parses.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Requirements.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

/// A context is slow to make, but never frees its types and attributes.
static MLIRContext &getContext() {
  constexpr unsigned inputsPerContext = 256;
  static std::unique_ptr<MLIRContext> context;
  static unsigned numInputs = 0;
  if (numInputs++ % inputsPerContext == 0) {
    context = std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
    context->printOpOnDiagnostic(false);
  }
  return *context;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MLIRContext &context = getContext();
  std::string lastError;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { lastError = diagnostic.str(); });
  OwningOpRef<spv::ModuleOp> module = spv::deserialize(
      StringRef(reinterpret_cast<const char *>(data), size), &context);
  if (!module) {
    if (lastError.empty())
      llvm::report_fatal_error("the reader failed without saying why");
    return 0;
  }

  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, OpPrintingFlags().assumeVerified());
  if (!parseSourceString(text, ParserConfig(&context)))
    llvm::report_fatal_error("the text does not parse: " + Twine(lastError));

  SmallVector<uint32_t> words;
  (void)spv::serialize(*module, words);
  if (succeeded(spv::inferRequirements(*module, spv::TargetEnv())))
    (void)spv::serialize(*module, words);
  return 0;
}
