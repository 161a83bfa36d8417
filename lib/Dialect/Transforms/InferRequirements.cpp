//===- InferRequirements.cpp - The spv-infer-requirements pass ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Dialect/Transforms/Requirements.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INFERREQUIREMENTSPASS
#include "SpvDialect/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

static StringRef findTargetName(spv::ModuleOp module) {
  if (std::optional<StringRef> own = module.getTargetEnv())
    return *own;
  for (Operation *op = module->getParentOp(); op; op = op->getParentOp())
    if (auto name = op->getAttrOfType<StringAttr>("spv.target_env"))
      return name;
  return {};
}

namespace {
struct InferRequirements
    : spv::impl::InferRequirementsPassBase<InferRequirements> {
  using Base::Base;

  FailureOr<TargetEnv> parseTarget(StringRef name, Location location) {
    std::string text = name.str();
    for (auto [sign, names] : {std::pair('+', &allow), std::pair('~', &avoid),
                               std::pair('-', &forbid)})
      for (const std::string &each : *names)
        text += sign + each;
    llvm::Expected<TargetEnv> target = TargetEnv::parse(text);
    if (!target)
      return LogicalResult(emitError(location, toString(target.takeError())));
    return *target;
  }

  void runOnOperation() override {
    if (failed(parseTarget(targetEnv, getOperation()->getLoc())))
      return signalPassFailure();
    getOperation()->walk<WalkOrder::PreOrder>([&](spv::ModuleOp module) {
      FailureOr<TargetEnv> target = parseTarget(
          targetEnv.empty() ? findTargetName(module) : StringRef(targetEnv),
          module.getLoc());
      if (failed(target) || failed(inferRequirements(module, *target, explain)))
        signalPassFailure();
      return WalkResult::skip();
    });
  }
};
} // namespace
