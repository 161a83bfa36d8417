//===- Source.cpp - From source code to LLVM bitcode ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Clang.h"

#include "SpvDialect/Support/InputText.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::source;

char SourceError::ID;

std::optional<ClangLanguage> spv::getClangLanguage(StringRef fileName) {
  StringRef extension = sys::path::extension(fileName).substr(1);
  for (const ClangLanguageName &each : kClangLanguages)
    if (extension.equals_insensitive(each.extension))
      return each.language;
  return std::nullopt;
}

/// clang would take a path that starts with `-` for an option, and with `@` for
/// a file of options. In `-I`, a first `=` stands for the system's root.
static std::string spellPath(StringRef path) {
  return ((path.find_first_of("-@=") == 0 ? "./" : "") + path).str();
}

static bool isInItsFile(MemoryBufferRef source) {
  StringRef name = source.getBufferIdentifier();
  if (!sys::fs::is_regular_file(name))
    return false;
  auto file = MemoryBuffer::getFile(name);
  return file && dropByteOrderMark(**file).getBuffer() == source.getBuffer();
}

/// The arguments that give clang the source.
static Expected<Arguments> passSource(MemoryBufferRef source,
                                      const Scratch &scratch) {
  source = dropByteOrderMark(source);
  StringRef name = source.getBufferIdentifier();
  if (isInItsFile(source))
    return Arguments{spellPath(name)};
  std::string text;
  raw_string_ostream stream(text);
  stream << "#line 1 \"";
  stream.write_escaped(name) << "\"\n" << source.getBuffer();
  if (Error error = scratch.write("source", text))
    return error;
  StringRef folder = sys::path::parent_path(name);
  return Arguments{"-iquote", folder.empty() ? "." : spellPath(folder),
                   scratch.getPath("source")};
}

static Expected<Arguments> getCommonFlags(const SourceOptions &options,
                                          const Scratch &scratch) {
  // With this folder, the paths in errors stay as the user gave them.
  Arguments flags = {options.optimize ? "-O2" : "-O0",
                     "-fdebug-compilation-dir=.", "-o",
                     scratch.getPath("bitcode")};
  for (const std::string &define : options.defines) {
    if (define.empty())
      return createStringError("-D needs the name of a macro");
    flags.push_back("-D" + define);
  }
  for (const std::string &folder : options.includeFolders)
    append_values(flags, "-I", spellPath(folder));
  return flags;
}

/// clang writes one path in each line, as in a string literal.
static std::vector<std::string> readIncludedFiles(const Scratch &scratch) {
  std::string list = scratch.read(kHeaderList);
  std::vector<std::string> files;
  for (StringRef line : SetVector<StringRef>(from_range, split(list, '\n'))) {
    std::string path;
    for (size_t at = 0; at < line.size(); ++at) {
      bool isEscape = line[at] == '\\' && at + 1 < line.size();
      at += isEscape;
      path += isEscape && line[at] == 'n' ? '\n' : line[at];
    }
    if (!path.empty() && !StringRef(path).starts_with(scratch.getFolder()))
      files.push_back(std::move(path));
  }
  return files;
}

Expected<CompiledSource> spv::compileSource(MemoryBufferRef source,
                                            ClangLanguage language,
                                            const SourceOptions &options) {
  Scratch scratch;
  Clang clang;
  Arguments common, input;
  std::vector<Arguments> attempts;
  if (Error error = scratch.create())
    return error;
  if (Error error = Clang::find(scratch).moveInto(clang))
    return error;
  if (Error error = getCommonFlags(options, scratch).moveInto(common))
    return error;
  if (Error error = passSource(source, scratch).moveInto(input))
    return error;
  if (Error error = getLanguageFlags(language, options, clang, scratch)
                        .moveInto(attempts))
    return error;

  Clang::Result result;
  for (Arguments &arguments : attempts) {
    append_range(arguments, common);
    append_range(arguments, options.clangArguments);
    append_range(arguments, input);
    if (Error error = clang.run(arguments, scratch).moveInto(result))
      return error;
    if (result.succeeded)
      return CompiledSource{scratch.read("bitcode"), std::move(result.printed),
                            readIncludedFiles(scratch)};
  }
  return make_error<SourceError>(StringRef(result.printed).rtrim(),
                                 inconvertibleErrorCode());
}
