//===- ParseInputs.cpp - Reads LLVM IR, MLIR and SPIR-V binaries ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Support/Nesting.h"
#include "SpvDialect/Support/Recovery.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/Offloading/Target.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using spv::InputLanguage;

/// Whether `text` starts as only MLIR does.
static bool startsAsMLIR(StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  StringRef line = text.ltrim().split('\n').first;
  if (line.starts_with("//") || line.starts_with("#") || line.starts_with("\""))
    return true;
  // The alias of a type, unless it is metadata.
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
  StringRef bytes = input.getBuffer(), name = input.getBufferIdentifier();
  if (bytes.starts_with("\x03\x02\x23\x07") ||
      bytes.starts_with("\x07\x23\x02\x03"))
    return InputLanguage::SPIRV;
  if (isBytecode(input) || name.ends_with_insensitive(".mlir"))
    return InputLanguage::MLIR;
  if (bytes.starts_with("BC\xc0\xde") || name.ends_with_insensitive(".ll"))
    return InputLanguage::LLVM;
  if (name.ends_with_insensitive(".spv"))
    return InputLanguage::SPIRV;
  return startsAsMLIR(bytes) ? InputLanguage::MLIR : InputLanguage::LLVM;
}

static Location locate(llvm::MemoryBufferRef input, MLIRContext *context,
                       unsigned line = 0) {
  return FileLineColLoc::get(context, input.getBufferIdentifier(), line,
                             line ? 1 : 0);
}

/// The parsers of text need a null character at its end.
static std::unique_ptr<llvm::MemoryBuffer> copy(llvm::MemoryBufferRef input) {
  StringRef bytes = input.getBuffer();
  bytes.consume_front("\xef\xbb\xbf");
  return llvm::MemoryBuffer::getMemBufferCopy(bytes,
                                              input.getBufferIdentifier());
}

static OwningOpRef<ModuleOp> parseLLVM(ArrayRef<llvm::MemoryBufferRef> inputs,
                                       MLIRContext *context, bool debugInfo) {
  SmallVector<std::unique_ptr<llvm::MemoryBuffer>> copies;
  SmallVector<llvm::MemoryBufferRef> terminated(inputs);
  for (llvm::MemoryBufferRef &input : terminated)
    if (!input.getBuffer().starts_with("BC\xc0\xde"))
      input = *copies.emplace_back(copy(input));
  return spv::importLLVMIR(terminated, context, {debugInfo});
}

static OwningOpRef<ModuleOp> parseMLIR(llvm::MemoryBufferRef input,
                                       MLIRContext *context) {
  bool isText = !isBytecode(input);
  if (std::optional<size_t> line =
          spv::findDeepNesting(isText ? input.getBuffer() : "",
                               spv::Syntax::MLIR, spv::kMaxMLIRBracketDepth)) {
    emitError(locate(input, context, *line),
              "brackets nest deeper than the limit of ")
        << spv::kMaxMLIRBracketDepth;
    return nullptr;
  }
  // LLVM IR and binaries start up faster without these.
  DialectRegistry registry;
  spv::registerGPUInputDialects(registry);
  spv::registerOffloadingTarget(registry);
  context->appendDialectRegistry(registry);

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(copy(input), {});
  OwningOpRef<ModuleOp> module;
  auto parse = [&] { module = parseSourceFile<ModuleOp>(sources, context); };
  if (isText)
    parse();
  else if (llvm::Error error = spv::runWithRecovery(parse))
    emitError(locate(input, context), "cannot read the bytecode: ")
        << llvm::toString(std::move(error));
  if (module && module->getBody()->empty()) {
    emitError(module->getLoc(), "the file is empty");
    return nullptr;
  }
  return module;
}

static OwningOpRef<ModuleOp> parseSPIRV(llvm::MemoryBufferRef input,
                                        MLIRContext *context, bool locateOps) {
  OwningOpRef<spv::ModuleOp> read = spv::deserialize(
      input.getBuffer(), context, input.getBufferIdentifier(), {locateOps});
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
      return parseMLIR(input, context);
    // With a target, an error names the instruction that goes beyond it.
    return parseSPIRV(input, context, !options.targetEnv.empty());
  }
  return parseLLVM(inputs, context, options.debugFormat != DebugFormat::None);
}
