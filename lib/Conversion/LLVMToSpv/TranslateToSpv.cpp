//===- TranslateToSpv.cpp - The pass around the translation ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"

#include "SpvDialect/Dialect/Transforms/TargetEnv.h"

namespace mlir::spv {
#define GEN_PASS_DEF_TRANSLATETOSPVPASS
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::from_llvm;

namespace {

struct TranslateToSpvPass
    : spv::impl::TranslateToSpvPassBase<TranslateToSpvPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(translate(getOperation())))
      signalPassFailure();
  }

  LogicalResult translate(ModuleOp source);
};

} // namespace

LogicalResult TranslateToSpvPass::translate(ModuleOp source) {
  Block *body = source.getBody();
  if (!body->empty() && llvm::all_of(*body, llvm::IsaPred<spv::ModuleOp>))
    return success();
  for (Operation &op : *body)
    if (!isa<LLVM::LLVMFuncOp, LLVM::GlobalOp>(op))
      return emitError(op.getLoc(), "'")
             << op.getName()
             << "' is neither a function nor a global of the LLVM dialect";
  if (failed(spv::LLVMLayout::verify(source)))
    return failure();
  std::optional<spv::TargetEnv> target =
      spv::TargetEnv::parse(targetEnv, source);
  if (!target)
    return failure();

  TranslationOptions options;
  options.target = *target;
  if (target->getApi() == spv::TargetEnv::Api::Vulkan ||
      source->hasAttr(spv::kReflectionAttrName)) {
    options.reflection = spv::getReflection(source);
    if (!options.reflection)
      return failure();
  }
  options.debugFormat = debugFormat;
  options.optimize = optimize;
  options.linkOnce = target->requests(spv::Extension::SPV_KHR_linkonce_odr);
  options.version = target->getMinVersion();
  OwningOpRef<spv::ModuleOp> result =
      ModuleTranslator(source, options).translate();
  if (!result)
    return failure();

  result->setTargetEnv(StringRef(targetEnv));
  body->clear();
  source->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  body->push_back(result.release());
  return success();
}
