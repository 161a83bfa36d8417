//===- api-test.cpp - Uses the C++ API as another compiler would ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints what it sees of the two inputs that it is given, for api.test to
// check.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <thread>

using namespace mlir;
using llvm::MemoryBufferRef;
using llvm::outs;
using Words = SmallVector<uint32_t, 0>;

static spv::CompileOptions getOptions(StringRef text) {
  return llvm::cantFail(spv::CompileOptions::parse(text));
}

static Words getWords(const FailureOr<spv::CompiledModule> &module) {
  return succeeded(module) ? module->words : Words();
}

static void compileInSteps(MemoryBufferRef input) {
  MLIRContext context;
  spv::CompileOptions options = getOptions("target-env=vulkan reflect");
  FailureOr<spv::CompiledModule> whole = spv::compile(input, &context, options);
  for (const spv::abi::Kernel &kernel : whole->reflection->kernels)
    outs() << kernel.name << " takes " << kernel.arguments.size() << " on "
           << whole->targetEnv << '\n';

  OwningOpRef<ModuleOp> module = spv::parseInputs(input, &context, options);
  PassManager manager(&context);
  spv::buildPipeline(manager, options);
  outs() << "the same in steps: "
         << (succeeded(manager.run(*module)) &&
             getWords(spv::compile(*module)) == whole->words)
         << '\n';

  StringRef bytes(reinterpret_cast<const char *>(whole->words.data()),
                  whole->words.size_in_bytes());
  outs() << "read back: "
         << stringifyEnum(spv::deserialize(bytes, &context)->getMemoryModel())
         << '\n';
}

/// The threads come first, so that they race for whatever is set up once.
static void compileInThreads(ArrayRef<MemoryBufferRef> inputs) {
  constexpr unsigned kThreads = 8, kRounds = 3;
  auto compile = [&](unsigned job, MLIRContext &context) {
    return getWords(spv::compile(
        inputs[job % 2], &context,
        getOptions(job / 2 % 2 ? "target-env=vulkan" : "target-env=opencl")));
  };
  std::vector<Words> results(kThreads * kRounds);
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (unsigned thread = 0; thread < kThreads; ++thread)
    threads.emplace_back([&, thread] {
      MLIRContext context;
      for (unsigned job = thread * kRounds; job < (thread + 1) * kRounds; ++job)
        results[job] = compile(job, context);
    });
  for (std::thread &thread : threads)
    thread.join();

  unsigned same = 0;
  for (auto [job, words] : llvm::enumerate(results)) {
    MLIRContext context(MLIRContext::Threading::DISABLED);
    same += !words.empty() && words == compile(job, context);
  }
  outs() << "the same in threads: " << same << " of " << results.size() << '\n';
}

static void reportFailures() {
  MLIRContext context;
  ScopedDiagnosticHandler handler(&context, [](Diagnostic &diagnostic) {
    outs() << diagnostic.getLocation() << ": " << diagnostic << '\n';
  });
  auto attempt = [&](ArrayRef<MemoryBufferRef> inputs, StringRef options = {}) {
    bool isGood =
        succeeded(spv::compile(inputs, &context, getOptions(options)));
    outs() << (isGood ? "compiled\n" : "refused\n");
  };
  StringRef good = "define spir_kernel void @f() { ret void }, and more";
  attempt({});
  attempt({{"", "empty"}});
  attempt({{good, "text"}});
  attempt({{"module { spv.Nonsense }", "ops"}});
  attempt({{"BC\xc0\xde", "bitcode"}});
  attempt({{"\x03\x02\x23\x07", "binary"}});
  attempt({{good, "text"}}, "target-env=metal");
  // No null character ends this text.
  attempt({{good.split(',').first, "text"}});

  for (StringRef text : {"fast", "debug-info=all"})
    outs() << toString(spv::CompileOptions::parse(text).takeError()) << '\n';
}

