//===- spv-compile.cpp - Compiles LLVM IR or MLIR to a SPIR-V binary ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Common/Files.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/Offloading/Target.h"
#include "SpvDialect/Target/Reflection/Reflection.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "Validator.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace {

enum class Language : uint8_t { ByName, LLVM, MLIR };

struct Options {
  cl::OptionCategory category{"Compiler options"};
  cl::list<std::string> inputs{cl::Positional, cl::cat(category),
                               cl::desc("<.ll, .bc or .mlir files, or ->")};
  cl::opt<std::string> output{"o", cl::cat(category), cl::init("-"),
                              cl::value_desc("file"), cl::desc("The binary")};
  cl::opt<std::string> target{
      "target-env", cl::cat(category), cl::value_desc("target"),
      cl::desc(
          "The target, such as opencl (the default) or opencl1.2+Float64")};
  cl::opt<Language> language{
      "x", cl::cat(category),
      cl::desc("The inputs' language, if their names do not say"),
      cl::values(clEnumValN(Language::LLVM, "llvm", "LLVM IR, text or bitcode"),
                 clEnumValN(Language::MLIR, "mlir", "MLIR, text or bytecode"))};
  cl::opt<std::string> reflection{
      "reflect", cl::value_desc("file"), cl::cat(category),
      cl::desc("Describe the kernels' ABI as JSON")};
  cl::opt<std::string> buffers{
      "buffers", cl::init("auto"), cl::value_desc("mode"), cl::cat(category),
      cl::desc("How Vulkan kernels take buffers: auto, descriptor or address")};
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
};

/// Names the function where bitcode gives no line.
class Reporter : public SourceMgrDiagnosticHandler {
public:
  Reporter(llvm::SourceMgr &sources, MLIRContext *context)
      : SourceMgrDiagnosticHandler(sources, context) {
    setHandler([this](Diagnostic &diagnostic) { report(diagnostic); });
  }

private:
  void report(Diagnostic &diagnostic) {
    Location location = diagnostic.getLocation();
    auto place = location->findInstanceOf<FileLineColLoc>();
    if (place && place.getLine() > 0)
      return emitDiagnostic(diagnostic);
    std::string prefix = place ? place.getFilename().str() : "spv-compile";
    if (auto name = location->findInstanceOf<NameLoc>())
      prefix += ": in '" + name.getName().str() + "'";
    (diagnostic.getSeverity() == DiagnosticSeverity::Error
         ? llvm::WithColor::error(os, prefix)
         : llvm::WithColor::warning(os, prefix))
        << diagnostic << '\n';
    for (Diagnostic &note : diagnostic.getNotes())
      llvm::WithColor::note(os, prefix) << note << '\n';
  }
};

} // namespace

static LogicalResult fail(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "spv-compile") << message << '\n';
  return failure();
}

static bool isMLIR(const Options &options, llvm::MemoryBufferRef input) {
  if (options.language != Language::ByName)
    return options.language == Language::MLIR;
  return input.getBufferIdentifier().ends_with_insensitive(".mlir") ||
         input.getBuffer().starts_with("ML\xefR");
}

static OwningOpRef<ModuleOp>
read(const Options &options, llvm::SourceMgr &sources, MLIRContext &context) {
  SmallVector<llvm::MemoryBufferRef> inputs;
  for (const std::string &path : options.inputs) {
    auto buffer = spv::readInput("spv-compile", path);
    if (!buffer)
      return nullptr;
    inputs.push_back(*buffer);
    sources.AddNewSourceBuffer(std::move(buffer), {});
  }
  if (llvm::none_of(inputs, [&](auto input) { return isMLIR(options, input); }))
    return spv::importLLVMIR(inputs, &context,
                             {options.debugFormat != spv::DebugFormat::None});

  if (inputs.size() > 1) {
    (void)fail("only LLVM IR can be linked; give one MLIR file at a time");
    return nullptr;
  }
  // LLVM IR starts up faster without these.
  DialectRegistry registry;
  spv::registerGPUInputDialects(registry);
  spv::registerOffloadingTarget(registry);
  context.appendDialectRegistry(registry);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (module && module->getBody()->empty()) {
    emitError(module->getLoc(), "the file is empty");
    return nullptr;
  }
  return module;
}

