//===- Passes.td - The clean-up before the translation -----*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_CLEANUP_PASSES_TD
#define SPVDIALECT_CONVERSION_CLEANUP_PASSES_TD

include "mlir/Pass/PassBase.td"

def CleanUpPass : Pass<"spv-clean-up", "::mlir::ModuleOp"> {
  let summary = "Removes what the input and its lowering have left redundant";
  let description = [{
    Needs the legal form, and keeps it. Takes linear time.

    Folds integer constants, identities and pairs of casts; turns chains of
    lane accesses into shuffles and `CompositeConstruct`; shares equal pure
    operations; removes dead operations, phis and blocks; and joins blocks that
    only follow each other.

    Leaves alone float arithmetic, live memory accesses, convergent operations
    and operations with metadata.
  }];
}

#endif // SPVDIALECT_CONVERSION_CLEANUP_PASSES_TD