namespace {
struct Damage : PassWrapper<Damage, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Damage)

  /// Takes the last product and the last exclusive or.
  using Change = void (*)(Operation *, Operation *);
  explicit Damage(Change change) : change(change) {}

  void runOnOperation() override {
    llvm::StringMap<Operation *> last;
    getOperation()->walk(
        [&](Operation *op) { last[op->getName().getStringRef()] = op; });
    change(last.at("spv.IMul"), last.at("spv.BitwiseXor"));
  }

  Change change;
};
} // namespace

/// Adds a faulty pass to the lowering of a function with very many blocks.
static void damageLargeFunction() {
  constexpr unsigned kDiamonds = 500;
  std::string text = "define i32 @f(i32 %v0) {\n";
  for (unsigned index : llvm::seq(kDiamonds))
    text += llvm::formatv(R"(
        %c{0} = icmp slt i32 %v{0}, 7
        br i1 %c{0}, label %then{0}, label %else{0}
      then{0}:
        %sum{0} = add i32 %v{0}, 1
        %t{0} = mul i32 %sum{0}, 3
        br label %join{0}
      else{0}:
        %e{0} = xor i32 %v{0}, 5
        br label %join{0}
      join{0}:
        %v{1} = phi i32 [%t{0}, %then{0}], [%e{0}, %else{0}])",
                          index, index + 1);
  text += "\nret i32 %v" + std::to_string(kDiamonds) + "\n}";

  // With threads, the serializer would meet the faults too.
  MLIRContext context(MLIRContext::Threading::DISABLED);
  ScopedDiagnosticHandler handler(
      &context, [](Diagnostic &diagnostic) { outs() << diagnostic << '\n'; });
  auto attempt = [&](StringRef what, Damage::Change change) {
    spv::CompileOptions options;
    options.configurePasses = [&](PassManager &manager) {
      manager.addPass(std::make_unique<Damage>(change));
      return success();
    };
    bool isGood = succeeded(
        spv::compile(MemoryBufferRef(text, "large.ll"), &context, options));
    outs() << what << (isGood ? " compiled\n" : " refused\n");
  };
  attempt("no change", [](Operation *, Operation *) {});
  attempt("a use in the other arm", [](Operation *product, Operation *other) {
    other->setOperand(0, product->getResult(0));
  });
  attempt("a use in the first arm", [](Operation *product, Operation *other) {
    product->setOperand(0, other->getResult(0));
  });
  attempt("an early use", [](Operation *product, Operation *) {
    product->moveBefore(product->getPrevNode());
  });
  attempt("an op after the end", [](Operation *product, Operation *) {
    product->getBlock()->push_back(product->clone());
  });
}

static void onAbort(int) {}

/// Prints who handles SIGABRT while a faulty input is read.
static void watchSignals(StringRef bytes, StringRef name, StringRef options) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  bool isOurs = false;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &) {
    struct sigaction action = {};
    sigaction(SIGABRT, nullptr, &action);
    isOurs = action.sa_handler == onAbort;
  });
  spv::parseInputs({{bytes, name}}, &context, getOptions(options));
  outs() << name << " with '" << options << "' has "
         << (isOurs ? "our" : "another") << " handler\n";
}

int main(int argc, char **argv) {
  auto first = llvm::MemoryBuffer::getFile(argc == 3 ? argv[1] : "");
  auto second = llvm::MemoryBuffer::getFile(argc == 3 ? argv[2] : "");
  if (!first || !second)
    return 1;
  std::signal(SIGABRT, onAbort);
  compileInThreads({**first, **second});
  compileInSteps(**first);
  compileInSteps(**second);
  reportFailures();
  damageLargeFunction();
  for (StringRef options : {"", "isolate=false"}) {
    watchSignals("nonsense", "text.ll", options);
    watchSignals("nonsense", "text.mlir", options);
    watchSignals("BC\xc0\xde", "bitcode", options);
    watchSignals("ML\xefR", "bytecode", options);
  }
  outs() << "our handler is back: "
         << (std::signal(SIGABRT, SIG_DFL) == onAbort) << '\n';
}
