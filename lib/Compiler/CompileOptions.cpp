//===- CompileOptions.cpp - The compiler's options as text ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's parser of pass options would print some errors to the standard error.
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;

template <typename T>
using Spellings = SmallVector<std::pair<StringLiteral, T>>;

/// Sets `field` to what `value` spells, or returns the spellings.
template <typename T>
static std::string choose(T &field, StringRef value,
                          const Spellings<T> &spellings) {
  for (auto [name, meaning] : spellings) {
    if (name == value) {
      field = meaning;
      return {};
    }
  }
  return "one of " + llvm::join(llvm::make_first_range(spellings), ", ");
}

static std::string choose(bool &field, StringRef value) {
  return choose(field, value.empty() ? "true" : value,
                {{"true", true}, {"false", false}});
}

static std::string choose(DebugFormat &field, StringRef value) {
  Spellings<DebugFormat> spellings;
  for (const DebugFormatName &each : kDebugFormats)
    spellings.emplace_back(each.name, each.format);
  return choose(field, value, spellings);
}

static llvm::Error set(CompileOptions &options, StringRef key,
                       StringRef value) {
  std::string expected;
  if (key == "target-env")
    options.targetEnv = value;
  else if (key == "buffers")
    options.buffers = value;
  else if (key == "module")
    options.gpuModule = value;
  else if (key == "entry")
    for (StringRef name : llvm::split(value, ','))
      options.entries.push_back(name.str());
  else if (key == "only-kernels")
    expected = choose(options.onlyKernels, value);
  else if (key == "optimize")
    expected = choose(options.optimize, value);
  else if (key == "reflect")
    expected = choose(options.reflect, value);
  else if (key == "isolate")
    expected = choose(options.isolate, value);
  else if (key == "index-bitwidth")
    expected = choose(options.indexBitwidth, value, {{"32", 32}, {"64", 64}});
  else if (key == "debug-info")
    expected = choose(options.debugFormat, value);
  else if (key == "language")
    expected = choose(options.language, value,
                      {{"llvm", InputLanguage::LLVM},
                       {"mlir", InputLanguage::MLIR},
                       {"spirv", InputLanguage::SPIRV}});
  else
    return llvm::createStringError("unknown option '" + key + "'");
  if (expected.empty())
    return llvm::Error::success();
  return llvm::createStringError("the option '" + key + "' takes " + expected +
                                 ", not '" + value + "'");
}

llvm::Expected<CompileOptions> CompileOptions::parse(StringRef text) {
  SmallVector<StringRef> settings;
  llvm::SplitString(text, settings, " ;\t\r\n");
  CompileOptions options;
  for (StringRef setting : settings) {
    auto [key, value] = setting.split('=');
    if (llvm::Error error = set(options, key, value))
      return error;
  }
  return options;
}

LogicalResult spv::detail::checkOptions(MLIRContext *context,
                                        const CompileOptions &options) {
  // A wrong option is no fault of the input, so its error has no place.
  Location nowhere = UnknownLoc::get(context);
  if (llvm::Error error = TargetEnv::parse(options.targetEnv).takeError())
    return emitError(nowhere, llvm::toString(std::move(error)));
  if (options.indexBitwidth &&
      failed(checkIndexBitwidth(options.indexBitwidth, nowhere)))
    return failure();
  return checkBufferMode(options.buffers, nowhere);
}
