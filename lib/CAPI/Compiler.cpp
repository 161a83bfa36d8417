//===- Compiler.cpp - The C interface to the compiler ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect-c/Compiler.h"

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Compiler/DiagnosticPrinter.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Registration.h"
#include "SpvDialect/Support/Version.h"
#include "mlir/CAPI/Registration.h"
#include "llvm/Support/SourceMgr.h"

#include <mutex>

using namespace mlir;

namespace {
struct Result {
  void set(FailureOr<spv::CompiledModule> module) {
    if (failed(module))
      return;
    words = std::move(module->words);
    if (module->reflection)
      reflection = toJSON(*module->reflection);
  }

  SmallVector<uint32_t, 0> words;
  std::string reflection, diagnostics;
};
} // namespace

DEFINE_C_API_PTR_METHODS(MlirSpvResult, Result)

static FailureOr<spv::CompileOptions> parseOptions(MLIRContext *context,
                                                   MlirStringRef text) {
  auto options = spv::CompileOptions::parse(unwrap(text));
  if (options)
    return std::move(*options);
  return emitError(UnknownLoc::get(context),
                   llvm::toString(options.takeError()));
}

static llvm::MemoryBufferRef getInput(MlirStringRef bytes, MlirStringRef name) {
  return {unwrap(bytes), name.length ? unwrap(name) : "<input>"};
}

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Spv, spv, spv::SpvDialect)

MlirStringRef mlirSpvGetVersion() {
  return wrap(StringRef(spv::getProjectVersion()));
}

void mlirSpvRegisterDialects(MlirDialectRegistry registry) {
  spv::registerDialects(*unwrap(registry));
}

void mlirSpvRegisterPasses() {
  static std::once_flag once;
  std::call_once(once, spv::registerPasses);
}

MlirSpvResult mlirSpvCompileBytes(MlirStringRef bytes, MlirStringRef name,
                                  MlirStringRef options) {
  auto *result = new Result;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::MemoryBufferRef input = getInput(bytes, name);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(input, /*RequiresNullTerminator=*/false),
      {});
  llvm::raw_string_ostream stream(result->diagnostics);
  spv::DiagnosticPrinter printer(sources, &context, stream);
  if (auto parsed = parseOptions(&context, options); succeeded(parsed))
    result->set(spv::compile(input, &context, *parsed));
  return wrap(result);
}

MlirModule mlirSpvParseBytes(MlirContext context, MlirStringRef bytes,
                             MlirStringRef name, MlirStringRef options) {
  auto parsed = parseOptions(unwrap(context), options);
  if (failed(parsed))
    return {nullptr};
  return wrap(spv::parseInputs(getInput(bytes, name), unwrap(context), *parsed)
                  .release());
}

MlirSpvResult mlirSpvCompileModule(MlirModule module, MlirStringRef options) {
  auto *result = new Result;
  auto parsed = parseOptions(unwrap(module).getContext(), options);
  if (succeeded(parsed))
    result->set(spv::compile(unwrap(module), *parsed));
  return wrap(result);
}

bool mlirSpvResultIsSuccess(MlirSpvResult result) {
  return !unwrap(result)->words.empty();
}

intptr_t mlirSpvResultGetNumWords(MlirSpvResult result) {
  return unwrap(result)->words.size();
}

const uint32_t *mlirSpvResultGetWords(MlirSpvResult result) {
  return unwrap(result)->words.data();
}

MlirStringRef mlirSpvResultGetReflection(MlirSpvResult result) {
  return wrap(unwrap(result)->reflection);
}

MlirStringRef mlirSpvResultGetDiagnostics(MlirSpvResult result) {
  return wrap(unwrap(result)->diagnostics);
}

void mlirSpvResultDestroy(MlirSpvResult result) { delete unwrap(result); }
