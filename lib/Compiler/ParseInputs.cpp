//===- ParseInputs.cpp - Reads LLVM IR, MLIR and SPIR-V binaries ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SelectKernels.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Support/InputText.h"
#include "SpvDialect/Support/Recovery.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/Offloading/Target.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "SpvDialect/Target/SPIRV/Words.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using spv::InputLanguage;

/// Whether `text` starts as only MLIR does.
static bool startsAsMLIR(StringRef text) {
  StringRef line = text.ltrim().split('\n').first;
  if (line.starts_with("//") || line.starts_with("#") || line.starts_with("\""))
    return true;
  // A `!` starts the alias of a type in MLIR, and metadata in LLVM IR.
  if (line.starts_with("!"))
    return !line.contains("!{") && !line.contains("!DI");
  StringRef word = line.take_while(
      [](char c) { return llvm::isAlnum(c) || c == '.' || c == '_'; });
  return word.contains('.') ||
         (word == "module" && !line.starts_with("module asm"));
}

InputLanguage spv::detail::getLanguage(llvm::MemoryBufferRef input,
                                       const CompileOptions &options) {
  if (options.language != InputLanguage::Detect)
    return options.language;
  StringRef name = input.getBufferIdentifier();
  if (hasMagicNumber(input.getBuffer()))
    return InputLanguage::SPIRV;
  if (isBytecode(input) || name.ends_with_insensitive(".mlir"))
    return InputLanguage::MLIR;
  if (isBitcode(input) || name.ends_with_insensitive(".ll"))
    return InputLanguage::LLVM;
  if (name.ends_with_insensitive(".spv"))
    return InputLanguage::SPIRV;
  return startsAsMLIR(dropByteOrderMark(input).getBuffer())
             ? InputLanguage::MLIR
             : InputLanguage::LLVM;
}

static Location locate(llvm::MemoryBufferRef input, MLIRContext *context,
                       unsigned line = 0) {
  return FileLineColLoc::get(context, input.getBufferIdentifier(), line,
                             line ? 1 : 0);
}

static OwningOpRef<ModuleOp> parseLLVM(ArrayRef<llvm::MemoryBufferRef> inputs,
                                       MLIRContext *context,
                                       const spv::CompileOptions &options) {
  spv::ImportOptions import;
  import.debugInfo = options.debugFormat != spv::DebugFormat::None;
  import.isolate = options.isolate;
  // The lowering reports a target that means nothing.
  std::optional<spv::TargetEnv> target =
      llvm::expectedToOptional(spv::TargetEnv::parse(options.targetEnv));
  import.selection =
      spv::detail::getSelection(options, target && target->isVulkan());
  return spv::importLLVMIR(inputs, context, import);
}

static OwningOpRef<ModuleOp> readBytecode(const llvm::SourceMgr &sources,
                                          Location file,
                                          const spv::CompileOptions &options) {
  // MLIR's reader fails on some damage without a word. Returning failure passes
  // each diagnostic on to the next handler.
  bool hasReported = false;
  ScopedDiagnosticHandler watch(file.getContext(), [&](Diagnostic &diagnostic) {
    hasReported |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
    return failure();
  });
  OwningOpRef<ModuleOp> module;
  auto read = [&] {
    module = parseSourceFile<ModuleOp>(sources, file.getContext());
  };
  if (!options.isolate)
    read();
  else if (llvm::Error error = spv::runWithRecovery(read))
    emitError(file, "cannot read the bytecode: ")
        << llvm::toString(std::move(error));
  if (!module && !hasReported)
    emitError(file, "cannot read the bytecode: it is damaged");
  return module;
}

static OwningOpRef<ModuleOp> parseMLIR(llvm::MemoryBufferRef input,
                                       MLIRContext *context,
                                       const spv::CompileOptions &options) {
  bool isText = !isBytecode(input);
  if (isText) {
    input = spv::dropByteOrderMark(input);
    if (auto fault = spv::findTextFault(input.getBuffer(), spv::Syntax::MLIR)) {
      emitError(locate(input, context, fault->line), fault->message);
      return nullptr;
    }
  }
  // Only MLIR input needs these dialects, and registering them takes time.
  DialectRegistry registry;
  spv::registerGPUInputDialects(registry);
  spv::registerOffloadingTarget(registry);
  context->appendDialectRegistry(registry);

  // The copy has the null character at its end that the parser needs.
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(input.getBuffer(),
                                           input.getBufferIdentifier()),
      {});
  OwningOpRef<ModuleOp> module =
      isText ? parseSourceFile<ModuleOp>(sources, context)
             : readBytecode(sources, locate(input, context), options);
  if (module && module->getBody()->empty()) {
    emitError(module->getLoc(), "the module is empty");
    return nullptr;
  }
  return module;
}

static OwningOpRef<ModuleOp> parseSPIRV(llvm::MemoryBufferRef input,
                                        MLIRContext *context,
                                        const spv::CompileOptions &options) {
  spv::DeserializationOptions reading;
  // With a target, an error names the instruction that goes beyond it.
  reading.locateEachOp = !options.targetEnv.empty();
  OwningOpRef<spv::ModuleOp> read = spv::deserialize(
      input.getBuffer(), context, input.getBufferIdentifier(), reading);
  if (!read)
    return nullptr;
  OwningOpRef<ModuleOp> module = ModuleOp::create(read->getLoc());
  module->push_back(read.release());
  return module;
}

OwningOpRef<ModuleOp> spv::parseInputs(ArrayRef<llvm::MemoryBufferRef> inputs,
                                       MLIRContext *context,
                                       const CompileOptions &options) {
  if (inputs.empty()) {
    emitError(UnknownLoc::get(context), "there is no input");
    return nullptr;
  }
  for (llvm::MemoryBufferRef input : inputs) {
    InputLanguage language = detail::getLanguage(input, options);
    if (language == InputLanguage::LLVM)
      continue;
    if (inputs.size() > 1) {
      emitError(locate(input, context), "only LLVM IR can be linked; give one "
                                        "MLIR or SPIR-V file at a time");
      return nullptr;
    }
    if (language == InputLanguage::MLIR)
      return parseMLIR(input, context, options);
    return parseSPIRV(input, context, options);
  }
  return parseLLVM(inputs, context, options);
}
