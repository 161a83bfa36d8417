//===- ParseInputs.cpp - Reads LLVM IR, MLIR and SPIR-V binaries ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "KernelBinaries.h"
#include "SelectKernels.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Conversion/Vendor/Passes.h"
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

#include <deque>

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
  spv::registerVendorDialects(registry);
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

static spv::ModuleOp getBinary(ModuleOp parent) {
  return cast<spv::ModuleOp>(parent.getBody()->front());
}

OwningOpRef<ModuleOp> spv::parseInputs(ArrayRef<llvm::MemoryBufferRef> inputs,
                                       MLIRContext *context,
                                       const CompileOptions &options) {
  if (inputs.empty()) {
    emitError(UnknownLoc::get(context), "there is no input");
    return nullptr;
  }
  SmallVector<llvm::MemoryBufferRef> linked(inputs);
  std::deque<std::string> bitcodes;
  // If the options name no target, what the binaries use is allowed.
  std::string target = "opencl";
  for (llvm::MemoryBufferRef &input : linked) {
    InputLanguage language = detail::getLanguage(input, options);
    if (language == InputLanguage::LLVM)
      continue;
    if (language == InputLanguage::MLIR) {
      if (inputs.size() == 1)
        return parseMLIR(input, context, options);
      emitError(locate(input, context),
                "only LLVM IR and Kernel binaries can be linked; compile MLIR "
                "alone, and link its binary");
      return nullptr;
    }
    OwningOpRef<mlir::ModuleOp> parent = parseSPIRV(input, context, options);
    if (!parent ||
        (inputs.size() == 1 &&
         !detail::needsLoweringAgain(getBinary(*parent), input, options)))
      return parent;
    detail::addRequirements(getBinary(*parent), target);
    FailureOr<std::string> bitcode = detail::convertToBitcode(*parent, input);
    if (failed(bitcode))
      return nullptr;
    input = {bitcodes.emplace_back(std::move(*bitcode)),
             input.getBufferIdentifier()};
  }
  OwningOpRef<mlir::ModuleOp> module = parseLLVM(linked, context, options);
  if (module && !bitcodes.empty() && options.targetEnv.empty())
    (*module)->setAttr(kTargetEnvAttrName, StringAttr::get(context, target));
  return module;
}
