//===- Clang.cpp - Finds and runs clang -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Clang.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::spv::source;

Scratch::~Scratch() {
  if (!folder.empty())
    std::ignore = sys::fs::remove_directories(folder);
}

Error Scratch::create() {
  SmallString<0> made;
  if (std::error_code code = sys::fs::createUniqueDirectory("spv-source", made))
    return createStringError("cannot make a temporary folder for clang: " +
                             code.message() + "; set TMPDIR");
  folder = made;
  return Error::success();
}

std::string Scratch::getPath(const Twine &name) const {
  return (folder + "/" + name).str();
}

Error Scratch::write(const Twine &name, StringRef text) const {
  std::error_code code;
  raw_fd_ostream stream(getPath(name), code);
  if (!code) {
    stream << text;
    stream.close();
    code = stream.error();
    stream.clear_error();
  }
  return code ? createFileError(getPath(name), code) : Error::success();
}

std::string Scratch::read(const Twine &name) const {
  auto buffer = MemoryBuffer::getFile(getPath(name));
  return buffer ? (*buffer)->getBuffer().str() : "";
}

Expected<Clang::Result> Clang::run(ArrayRef<std::string> arguments,
                                   const Scratch &scratch) const {
  SmallVector<StringRef> command = {path};
  append_range(command, arguments);
  // A redirection does not empty the file.
  if (Error error = scratch.write("printed", ""))
    return error;
  std::string printed = scratch.getPath("printed"), failure;
  int status = sys::ExecuteAndWait(
      path, command, /*Env=*/std::nullopt, {StringRef(), printed, printed},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure);
  if (status < 0)
    return createStringError("cannot run " + path + ": " + failure);
  return Result{status == 0, scratch.read("printed")};
}

Expected<Clang> Clang::find(const Scratch &scratch) {
  std::string release = std::to_string(LLVM_VERSION_MAJOR);
  Arguments names = {SPV_CLANG, "clang-" + release, "clang"};
  std::string chosen = sys::Process::GetEnv("SPV_CLANG").value_or("");
  if (!chosen.empty())
    names = {chosen};

  for (const std::string &name : names) {
    Clang clang;
    if (ErrorOr<std::string> path = sys::findProgramByName(name))
      clang.path = *path;
    if (!sys::fs::can_execute(clang.path))
      continue;
    Expected<Result> asked = clang.run({"-print-resource-dir"}, scratch);
    if (!asked)
      return asked.takeError();
    // That folder has the number of the release as its name.
    StringRef resources = StringRef(asked->printed).rtrim("\r\n");
    clang.headers = (resources + "/include").str();
    if (asked->succeeded && sys::path::filename(resources) == release)
      return clang;
  }
  if (!chosen.empty())
    return createStringError("SPV_CLANG is '" + chosen +
                             "', which is no clang " + release);
  return createStringError(
      "compiling source needs clang " + release +
      "; install the package clang-" + release +
      " of Debian or of conda-forge, or give its path in SPV_CLANG");
}

Expected<std::string> mlir::spv::findClang() {
  Scratch scratch;
  if (Error error = scratch.create())
    return error;
  Expected<Clang> clang = Clang::find(scratch);
  if (!clang)
    return clang.takeError();
  return clang->path;
}
