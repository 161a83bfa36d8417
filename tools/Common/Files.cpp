//===- Files.cpp - Input and output for the tools -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Files.h"

#include "Heap.h"
#include "SpvDialect/Support/Nesting.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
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

/// For standard output, a device or a pipe, which cannot be replaced.
static LogicalResult writeInPlace(StringRef tool, StringRef path,
                                  StringRef bytes) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (!error && stream.is_displayed() && !isText(bytes))
    return fail(tool, "will not write a binary to a terminal; use -o");
  if (!error) {
    (stream << bytes).flush();
    error = stream.error();
    stream.clear_error();
  }
  return error ? fail(tool, "cannot write '" + path + "': " + error.message())
               : success();
}

LogicalResult spv::writeOutput(StringRef tool, StringRef path,
                               StringRef bytes) {
  // Replace the target of a symbolic link, not the link.
  SmallString<128> resolved;
  if (path != "-" && !llvm::sys::fs::real_path(path, resolved))
    path = resolved;
  bool isSpecial = false;
  if (path == "-" || (!llvm::sys::fs::is_other(path, isSpecial) && isSpecial))
    return writeInPlace(tool, path, bytes);

  llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &stream) {
    auto &file = static_cast<llvm::raw_fd_ostream &>(stream);
    (file << bytes).flush();
    std::error_code status = file.error();
    file.clear_error();
    return llvm::errorCodeToError(status);
  });
  return error ? fail(tool, "cannot write " + llvm::toString(std::move(error)))
               : success();
}
