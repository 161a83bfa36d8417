//===- Pass.cpp - The base of passes on the kernel IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Pass.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"

using namespace mlir;
using namespace mlir::spv;
using spvk::Forms;

spvk::TargetAttr spv::findTarget(Operation *op, StringRef option,
                                 StringRef otherwise) {
  for (Operation *scope = op; scope && option.empty();
       scope = scope->getParentOp()) {
    if (spvk::TargetAttr parsed = spvk::kTarget.get(scope))
      return parsed;
    if (auto text = scope->getAttrOfType<StringAttr>(kTargetEnvAttrName))
      option = text;
  }
  std::optional<TargetEnv> target =
      TargetEnv::parse(option.empty() ? otherwise : option, op);
  return target ? spvk::TargetAttr::get(op->getContext(), *target) : nullptr;
}

LogicalResult KernelPassBase::require(Forms forms) {
  // In a pipeline, earlier passes have stated these, so no checker runs.
  Forms unknown = bitEnumClear(forms, spvk::getStatedForms(getOperation()));
  return spvk::checkForms(getOperation(), unknown,
                          "--" + getArgument() + " needs");
}

void KernelPassBase::state(Forms forms) {
  mlir::ModuleOp module = getOperation();
  spvk::setStatedForms(module, spvk::getStatedForms(module) | forms);
}

void KernelPassBase::runWithContract(Forms needs, Forms leaves, Forms breaks) {
  mlir::ModuleOp module = getOperation();
  if (failed(require(needs)) || failed(run(module)))
    return signalPassFailure();
  Forms before = spvk::getStatedForms(module);
  Forms after = bitEnumClear(before | needs, breaks) | leaves;
  if (after == before)
    return;
  spvk::setStatedForms(module, after);
  // MLIR does not verify after a pass that has preserved everything. The
  // inventory does not depend on the forms, so it may stay.
  auto preserved = std::exchange(getPassState().preservedAnalyses, {});
  if (preserved.isAll() || preserved.isPreserved<Inventory>())
    markAnalysesPreserved<Inventory>();
}
