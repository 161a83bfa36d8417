//===- Clang.h - Finds and runs clang ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_SOURCE_CLANG_H
#define SPVDIALECT_LIB_SOURCE_CLANG_H

#include "SpvDialect/Source/Source.h"
#include "llvm/ADT/SmallString.h"

namespace mlir::spv::source {

using Arguments = std::vector<std::string>;

/// A private folder for temporary files, which goes with this object.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  ~Scratch();

  llvm::Error create();
  llvm::StringRef getFolder() const { return folder; }
  std::string getPath(const llvm::Twine &name) const;
  llvm::Error write(const llvm::Twine &name, llvm::StringRef text) const;
  /// A file that is absent reads as empty.
  std::string read(const llvm::Twine &name) const;

private:
  llvm::SmallString<0> folder;
};

struct Clang {
  static llvm::Expected<Clang> find(const Scratch &scratch);

  struct Result {
    bool succeeded;
    /// Both the standard output and the standard error.
    std::string printed;
  };
  /// Fails only if clang could not start, or did not end by itself.
  llvm::Expected<Result> run(llvm::ArrayRef<std::string> arguments,
                             const Scratch &scratch) const;

  std::string path;
  /// The folder of clang's own headers.
  std::string headers;
};

/// The file in which clang lists the headers that it reads.
inline constexpr llvm::StringLiteral kHeaderList = "headers";

/// The first flags for `language`, which ask for bitcode and for `kHeaderList`.
/// If there are several lists, the first with which clang takes the source
/// counts. The flags may name files in `scratch`.
llvm::Expected<std::vector<Arguments>>
getLanguageFlags(ClangLanguage language, const SourceOptions &options,
                 const Clang &clang, const Scratch &scratch);

} // namespace mlir::spv::source

#endif // SPVDIALECT_LIB_SOURCE_CLANG_H
