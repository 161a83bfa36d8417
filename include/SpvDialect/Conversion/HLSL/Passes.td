//===- Passes.td - HLSL as clang emits it ------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_HLSL_PASSES_TD
#define SPVDIALECT_CONVERSION_HLSL_PASSES_TD

include "mlir/Pass/PassBase.td"

class HLSLStage<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def PrepareHLSLPass : HLSLStage<"spv-prepare-hlsl"> {
  let summary = "Turns HLSL's entry points and variables into a kernel's";
  let description = [{
    Leaves a kernel for each compute shader, and all other definitions internal.
    Each constant buffer and the push constants are a resource of bytes, laid
    out as docs/hlsl.md says. Intrinsics that only HLSL has become formulas,
    except that those for resources become `llvm.hlsl.*`. The guard of a static
    local becomes a flag.

    Refuses other stages than compute, and a read of a constant whose offset the
    IR leaves in doubt.
  }];
}

def LocalizeHandlesPass : HLSLStage<"spv-localize-hlsl-handles"> {
  let summary = "Moves the globals that hold resources into each kernel";
  let description = [{
    Needs `--spv-inline-pointer-calls`. Leaves allocas, which can be promoted.
  }];
}

def LowerHLSLResourcesPass : HLSLStage<"spv-lower-hlsl-resources"> {
  let summary = "Replaces handles by a global for each resource in use";
  let description = [{
    Needs `--spv-localize-hlsl-handles` and then `--spv-promote-allocas`.

    Leaves a binding on each resource, no `llvm.hlsl.*` call, and no private
    pointer that points to other memory. Where a resource is chosen at run time,
    each access tests for those that it can be.
  }];
}

#endif // SPVDIALECT_CONVERSION_HLSL_PASSES_TD
