//===- TranslateToSpv.cpp - The pass around the translation ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"

#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Kernel/IR/ABI.h"

namespace mlir::spv {
#define GEN_PASS_DEF_TRANSLATETOSPVPASS
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::from_llvm;

using spvk::Forms;

namespace {
struct TranslateToSpvPass
    : spv::impl::TranslateToSpvPassBase<TranslateToSpvPass> {
  using Base::Base;

  LogicalResult run(ModuleOp source) override;
};
} // namespace

LogicalResult TranslateToSpvPass::run(ModuleOp source) {
  Block *body = source.getBody();
  if (!body->empty() && llvm::all_of(*body, llvm::IsaPred<spv::ModuleOp>))
    return success();
  for (Operation &op : *body)
    if (!isa<LLVM::LLVMFuncOp, LLVM::GlobalOp>(op))
      return emitError(op.getLoc(), "'")
             << op.getName()
             << "' is neither a function nor a global of the LLVM dialect";
  spvk::TargetAttr stated = spv::findTarget(source, targetEnv, "opencl");
  if (!stated || failed(spv::LLVMLayout::verify(source)))
    return failure();
  const spv::TargetEnv &target = stated.getValue();
  Forms needs = target.isVulkan() ? Forms::Described | Forms::NoArguments |
                                        Forms::LogicalPointers
                                  : Forms::ByvalAggregates;
  if (spvk::kABI.get(source))
    needs = needs | Forms::Described;
  if (failed(require(needs)))
    return failure();

  TranslationOptions options;
  options.target = target;
  if (spvk::kABI.get(source))
    options.reflection = spv::collectReflection(source);
  options.debugFormat = debugFormat;
  options.optimize = optimize;
  options.linkOnce = target.requests(spv::Extension::SPV_KHR_linkonce_odr);
  options.version = target.getMinVersion();
  OwningOpRef<spv::ModuleOp> result =
      ModuleTranslator(source, options).translate();
  if (!result)
    return failure();
  result->setTargetEnv(target.getSpelling());

  body->clear();
  source->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  body->push_back(result.release());
  return success();
}
