//===- Files.cpp - Input and output for the tools -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Files.h"

#include "SpvDialect/Support/InputText.h"
#include "SpvDialect/Support/OutputFiles.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

static LogicalResult fail(const Twine &prefix, const Twine &message) {
  llvm::WithColor::error(llvm::errs(), prefix.str()) << message << '\n';
  return failure();
}

static bool isText(StringRef bytes) {
  return !bytes.take_front(64).contains('\0');
}

std::unique_ptr<llvm::MemoryBuffer> spv::readInput(StringRef tool,
                                                   StringRef path) {
  auto opened = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!opened) {
    (void)fail(tool,
               "cannot read '" + path + "': " + opened.getError().message());
    return nullptr;
  }
  llvm::MemoryBufferRef content = dropByteOrderMark(**opened);
  if (content.getBufferSize() == (*opened)->getBufferSize())
    return std::move(*opened);
  return llvm::MemoryBuffer::getMemBufferCopy(content.getBuffer(),
                                              content.getBufferIdentifier());
}

LogicalResult spv::checkMLIRInput(llvm::MemoryBufferRef input) {
  if (isBytecode(input))
    return success();
  std::optional<TextFault> fault =
      findTextFault(input.getBuffer(), Syntax::MLIR);
  if (!fault)
    return success();
  std::string line = fault->line ? ":" + std::to_string(fault->line) : "";
  return fail(input.getBufferIdentifier() + line, fault->message);
}

LogicalResult spv::writeOutputs(StringRef tool, ArrayRef<Output> outputs) {
  SmallVector<OutputFile, 2> files;
  for (auto [path, bytes] : outputs) {
    if (path == "-" && !isText(bytes) &&
        llvm::sys::Process::StandardOutIsDisplayed())
      return fail(tool, "will not write a binary to a terminal; use -o");
    files.push_back(OutputFile::withBytes(path, bytes));
  }
  llvm::Error error = writeOutputFiles(files);
  return error ? fail(tool, llvm::toString(std::move(error))) : success();
}
