//===- spv-compile.cpp - Compiles kernels to a SPIR-V binary --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Common/DamageGuard.h"
#include "Common/Files.h"
#include "Common/Help.h"
#include "SPIRVTools.h"
#include "Sources.h"
#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Compiler/DiagnosticPrinter.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Registration.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
namespace cl = llvm::cl;

static constexpr StringLiteral kTool = "spv-compile";

static constexpr StringLiteral kExamples = R"(
  spv-compile kernel.bc --validate -o kernel.spv
  spv-compile kernel.mlir --target-env=vulkan --reflect=abi.json -o kernel.spv
  spv-compile kernel.cu -DTILE=16 -Iinclude --target-env=vulkan -o kernel.spv
  spv-compile kernel.spv library.spv more.cl -S
  spv-compile kernel.ll --verify-each --mlir-print-ir-after-all -o kernel.spv
)";

/// Below this many bytes of input, locks and threads cost more than they save.
static constexpr size_t kLeastParallelInput = 64 << 10;

/// Build systems pass levels up to this one, though only 0 differs from the
/// rest.
static constexpr unsigned kHighestLevel = 3;

namespace {

struct Options {
  cl::OptionCategory category{"Compiler options"};
  cl::list<std::string> inputs{
      cl::Positional, cl::cat(category),
      cl::desc("<source, .ll, .bc, .mlir or .spv files, or ->")};
  cl::opt<std::string> output{"o", cl::cat(category), cl::init("-"),
                              cl::value_desc("file"), cl::desc("The binary")};
  cl::opt<std::string> target{
      "target-env", cl::cat(category), cl::value_desc("target"),
      cl::desc(
          "The target, such as opencl (the default) or opencl1.2+Float64")};
  cl::opt<std::string> language{
      "x", cl::cat(category), cl::value_desc("language"),
      cl::desc("The inputs' language, if it is not to be guessed: llvm, mlir, "
               "spirv, cl, clcpp, cu, hip or hlsl")};
  cl::list<std::string> defines{"D", cl::Prefix, cl::cat(category),
                                cl::value_desc("name[=value]"),
                                cl::desc("Define a macro in source")};
  cl::list<std::string> includeFolders{
      "I", cl::Prefix, cl::cat(category), cl::value_desc("folder"),
      cl::desc("Look there for the headers of source")};
  cl::opt<std::string> architecture{
      "offload-arch", cl::cat(category), cl::value_desc("gpu"),
      cl::desc("The GPU that CUDA or HIP is written for; by default sm_80 or "
               "gfx90a")};
  cl::list<std::string> clangArguments{
      "clang-arg", cl::cat(category), cl::value_desc("argument"),
      cl::desc("Pass one more argument to clang, such as -ffast-math")};
  cl::opt<std::string> reflection{
      "reflect", cl::value_desc("file"), cl::cat(category),
      cl::desc("Describe the kernels' ABI as JSON")};
  cl::opt<std::string> buffers{
      "buffers", cl::init("auto"), cl::value_desc("mode"), cl::cat(category),
      cl::desc("How Vulkan kernels take buffers: auto, descriptor or address")};
  cl::list<std::string> entries{
      "entry", cl::cat(category), cl::value_desc("name"),
      cl::desc("Keep only this kernel; repeat it to keep several")};
  cl::opt<bool> onlyKernels{
      "only-kernels", cl::cat(category),
      cl::desc(
          "Drop the exported functions and variables that no kernel uses")};
  cl::opt<std::string> gpuModule{
      "module", cl::cat(category), cl::value_desc("name"),
      cl::desc("The gpu.module to compile, instead of all")};
  cl::opt<unsigned> indexBitwidth{
      "index-bitwidth", cl::cat(category),
      cl::desc("The bits of an index in GPU kernels, 32 or 64")};
  cl::opt<bool> validate{"validate", cl::cat(category),
                         cl::desc("Check the binary with SPIRV-Tools")};
  cl::opt<bool> debug{"g", cl::cat(category),
                      cl::desc("The same as --debug-info=auto")};
  cl::opt<spv::DebugFormat> debugFormat{
      "debug-info", cl::cat(category),
      cl::desc("What debug information to give"), spv::getDebugFormatValues()};
  cl::opt<unsigned> level{"O", cl::cat(category), cl::Prefix, cl::init(2),
                          cl::desc("0 does only what validity needs")};
  cl::opt<bool> assembly{"S", cl::cat(category),
                         cl::desc("Write SPIR-V assembly instead of a binary")};
  cl::opt<bool> verifyEach{"verify-each", cl::cat(category),
                           cl::desc("Verify the IR after each pass")};
  cl::opt<unsigned> threads{
      "threads", cl::cat(category), cl::value_desc("N"),
      cl::desc("The most threads to use; by default one for each core")};
  cl::alias jobs{"j", cl::Prefix, cl::aliasopt(threads), cl::NotHidden,
                 cl::desc("The same as --threads")};
};

} // namespace

