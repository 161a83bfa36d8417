//===- Compiler.cpp - Binds the compiler ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Compiler/Compiler.h"

#include "Bindings.h"
#include "SpvDialect/Compiler/DiagnosticPrinter.h"
#include "SpvDialect/Source/Source.h"
#include "SpvDialect/Support/KernelNames.h"
#include "SpvDialect/Support/Recovery.h"
#include "SpvDialect/Support/Version.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SourceMgr.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

using namespace mlir;
using namespace mlir::spv::python;

#ifdef SPV_PRIVATE_LLVM
/// Nothing else can reach this copy of LLVM, so its handler is ours to set.
static const llvm::ScopedFatalErrorHandler handler(spv::handleFatalError);
#endif

/// Below this many bytes of input, locks and threads cost more than they save.
static constexpr size_t kLeastParallelInput = 64 << 10;

// Paths come and go as `bytes`, since they need not be UTF-8.

static StringRef toStringRef(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

static nb::bytes toBytes(StringRef text) {
  return nb::bytes(text.data(), text.size());
}

static std::vector<std::string> toStrings(const std::vector<nb::bytes> &list) {
  std::vector<std::string> strings;
  strings.reserve(list.size());
  for (const nb::bytes &each : list)
    strings.emplace_back(toStringRef(each));
  return strings;
}

template <typename T>
static T valueOf(llvm::Expected<T> expected, const char *kind) {
  if (!expected)
    raiseError(llvm::toString(expected.takeError()), kind);
  return std::move(*expected);
}

/// Returns the bitcode, clang's warnings and the headers that it read.
static nb::tuple runClang(const nb::bytes &name, const nb::bytes &content,
                          spv::ClangLanguage language,
                          const std::vector<nb::bytes> &defines,
                          const std::vector<nb::bytes> &includes,
                          const std::vector<nb::bytes> &arguments,
                          std::string architecture,
                          const spv::CompileOptions &compiling) {
  spv::SourceOptions options;
  options.defines = toStrings(defines);
  options.includeFolders = toStrings(includes);
  options.clangArguments = toStrings(arguments);
  options.architecture = std::move(architecture);
  if (!compiling.entries.empty())
    options.entry = compiling.entries.front();
  options.optimize = compiling.optimize;
  options.debugInfo = compiling.debugFormat != spv::DebugFormat::None;

  llvm::MemoryBufferRef source(toStringRef(content), toStringRef(name));
  auto run = [&] {
    nb::gil_scoped_release release;
    return spv::compileSource(source, language, options);
  };
  spv::CompiledSource compiled = valueOf(run(), "compile");
  nb::list headers;
  for (const std::string &path : compiled.includedFiles)
    headers.append(toBytes(path));
  return nb::make_tuple(toBytes(compiled.bitcode), decode(compiled.warnings),
                        headers);
}

/// Each input is a name, the text that diagnostics quote, and what to compile.
/// Returns the binary, its target and the warnings.
static nb::tuple
compile(const std::vector<std::tuple<nb::bytes, nb::bytes, nb::bytes>> &given,
        const spv::CompileOptions &options) {
  llvm::SourceMgr sources;
  SmallVector<llvm::MemoryBufferRef> inputs;
  size_t size = 0;
  for (const auto &[name, text, content] : given) {
    sources.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(toStringRef(text), toStringRef(name)),
        {});
    inputs.emplace_back(toStringRef(content), toStringRef(name));
    size += content.size();
  }

  std::string diagnostics;
  FailureOr<spv::CompiledModule> module;
  {
    nb::gil_scoped_release release;
    MLIRContext context(size < kLeastParallelInput
                            ? MLIRContext::Threading::DISABLED
                            : MLIRContext::Threading::ENABLED);
    context.printOpOnDiagnostic(false);
    llvm::raw_string_ostream stream(diagnostics);
    spv::DiagnosticPrinter printer(sources, &context, stream);
    module = spv::compile(inputs, &context, options);
  }
  if (failed(module))
    raiseError(StringRef(diagnostics).rtrim(), "compile");
  return nb::make_tuple(
      nb::bytes(module->words.data(), module->words.size_in_bytes()),
      decode(module->targetEnv), decode(diagnostics));
}

/// `settings` has the options whose values are plain words. The others are
/// apart, so that no text of theirs is taken for a setting.
static spv::CompileOptions makeOptions(const std::string &settings,
                                       std::string target,
                                       std::string gpuModule,
                                       const std::vector<std::string> &names) {
  spv::CompileOptions options =
      valueOf(spv::CompileOptions::parse(settings), "invalid");
  options.targetEnv = std::move(target);
  options.gpuModule = std::move(gpuModule);
  options.entries.assign(names.begin(), names.end());
  return options;
}

static std::optional<std::string> readReflection(const nb::bytes &binary) {
  std::vector<uint32_t> words(binary.size() / sizeof(uint32_t));
  std::copy_n(binary.c_str(), words.size() * sizeof(uint32_t),
              reinterpret_cast<char *>(words.data()));
  auto reflection = valueOf(spv::abi::readReflection(words), "invalid");
  return reflection ? std::optional(toJSON(*reflection)) : std::nullopt;
}

void spv::python::bindCompiler(nb::module_ &module) {
  nb::enum_<ClangLanguage> languages(module, "ClangLanguage");
  for (const ClangLanguageName &each : kClangLanguages)
    languages.value(each.extension.str().c_str(), each.language);
  nb::class_<CompileOptions>(module, "Options").def_static("make", makeOptions);
  module.def("version", getProjectVersion)
      .def("find_clang",
           [] { return toBytes(valueOf(findClang(), "compile")); })
      .def("run_clang", runClang)
      .def("compile", ::compile)
      .def("read_reflection", readReflection)
      .def("source_name",
           [](const std::string &symbol) {
             return decode(getSourceName(symbol));
           })
      .def("names_kernel",
           [](const std::string &name, const std::string &symbol) {
             return namesKernel(name, symbol);
           });
}
