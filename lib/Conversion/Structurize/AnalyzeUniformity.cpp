//===- AnalyzeUniformity.cpp - The spv-analyze-uniformity pass ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Analysis/Uniformity.h"
#include "SpvDialect/Conversion/Structurize/Passes.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ANALYZEUNIFORMITYPASS
#include "SpvDialect/Conversion/Structurize/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

/// Whether `op` picks one of an array of descriptors.
static bool indexesDescriptors(Operation *op) {
  if ((!isInst(op, Inst::AccessChain) &&
       !isInst(op, Inst::InBoundsAccessChain)) ||
      op->getNumOperands() < 2 || !op->getOperand(0).getDefiningOp<RefOp>())
    return false;
  auto base = dyn_cast<PointerType>(op->getOperand(0).getType());
  return base && isa<ArrayType, RuntimeArrayType>(base.getPointeeType()) &&
         llvm::is_contained({StorageClass::UniformConstant,
                             StorageClass::Uniform,
                             StorageClass::StorageBuffer},
                            base.getStorageClass());
}

/// Vulkan wants the decoration on the operand of the access itself. Inference,
/// like some drivers, looks at the index, which may have other uses.
static void decorateWithDerived(Operation *choice) {
  if (findDecoration(getAnnotations(choice), Decoration::NonUniform))
    return;
  Value index = choice->getOperand(1);
  index = InstructionBuilder(choice->getLoc(), OpBuilder(choice))
              .createValue(Inst::CopyObject, index.getType(), {index});
  choice->setOperand(1, index);
  SmallVector<Operation *> pending = {index.getDefiningOp()};
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    if (findDecoration(getAnnotations(op), Decoration::NonUniform))
      continue;
    addDecoration(op, Decoration::NonUniform);
    for (Operation *user : op->getUsers())
      if (user->getNumResults() == 1 &&
          isa<PointerType, ImageType, SamplerType, SampledImageType>(
              user->getResult(0).getType()))
        pending.push_back(user);
  }
}

static void analyze(spv::ModuleOp module) {
  SmallVector<Operation *> barriers, choices;
  llvm::EquivalenceClasses<StringAttr> families;
  for (auto function : module.getOps<FunctionOp>()) {
    families.insert(function.getSymNameAttr());
    for (Operation &op : function.getOps()) {
      if (auto call = dyn_cast<FunctionCallOp>(op))
        families.unionSets(function.getSymNameAttr(),
                           call.getCalleeAttr().getAttr());
      else if (isWorkgroupBarrier(&op))
        barriers.push_back(&op);
      else if (indexesDescriptors(&op))
        choices.push_back(&op);
    }
  }
  if (barriers.empty() && choices.empty())
    return;

  // Only the functions that calls connect with these can affect them.
  auto getFamily = [&](FunctionOp function) {
    return families.getLeaderValue(function.getSymNameAttr());
  };
  DenseSet<StringAttr> wanted;
  for (Operation *op : llvm::concat<Operation *>(barriers, choices))
    wanted.insert(getFamily(op->getParentOfType<FunctionOp>()));
  UniformityAnalysis uniformity(
      module, llvm::filter_to_vector(
                  module.getOps<FunctionOp>(), [&](FunctionOp function) {
                    return wanted.contains(getFamily(function));
                  }));
  for (Operation *choice : choices)
    if (uniformity.isDivergent(choice->getOperand(1)))
      decorateWithDerived(choice);
  DenseSet<Operation *> reported;
  for (Operation *barrier : barriers) {
    Operation *branch = uniformity.getDivergentBranch(barrier->getBlock());
    if (branch && reported.insert(branch).second)
      emitWarning(barrier->getLoc(),
                  "only some of a workgroup's invocations may reach this "
                  "barrier, and then its behaviour is undefined")
              .attachNote(branch->getLoc())
          << "they may go different ways here";
  }
}

namespace {
struct AnalyzeUniformityPass
    : spv::impl::AnalyzeUniformityPassBase<AnalyzeUniformityPass> {
  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([](spv::ModuleOp module) {
      analyze(module);
      return WalkResult::skip();
    });
  }
};
} // namespace