static LogicalResult fail(llvm::Error error) {
  llvm::WithColor::error(llvm::errs(), kTool)
      << llvm::toString(std::move(error)) << '\n';
  return failure();
}

/// Registers MLIR's options and the passes that they name, but only for a
/// command that may use them: it adds 6% to the work for a small kernel.
static void registerMLIROptions(ArrayRef<char *> arguments) {
  if (llvm::none_of(arguments.drop_front(), [](StringRef argument) {
        StringRef flag = argument.ltrim('-');
        return argument.starts_with("@") ||
               (flag != argument &&
                (flag.starts_with("mlir-") || flag.starts_with("h")));
      }))
    return;
  spv::registerPasses();
  registerAsmPrinterCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();
}

/// The language of the compiler's own that `-x` names, if it names one.
static std::optional<spv::InputLanguage> getOwnLanguage(const Options &flags) {
  return llvm::StringSwitch<std::optional<spv::InputLanguage>>(flags.language)
      .Case("llvm", spv::InputLanguage::LLVM)
      .Case("mlir", spv::InputLanguage::MLIR)
      .Case("spirv", spv::InputLanguage::SPIRV)
      .Default(std::nullopt);
}

/// Nothing if `path` is no source.
static std::optional<spv::ClangLanguage> getClangLanguage(const Options &flags,
                                                          StringRef path) {
  return spv::getClangLanguage(flags.language.getNumOccurrences()
                                   ? "input." + flags.language
                                   : path.str());
}

static spv::SourceOptions
getSourceOptions(const Options &flags, const spv::CompileOptions &compiling) {
  spv::SourceOptions options;
  options.defines.assign(flags.defines.begin(), flags.defines.end());
  options.includeFolders.assign(flags.includeFolders.begin(),
                                flags.includeFolders.end());
  options.clangArguments.assign(flags.clangArguments.begin(),
                                flags.clangArguments.end());
  options.architecture = flags.architecture;
  if (!flags.entries.empty())
    options.entry = flags.entries.front();
  options.optimize = compiling.optimize;
  options.debugInfo = compiling.debugFormat != spv::DebugFormat::None;
  return options;
}

static spv::CompileOptions getCompileOptions(const Options &flags) {
  spv::CompileOptions options;
  options.targetEnv = flags.target;
  options.debugFormat = flags.debug && !flags.debugFormat.getNumOccurrences()
                            ? spv::DebugFormat::Auto
                            : flags.debugFormat;
  options.optimize = flags.level > 0;
  options.buffers = flags.buffers;
  options.reflect = !flags.reflection.empty();
  options.language = getOwnLanguage(flags).value_or(spv::InputLanguage::Detect);
  options.entries.assign(flags.entries.begin(), flags.entries.end());
  options.onlyKernels = flags.onlyKernels;
  options.gpuModule = flags.gpuModule;
  options.indexBitwidth = flags.indexBitwidth;
  // The damage guard does more than the library's recovery can.
  options.isolate = false;
  options.isOneShot = true;
  options.configurePasses = [&flags](PassManager &manager) {
    spv::noteInputsAreRead();
    manager.enableVerifier(flags.verifyEach);
    if (!cl::getRegisteredOptions().count("mlir-timing"))
      return success();
    applyDefaultTimingPassManagerCLOptions(manager);
    return applyPassManagerCLOptions(manager);
  };
  return options;
}

/// The pool starts each thread only when there is work for it.
static void enableThreads(MLIRContext &context, unsigned threads,
                          size_t inputSize) {
  if (threads == 1 || (threads == 0 && inputSize < kLeastParallelInput))
    return;
  auto pool = std::make_unique<llvm::DefaultThreadPool>(
      llvm::hardware_concurrency(threads));
  if (pool->getMaxConcurrency() == 1)
    return;
  context.setThreadPool(*pool);
  llvm::BuryPointer(std::move(pool));
}

