//===- ExpandIntrinsics.cpp - Expands intrinsics by table -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDINTRINSICSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

const Expansion *findExpansion(Operation *op) {
  std::optional<Intrinsic> intrinsic = Intrinsic::get(op);
  if (!intrinsic)
    return nullptr;
  static const auto byName = [] {
    DenseMap<StringRef, const Expansion *> map;
    for (ArrayRef<Expansion> table :
         {getFloatExpansions(), getHintExpansions(), getIntegerExpansions(),
          getMaskedExpansions(), getMemoryExpansions(), getVectorExpansions()})
      for (const Expansion &expansion : table)
        for (StringRef name : llvm::split(expansion.names, ' '))
          map[name] = &expansion;
    return map;
  }();
  const Expansion *expansion = byName.lookup(intrinsic->name);
  if (expansion && expansion->isNative && expansion->isNative(*intrinsic))
    return nullptr;
  return expansion;
}

namespace {
struct ExpandIntrinsics
    : RewritingPass<impl::ExpandIntrinsicsPassBase<ExpandIntrinsics>> {
  Outcome rewrite(ModuleOp module) override {
    auto expand = [](Emitter &emit, Operation *op) {
      return findExpansion(op)->expand(emit, *Intrinsic::get(op));
    };
    // Expansions emit only simpler intrinsics, so a few rounds end this.
    Outcome outcome = Outcome::Unchanged;
    while (outcome != Outcome::Failed) {
      Outcome round = expandOps(module, findExpansion, expand);
      if (round == Outcome::Unchanged)
        break;
      outcome = round;
    }
    return outcome;
  }
};
} // namespace

} // namespace mlir::spv::legalize
