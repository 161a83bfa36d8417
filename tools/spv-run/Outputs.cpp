//===- Outputs.cpp - Saves all results or none ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outputs.h"
#include "Errors.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::spv::run;
namespace fs = llvm::sys::fs;

namespace {
struct Output {
  const Argument *argument;
  /// With links resolved, so that a link keeps pointing at the result.
  SmallString<128> path;
  /// A device or pipe, which a rename would replace instead of writing to.
  bool isStream = false;
  SmallString<128> temporary;
};
} // namespace

static Error makeWriteError(const Output &output, std::error_code code) {
  return makeError(output.argument->label + ": cannot write '" +
                   output.argument->outputPath + "': " + code.message());
}

static std::error_code resolve(Output &output) {
  StringRef path = output.argument->outputPath;
  fs::file_status status;
  if (!fs::status(path, status)) {
    if (fs::is_directory(status))
      return std::make_error_code(std::errc::is_a_directory);
    if (std::error_code code = fs::access(path, fs::AccessMode::Write))
      return code;
    output.isStream = !fs::is_regular_file(status);
    if (!output.isStream)
      return fs::real_path(path, output.path);
    output.path = path;
    return {};
  }
  StringRef folder = sys::path::parent_path(path);
  if (std::error_code code =
          fs::real_path(folder.empty() ? "." : folder, output.path))
    return code;
  if (std::error_code code = fs::access(output.path, fs::AccessMode::Write))
    return code;
  sys::path::append(output.path, sys::path::filename(path));
  // Whatever else is wrong with the name would otherwise stop the rename.
  std::error_code code = fs::status(output.path, status);
  return code == std::errc::no_such_file_or_directory ? std::error_code()
                                                      : code;
}

static Expected<std::vector<Output>> findOutputs(ArrayRef<Argument> arguments) {
  std::vector<Output> outputs;
  StringSet<> paths;
  for (const Argument &argument : arguments) {
    if (argument.outputPath.empty())
      continue;
    Output &output = outputs.emplace_back();
    output.argument = &argument;
    if (std::error_code code = resolve(output))
      return makeWriteError(output, code);
    if (!output.isStream && !paths.insert(output.path).second)
      return makeError(argument.label + ": an earlier argument is also saved " +
                       "to '" + argument.outputPath + "'");
  }
  return outputs;
}

static std::error_code write(Output &output) {
  int descriptor = -1;
  if (output.isStream) {
    if (std::error_code code = fs::openFileForWrite(output.path, descriptor))
      return code;
  } else {
    SmallString<128> model = sys::path::parent_path(output.path);
    sys::path::append(model, "spv-run-%%%%%%%%.tmp");
    if (std::error_code code =
            fs::createUniqueFile(model, descriptor, output.temporary))
      return code;
  }
  raw_fd_ostream os(descriptor, /*shouldClose=*/true);
  if (const std::optional<NpyArray> &array = output.argument->array)
    writeNpy(*array, os);
  os.close();
  std::error_code code = os.error();
  os.clear_error();
  ErrorOr<fs::perms> permissions = fs::getPermissions(output.path);
  if (!code && permissions && !output.isStream)
    return fs::setPermissions(output.temporary, *permissions);
  return code;
}

Error mlir::spv::run::checkOutputs(ArrayRef<Argument> arguments) {
  return findOutputs(arguments).takeError();
}

Error mlir::spv::run::saveOutputs(ArrayRef<Argument> arguments) {
  Expected<std::vector<Output>> outputs = findOutputs(arguments);
  if (!outputs)
    return outputs.takeError();
  scope_exit removeTemporaries([&] {
    for (const Output &output : *outputs)
      if (!output.temporary.empty())
        std::ignore = fs::remove(output.temporary);
  });
  for (Output &output : *outputs)
    if (std::error_code code = write(output))
      return makeWriteError(output, code);
  for (const Output &output : *outputs)
    if (!output.isStream)
      if (std::error_code code = fs::rename(output.temporary, output.path))
        return makeWriteError(output, code);
  return Error::success();
}
