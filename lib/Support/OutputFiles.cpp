//===- OutputFiles.cpp - Writes all of several files, or none -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using mlir::spv::OutputFile;
namespace fs = llvm::sys::fs;

namespace {
struct Destination {
  const OutputFile *file = nullptr;
  /// Has its links resolved, so that a link keeps pointing at the result.
  SmallString<128> path;
  /// A device or a pipe, which a rename would replace instead of writing to.
  bool isStream = false;
  SmallString<128> temporary;
};
} // namespace

OutputFile OutputFile::withBytes(StringRef path, StringRef bytes) {
  return {path.str(), [bytes](raw_ostream &stream) { stream << bytes; }};
}

static Error makeWriteError(const OutputFile &file, const Twine &reason) {
  return createStringError(file.label + (file.label.empty() ? "" : ": ") +
                           "cannot write '" + file.path + "': " + reason);
}

static std::error_code resolve(Destination &destination) {
  StringRef path = destination.file->path;
  destination.path = path;
  destination.isStream = path == "-";
  if (destination.isStream)
    return {};
  fs::file_status status;
  if (!fs::status(path, status)) {
    if (fs::is_directory(status))
      return std::make_error_code(std::errc::is_a_directory);
    if (std::error_code code = fs::access(path, fs::AccessMode::Write))
      return code;
    destination.isStream = !fs::is_regular_file(status);
    return destination.isStream ? std::error_code()
                                : fs::real_path(path, destination.path);
  }
  if (path.empty())
    return std::make_error_code(std::errc::no_such_file_or_directory);

  StringRef folder = sys::path::parent_path(path);
  if (std::error_code code =
          fs::real_path(folder.empty() ? "." : folder, destination.path))
    return code;
  if (std::error_code code =
          fs::access(destination.path, fs::AccessMode::Write))
    return code;
  sys::path::append(destination.path, sys::path::filename(path));
  // Whatever else is wrong with the name would otherwise stop the rename.
  std::error_code code = fs::status(destination.path, status);
  return code == std::errc::no_such_file_or_directory ? std::error_code()
                                                      : code;
}

static Expected<std::vector<Destination>>
findDestinations(ArrayRef<OutputFile> files) {
  std::vector<Destination> destinations;
  StringSet<> paths;
  for (const OutputFile &file : files) {
    Destination &destination = destinations.emplace_back();
    destination.file = &file;
    if (std::error_code code = resolve(destination))
      return makeWriteError(file, code.message());
    // Several outputs may go to a device such as /dev/null.
    bool isShareable = destination.isStream && file.path != "-";
    if (!isShareable && !paths.insert(destination.path).second)
      return makeWriteError(file, "another output goes to the same file");
  }
  return destinations;
}

static std::error_code fill(raw_fd_ostream &stream, const OutputFile &file) {
  file.write(stream);
  if (file.path == "-")
    stream.flush();
  else
    stream.close();
  // A stream that still has an error when it is destroyed ends the process.
  std::error_code code = stream.error();
  stream.clear_error();
  return code;
}

static std::error_code writeStream(const Destination &destination) {
  std::error_code code;
  raw_fd_ostream stream(destination.path, code);
  return code ? code : fill(stream, *destination.file);
}

static std::error_code writeTemporary(Destination &destination) {
  // LLVM replaces each % of a model, so the folder must not be a part of it.
  SmallString<32> name;
  fs::createUniquePath("spv-%%%%%%%%%%%%%%%%.tmp", name,
                       /*MakeAbsolute=*/false);
  SmallString<128> path = sys::path::parent_path(destination.path);
  sys::path::append(path, name);
  std::error_code code;
  raw_fd_ostream stream(path, code, fs::CD_CreateNew);
  if (code)
    return code;
  destination.temporary = path;
  sys::RemoveFileOnSignal(path);

  code = fill(stream, *destination.file);
  ErrorOr<fs::perms> permissions = fs::getPermissions(destination.path);
  return code || !permissions ? code : fs::setPermissions(path, *permissions);
}

Error mlir::spv::checkOutputFiles(ArrayRef<OutputFile> files) {
  return findDestinations(files).takeError();
}

Error mlir::spv::writeOutputFiles(ArrayRef<OutputFile> files) {
  Expected<std::vector<Destination>> destinations = findDestinations(files);
  if (!destinations)
    return destinations.takeError();
  scope_exit removeTemporaries([&] {
    for (const Destination &destination : *destinations) {
      if (destination.temporary.empty())
        continue;
      std::ignore = fs::remove(destination.temporary);
      sys::DontRemoveFileOnSignal(destination.temporary);
    }
  });

  for (Destination &each : *destinations)
    if (!each.isStream)
      if (std::error_code code = writeTemporary(each))
        return makeWriteError(*each.file, code.message());
  for (const Destination &each : *destinations)
    if (each.isStream)
      if (std::error_code code = writeStream(each))
        return makeWriteError(*each.file, code.message());
  for (const Destination &each : *destinations)
    if (!each.isStream)
      if (std::error_code code = fs::rename(each.temporary, each.path))
        return makeWriteError(*each.file, code.message());
  return Error::success();
}
