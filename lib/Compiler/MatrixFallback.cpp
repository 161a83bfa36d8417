//===- MatrixFallback.cpp - Kernels for devices without a shape -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MatrixFallback.h"

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Target/Reflection/Fallback.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/Threading.h"

namespace mlir::spv {

namespace {
struct EmbedFallback
    : PassWrapper<EmbedFallback, OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EmbedFallback)

  explicit EmbedFallback(ArrayRef<uint32_t> words) : words(words) {}
  StringRef getArgument() const override { return "spv-embed-fallback"; }

  void runOnOperation() override {
    auto module = *getOperation().getOps<spv::ModuleOp>().begin();
    InstructionBuilder builder(module.getLoc(),
                               OpBuilder::atBlockEnd(module.getBody()));
    for (const std::string &text : abi::toFallbackStrings(words))
      builder.create(Inst::SourceExtension, nullptr,
                     {builder.getStringAttr(text)});
  }

  SmallVector<uint32_t, 0> words;
};
} // namespace

static bool hasMatrices(mlir::ModuleOp kernels) {
  return kernels
      .walk([](Operation *op) -> WalkResult {
        return failure(llvm::any_of(op->getResultTypes(),
                                    llvm::IsaPred<gpu::MMAMatrixType>));
      })
      .wasInterrupted();
}

void detail::addMatrixFallback(OpPassManager &manager, mlir::ModuleOp kernels,
                               const TargetEnv &target,
                               ArrayRef<Operation *> gpuModules,
                               ConvertGPUToSpvPassOptions options) {
  if (!target.isVulkan() || !target.allows(Capability::CooperativeMatrixKHR) ||
      target.requests(Capability::CooperativeMatrixKHR) ||
      !target.getMatrixShapes().empty() || !hasMatrices(kernels))
    return;
  // The main compilation reports what is wrong with the input. What only the
  // emulation refuses leaves the module without a fallback.
  ScopedDiagnosticHandler silence(
      kernels.getContext(), [thread = llvm::get_threadid()](Diagnostic &) {
        return success(llvm::get_threadid() == thread);
      });
  options.targetEnv = (target.getSpelling() + "-CooperativeMatrixKHR").str();
  PassManager passes(kernels.getContext(), mlir::ModuleOp::getOperationName());
  passes.enableVerifier(false);
  OwningOpRef<mlir::ModuleOp> emulated =
      prepareGPUModules(passes, gpuModules, options);
  SmallVector<uint32_t> words;
  if (emulated && succeeded(passes.run(*emulated)) &&
      succeeded(serialize(*emulated->getOps<spv::ModuleOp>().begin(), words)))
    manager.addPass(std::make_unique<EmbedFallback>(words));
}

} // namespace mlir::spv
