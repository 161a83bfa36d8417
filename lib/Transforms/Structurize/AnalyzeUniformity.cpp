//===- AnalyzeUniformity.cpp - The spv-analyze-uniformity pass ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Analysis/Uniformity.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Structurize/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ANALYZEUNIFORMITYPASS
#include "SpvDialect/Transforms/Structurize/Passes.h.inc"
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

/// Whether the result of `op` depends on which lanes of a subgroup run it.
static bool isSubgroupOperation(Operation *op) {
  const InstInfo *info = getInfo(op);
  return info && info->is(InstInfo::Convergent) &&
         info->inst != Inst::ControlBarrier;
}

/// Whether a workgroup's invocations may run `block` apart from each other.
static bool runsApart(Block *block, const UniformityAnalysis &uniformity) {
  if (uniformity.getDivergentBranch(block))
    return true;
  // A token keeps a block in a loop, even if all invocations leave through it.
  return llvm::any_of(block->getOps<ExtInstOp>(), [&](ExtInstOp marker) {
    return marker.getSet() == kConvergenceSet &&
           llvm::any_of(marker->getOperands(), [&](Value token) {
             return uniformity.getDivergentBranch(token.getParentBlock());
           });
  });
}

using SpvCallGraph = CallGraphOf<FunctionOp, FunctionCallOp>;

/// Adds to `ops` the calls that lead to any of them. Returns the functions that
/// hold those ops and calls.
static DenseSet<StringAttr>
addCallsLeadingTo(SmallVectorImpl<Operation *> &ops,
                  const SpvCallGraph::Callers &callers) {
  DenseSet<StringAttr> functions;
  for (size_t next = 0; next != ops.size();) {
    auto function = ops[next++]->getParentOfType<FunctionOp>();
    if (functions.insert(function.getSymNameAttr()).second)
      llvm::append_range(ops, callers.lookup(function));
  }
  return functions;
}

/// SPIR-V itself promises that a workgroup reconverges where its paths meet.
/// Only a subgroup operation between those places needs the extension, which
/// many drivers lack.
static void addReconvergenceModes(spv::ModuleOp module,
                                  SmallVector<Operation *> subgroupOps,
                                  const SpvCallGraph::Callers &callers,
                                  const UniformityAnalysis &uniformity) {
  addCallsLeadingTo(subgroupOps, callers);
  DenseSet<Block *> seen;
  llvm::erase_if(subgroupOps, [&](Operation *op) {
    return !seen.insert(op->getBlock()).second ||
           !runsApart(op->getBlock(), uniformity);
  });
  DenseSet<StringAttr> needy = addCallsLeadingTo(subgroupOps, callers);

  SmallVector<Operation *> entryPoints;
  for (Operation &op : module.getOps()) {
    SmallVector<Operand> mode;
    if (isInst(&op, Inst::EntryPoint))
      entryPoints.push_back(&op);
    else if (isInst(&op, Inst::ExecutionMode) &&
             succeeded(getOperands(&op, *getInfo(&op), mode)) &&
             ExecutionMode(mode[1].literal) ==
                 ExecutionMode::MaximallyReconvergesKHR)
      needy.erase(cast<FlatSymbolRefAttr>(mode[0].attribute).getAttr());
  }
  for (Operation *entryPoint : entryPoints) {
    auto function = entryPoint->getAttrOfType<FlatSymbolRefAttr>("entry_point");
    if (!needy.erase(function.getAttr()))
      continue;
    InstructionBuilder builder(entryPoint->getLoc(), module.getContext());
    builder.setInsertionPointAfter(entryPoint);
    builder.create(Inst::ExecutionMode, nullptr,
                   {function, ExecutionMode::MaximallyReconvergesKHR});
  }
}

static void analyze(spv::ModuleOp module, bool requestReconvergence) {
  SmallVector<Operation *> barriers, choices, subgroupOps;
  // The functions with such ops, and then all that calls connect with them.
  SetVector<Operation *> relevant;
  auto isRelevant = [&](Operation *op) {
    if (isa<FunctionCallOp>(op))
      return true;
    // One look at the table rules out most ops.
    const InstInfo *info = getInfo(op);
    if (!info)
      return false;
    if (!info->is(InstInfo::Convergent))
      return llvm::is_contained({Inst::AccessChain, Inst::InBoundsAccessChain},
                                info->inst) &&
             indexesDescriptors(op);
    return isWorkgroupBarrier(op) ||
           (requestReconvergence && isSubgroupOperation(op));
  };
  auto functions = llvm::to_vector(module.getOps<FunctionOp>());
  SmallVector<FunctionCallOp> calls;
  for (Operation *op :
       findOps(llvm::to_vector_of<Operation *>(functions), isRelevant)) {
    if (auto call = dyn_cast<FunctionCallOp>(op)) {
      calls.push_back(call);
      continue;
    }
    (isWorkgroupBarrier(op)   ? barriers
     : indexesDescriptors(op) ? choices
                              : subgroupOps)
        .push_back(op);
    relevant.insert(op->getParentOp());
  }
  if (relevant.empty())
    return;
  SpvCallGraph graph(module);
  SpvCallGraph::Callers callers;
  for (FunctionCallOp call : calls)
    if (FunctionOp callee = graph.getCallee(call))
      callers[callee].push_back(call);
  for (size_t next = 0; next < relevant.size(); ++next) {
    auto function = cast<FunctionOp>(relevant[next]);
    relevant.insert_range(graph.getCallees(function));
    for (FunctionCallOp call : callers.lookup(function))
      relevant.insert(call->getParentOfType<FunctionOp>());
  }

  UniformityAnalysis uniformity(
      module, llvm::filter_to_vector(functions, [&](FunctionOp function) {
        return relevant.contains(function);
      }));
  for (Operation *choice : choices)
    if (uniformity.isDivergent(choice->getOperand(1)))
      decorateWithDerived(choice);
  if (!subgroupOps.empty())
    addReconvergenceModes(module, subgroupOps, callers, uniformity);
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
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([&](spv::ModuleOp module) {
      analyze(module, requestReconvergence);
      return WalkResult::skip();
    });
  }
};
} // namespace
