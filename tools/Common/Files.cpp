//===- Files.cpp - Input and output for the tools -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Files.h"

#include "Heap.h"
#include "SpvDialect/Support/Nesting.h"
#include "SpvDialect/Support/OutputFiles.h"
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

static LogicalResult checkDepth(const llvm::MemoryBuffer &input) {
  std::optional<size_t> line = spv::findDeepNesting(
      input.getBuffer(), spv::Syntax::MLIR, spv::kMaxMLIRBracketDepth);
  if (!line)
    return success();
  return fail(input.getBufferIdentifier() + ":" + Twine(*line),
              "brackets nest deeper than the limit of " +
                  Twine(spv::kMaxMLIRBracketDepth));
}

std::unique_ptr<llvm::MemoryBuffer>
spv::readInput(StringRef tool, StringRef path, bool checkNesting) {
  auto opened = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!opened) {
    (void)fail(tool,
               "cannot read '" + path + "': " + opened.getError().message());
    return nullptr;
  }
  std::unique_ptr<llvm::MemoryBuffer> input = std::move(*opened);
  StringRef bytes = input->getBuffer();
  prepareHeap(bytes.size());
  if (bytes.consume_front("\xef\xbb\xbf"))
    input = llvm::MemoryBuffer::getMemBufferCopy(bytes,
                                                 input->getBufferIdentifier());
  bytes = input->getBuffer();

  const char *fault = nullptr;
  if (bytes.ltrim().empty())
    fault = "the file is empty";
  else if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    fault = "the file is UTF-16 text; save it as UTF-8";
  if (fault)
    (void)fail(input->getBufferIdentifier(), fault);
  if (fault || (checkNesting && isText(bytes) && failed(checkDepth(*input))))
    return nullptr;
  return input;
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
