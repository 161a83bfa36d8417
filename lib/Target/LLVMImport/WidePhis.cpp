//===- WidePhis.cpp - Keeps the import of wide phis linear ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's importer searches a phi once for each of its edges. So the edges
// of a block that has very many go in groups through funnels: blocks that hold
// a copy of each phi, and a branch.
//
//===----------------------------------------------------------------------===//

#include "ImportDetail.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

/// The predecessors of one funnel. A block with no more gets none.
static constexpr unsigned kFunnelWidth = 512;

static void funnelEdges(BasicBlock &target,
                        SmallVectorImpl<BasicBlock *> &allFunnels) {
  SmallVector<BasicBlock *> funnels;
  DenseMap<BasicBlock *, unsigned> funnelOf;
  for (BasicBlock *source : cast<PHINode>(target.front()).blocks()) {
    unsigned index = funnelOf.size() / kFunnelWidth;
    if (funnelOf.try_emplace(source, index).second && index == funnels.size())
      funnels.push_back(BasicBlock::Create(target.getContext(), "",
                                           target.getParent(), &target));
  }

  for (Use &edge : make_early_inc_range(target.uses()))
    if (auto *terminator = dyn_cast<Instruction>(edge.getUser()))
      edge.set(funnels[funnelOf.at(terminator->getParent())]);

  for (PHINode &phi : target.phis()) {
    auto parts = map_to_vector(funnels, [&](BasicBlock *funnel) {
      return PHINode::Create(phi.getType(), kFunnelWidth, "", funnel);
    });
    for (auto [value, source] : zip_equal(phi.incoming_values(), phi.blocks()))
      parts[funnelOf.at(source)]->addIncoming(value, source);
    phi.removeIncomingValueIf([](unsigned) { return true; },
                              /*DeletePHIIfEmpty=*/false);
    for (PHINode *part : parts)
      phi.addIncoming(part, part->getParent());
  }

  for (BasicBlock *funnel : funnels)
    BranchInst::Create(&target, funnel);
  append_range(allFunnels, funnels);
}

SmallVector<BasicBlock *> mlir::spv::detail::addFunnels(Function &function) {
  SmallVector<BasicBlock *> funnels;
  for (BasicBlock &block : function)
    if (auto *phi = dyn_cast<PHINode>(&block.front());
        phi && phi->getNumIncomingValues() > kFunnelWidth)
      funnelEdges(block, funnels);
  return funnels;
}
