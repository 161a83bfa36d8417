//===- HintIntrinsics.cpp - Intrinsics that only inform an optimizer ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

namespace mlir::spv::legalize {

static Rewrite drop(Emitter &emit, const Intrinsic &call) {
  if (call.op->getNumResults() == 0)
    return Rewrite::erase();
  return emit.zero(call.getType());
}

static Rewrite forwardFirstOperand(Emitter &, const Intrinsic &call) {
  return call[0];
}

static Rewrite expandTrue(Emitter &emit, const Intrinsic &call) {
  return emit.constant(call.getType(), 1);
}

static Rewrite expandIsConstant(Emitter &emit, const Intrinsic &call) {
  return emit.constant(
      call.getType(),
      isa_and_nonnull<LLVM::ConstantOp, LLVM::ZeroOp>(call[0].getDefiningOp()));
}

/// Answers "unknown", which is 0 for a minimum and -1 for a maximum.
static Rewrite expandObjectSize(Emitter &emit, const Intrinsic &call) {
  return emit.constant(call.getType(), call.getImmediate(1) ? 0 : -1);
}

ArrayRef<Expansion> getHintExpansions() {
  static constexpr Expansion kTable[] = {
      {"assume donothing sideeffect fake.use prefetch pseudoprobe debugtrap "
       "var.annotation codeview.annotation invariant.start invariant.end "
       "experimental.noalias.scope.decl stacksave stackrestore",
       drop},
      {"expect expect.with.probability annotation ptr.annotation ssa.copy "
       "launder.invariant.group strip.invariant.group preserve.static.offset "
       "threadlocal.address",
       forwardFirstOperand},
      {"allow.ubsan.check experimental.widenable.condition", expandTrue},
      {"is.constant", expandIsConstant},
      {"objectsize", expandObjectSize},
  };
  return kTable;
}

} // namespace mlir::spv::legalize