static spv::ModuleOp lowerKernels(const Options &options, ModuleOp module,
                                  SmallVector<Operation *> gpuModules) {
  if (!options.gpuModule.empty())
    llvm::erase_if(gpuModules, [&](Operation *op) {
      return SymbolTable::getSymbolName(op) != options.gpuModule;
    });
  if (gpuModules.empty()) {
    emitError(module.getLoc(), "the input holds no gpu.module called @")
        << options.gpuModule;
    return nullptr;
  }
  ModuleOp lowered =
      spv::compileGPUModules(gpuModules,
                             {options.target, options.indexBitwidth,
                              options.debugFormat, options.level > 0,
                              options.buffers, !options.reflection.empty()})
          .release();
  llvm::BuryPointer(lowered.getOperation());
  return lowered && succeeded(verify(lowered)) ? spv::findModule(lowered)
                                               : nullptr;
}

/// Leaves one verified spv.module with its requirements, and returns it.
static spv::ModuleOp lower(const Options &options, ModuleOp module) {
  if (module.getContext()->getLoadedDialect("gpu") &&
      failed(spv::checkKernelsAreOutlined(module)))
    return nullptr;
  if (SmallVector<Operation *> gpuModules = spv::findGPUModules(module);
      !gpuModules.empty() || !options.gpuModule.empty())
    return lowerKernels(options, module, std::move(gpuModules));

  bool isSpv = module
                   .walk<WalkOrder::PreOrder>([](Operation *op) {
                     if (isa<spv::ModuleOp>(op))
                       return WalkResult::interrupt();
                     return isa<ModuleOp>(op) ? WalkResult::advance()
                                              : WalkResult::skip();
                   })
                   .wasInterrupted();
  PassManager manager(module.getContext());
  manager.enableVerifier(false);
  if (isSpv) {
    spv::InferRequirementsPassOptions inference;
    inference.targetEnv = options.target;
    manager.addPass(spv::createInferRequirementsPass(inference));
  } else {
    manager.addPass(spv::createConvertLLVMToSpvPass(
        {options.target, options.debugFormat, options.level > 0,
         options.buffers, !options.reflection.empty()}));
  }
  if (failed(manager.run(module)) || (!isSpv && failed(verify(module))))
    return nullptr;
  return spv::findModule(module);
}

static LogicalResult writeReflection(StringRef path, ArrayRef<uint32_t> words) {
  auto reflection = spv::abi::readReflection(words);
  if (!reflection)
    return fail(llvm::toString(reflection.takeError()));
  if (!*reflection)
    return fail("--reflect: this spv.module carries no reflection");
  return spv::writeOutput("spv-compile", path,
                          toJSON(**reflection, /*pretty=*/true) + "\n");
}

static LogicalResult compile(const Options &options, MLIRContext &context) {
  llvm::Expected<spv::TargetEnv> target = spv::TargetEnv::parse(options.target);
  if (!target)
    return fail(llvm::toString(target.takeError()));

  llvm::SourceMgr sources;
  Reporter reporter(sources, &context);
  // Exiting frees the module faster than its destructor does.
  ModuleOp module = read(options, sources, context).release();
  llvm::BuryPointer(module.getOperation());
  spv::ModuleOp lowered = module ? lower(options, module) : nullptr;
  SmallVector<uint32_t> words;
  if (!lowered ||
      failed(spv::serialize(lowered, words, {/*checkRequirements=*/false})))
    return failure();

  if (options.validate) {
    // The input may have named the target.
    StringRef name = lowered.getTargetEnv().value_or(options.target);
    if (options.target.empty())
      *target = llvm::cantFail(spv::TargetEnv::parse(name));
    if (llvm::Error error = spv::validate(words, target->getName()))
      return fail(llvm::toString(std::move(error)));
  }
  if (!options.reflection.empty() &&
      failed(writeReflection(options.reflection, words)))
    return failure();
  return spv::writeOutput("spv-compile", options.output,
                          {reinterpret_cast<const char *>(words.data()),
                           words.size() * sizeof(uint32_t)});
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "LLVM IR and MLIR to SPIR-V\n");
  if (options.inputs.empty())
    options.inputs.push_back("-");
  if (options.debug && !options.debugFormat.getNumOccurrences())
    options.debugFormat = spv::DebugFormat::Auto;

  // LLVM's bitcode reader gives up on some damage in these two ways.
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    (void)fail(reason);
    std::_Exit(1);
  });

  DialectRegistry registry;
  registry.insert<DLTIDialect, LLVM::LLVMDialect, spv::SpvDialect>();
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  LogicalResult result = compile(options, *context);
  llvm::BuryPointer(std::move(context));
  return failed(result);
}
