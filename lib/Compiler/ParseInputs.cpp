//===- ParseInputs.cpp - Reads LLVM IR, MLIR and SPIR-V binaries ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Support/Isolation.h"
#include "SpvDialect/Support/Nesting.h"
#include "SpvDialect/Support/Recovery.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/Offloading/Target.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using spv::InputLanguage;

static bool isBitcode(StringRef bytes) {
  return bytes.size() >= 4 &&
         llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end());
}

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
  if (isBitcode(bytes) || name.ends_with_insensitive(".ll"))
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

/// Reads bytecode and writes it anew. The verifier would need the context's
/// threads, which a child process lacks.
static llvm::Expected<std::string> rewriteBytecode(llvm::MemoryBufferRef input,
                                                   MLIRContext *context) {
  std::string problem;
  ScopedDiagnosticHandler handler(
      context, [&](Diagnostic &diagnostic) { problem = diagnostic.str(); });
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(copy(input), {});
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(context, /*verifyAfterParse=*/false));
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (!module || failed(writeBytecodeToFile(*module, stream)))
    return llvm::createStringError(problem);
  return bytes;
}

/// Returns bitcode or bytecode that has just been written, or null after an
/// error.
static std::unique_ptr<llvm::MemoryBuffer> isolate(llvm::MemoryBufferRef input,
                                                   MLIRContext *context) {
  bool isMLIR = isBytecode(input);
  // Dozens of times what a sound input takes. Damage can make a reader loop.
  unsigned seconds = 2 + input.getBufferSize() / (64 << 10);
  auto bytes = spv::runInChild(seconds, [&] {
    return isMLIR ? rewriteBytecode(input, context)
                  : spv::rewriteBitcode(input);
  });
  if (bytes)
    return copy(
        *bytes ? llvm::MemoryBufferRef(**bytes, input.getBufferIdentifier())
               : input);
  emitError(locate(input, context), "cannot read the ")
      << (isMLIR ? "bytecode: " : "bitcode: ")
      << llvm::toString(bytes.takeError());
  return nullptr;
}

static OwningOpRef<ModuleOp> parseLLVM(ArrayRef<llvm::MemoryBufferRef> inputs,
                                       MLIRContext *context,
                                       const spv::CompileOptions &options) {
  SmallVector<std::unique_ptr<llvm::MemoryBuffer>> copies;
  SmallVector<llvm::MemoryBufferRef> prepared(inputs);
  for (llvm::MemoryBufferRef &input : prepared) {
    bool isText = !isBitcode(input.getBuffer());
    if (!isText && !options.isolate)
      continue;
    copies.push_back(isText ? copy(input) : isolate(input, context));
    if (!copies.back())
      return nullptr;
    input = *copies.back();
  }
  return spv::importLLVMIR(prepared, context,
                           {options.debugFormat != spv::DebugFormat::None});
}

static OwningOpRef<ModuleOp> parseMLIR(llvm::MemoryBufferRef input,
                                       MLIRContext *context,
                                       const spv::CompileOptions &options) {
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

  auto buffer =
      isText || !options.isolate ? copy(input) : isolate(input, context);
  if (!buffer)
    return nullptr;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(buffer), {});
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
                                        MLIRContext *context,
                                        const spv::CompileOptions &options) {
  spv::DeserializationOptions reading;
  // With a target, an error names the instruction that goes beyond it.
  reading.locateEachOp = !options.targetEnv.empty();
  reading.hasContextAlone = options.isOneShot;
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