static LogicalResult write(const Options &flags,
                           const spv::CompiledModule &module) {
  if (flags.validate) {
    auto target = spv::TargetEnv::parse(module.targetEnv);
    if (!target)
      return fail(target.takeError());
    if (llvm::Error error = spv::validate(module.words, target->getName()))
      return fail(std::move(error));
  }
  StringRef bytes(reinterpret_cast<const char *>(module.words.data()),
                  module.words.size_in_bytes());
  std::string assembly;
  if (flags.assembly) {
    if (llvm::Error error = spv::disassemble(module.words).moveInto(assembly))
      return fail(std::move(error));
    bytes = assembly;
  }
  SmallVector<spv::Output, 2> outputs = {{flags.output, bytes}};
  std::string json;
  if (module.reflection) {
    json = toJSON(*module.reflection, /*pretty=*/true) + "\n";
    outputs.push_back({flags.reflection, json});
  }
  return spv::writeOutputs(kTool, outputs);
}

/// Refuses the values that the compiler would take for an absent option.
static llvm::Error checkFlags(const Options &flags) {
  for (const auto *flag : {&flags.target, &flags.reflection, &flags.gpuModule,
                           &flags.architecture})
    if (flag->getNumOccurrences() && flag->empty())
      return llvm::createStringError("--" + flag->ArgStr + " needs a value");
  if (flags.language.getNumOccurrences() && !getOwnLanguage(flags) &&
      !getClangLanguage(flags, ""))
    return llvm::createStringError("-x takes llvm, mlir, spirv, cl, clcpp, cu, "
                                   "hip or hlsl, not '" +
                                   flags.language + "'");
  if (flags.indexBitwidth.getNumOccurrences() && flags.indexBitwidth == 0)
    return llvm::createStringError("an index has 32 or 64 bits, not 0");
  if (flags.level > kHighestLevel)
    return llvm::createStringError("-O takes a level from 0 to " +
                                   Twine(kHighestLevel) + ", not " +
                                   Twine(flags.level));
  return llvm::Error::success();
}

static LogicalResult compile(const Options &flags, MLIRContext &context) {
  if (llvm::Error error = checkFlags(flags))
    return fail(std::move(error));
  spv::CompileOptions options = getCompileOptions(flags);
  llvm::SourceMgr sources;
  SmallVector<std::unique_ptr<llvm::MemoryBuffer>> bitcodes;
  SmallVector<llvm::MemoryBufferRef> inputs;
  size_t size = 0;
  for (const std::string &path : flags.inputs) {
    auto buffer = spv::readInput(kTool, path);
    if (!buffer)
      return failure();
    inputs.push_back(*buffer);
    sources.AddNewSourceBuffer(std::move(buffer), {});
    if (std::optional<spv::ClangLanguage> language =
            getClangLanguage(flags, path)) {
      bitcodes.push_back(spv::runClang(kTool, inputs.back(), *language,
                                       getSourceOptions(flags, options)));
      if (!bitcodes.back())
        return failure();
      inputs.back() = *bitcodes.back();
    }
    size += inputs.back().getBufferSize();
  }
  enableThreads(context, flags.threads, size);
  spv::startDamageGuard(inputs);

  spv::DiagnosticPrinter printer(sources, &context, llvm::errs(), kTool);
  FailureOr<spv::CompiledModule> module =
      spv::compile(inputs, &context, options);
  return failed(module) ? failure() : write(flags, *module);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Options flags;
  registerMLIROptions({argv, static_cast<size_t>(argc)});
  spv::describeTool(kTool, kExamples,
                    {"mlir-print-ir-after-all", "mlir-timing",
                     "mlir-pass-pipeline-crash-reproducer"},
                    &flags.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Source, LLVM IR and MLIR to SPIR-V\n");
  if (flags.inputs.empty())
    flags.inputs.push_back("-");

  auto context =
      std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
  // The constructor leaves the locks and per-thread caches of attributes on.
  context->disableMultithreading();
  context->printOpOnDiagnostic(false);
  LogicalResult result = compile(flags, *context);
  // Exiting frees the IR faster than its destructors do.
  llvm::BuryPointer(std::move(context));
  return failed(result);
}
