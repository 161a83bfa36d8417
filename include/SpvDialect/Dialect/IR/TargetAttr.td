//===- TargetAttr.td - The target of a gpu.module ----------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_TARGETATTR_TD
#define SPVDIALECT_DIALECT_IR_TARGETATTR_TD

include "SpvDialect/Dialect/IR/Base.td"

def SPV_TargetAttr : AttrDef<Spv_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "Asks for a `gpu.module` to be compiled to SPIR-V";
  let description = [{
    With it, `--gpu-module-to-binary` gives a `gpu.binary`. The parameters are
    the options of `--convert-gpu-to-spv`, and have the same defaults.

    ```mlir
    gpu.module @kernels [#spv.target<"vulkan", index_bitwidth = 32>] { ... }
    ```
  }];
  let parameters = (ins OptionalParameter<"StringAttr">:$env,
                        DefaultValuedParameter<"unsigned", "0">:$indexBitwidth);
  let assemblyFormat = [{
    (`<` $env^ (`,` `index_bitwidth` `=` $indexBitwidth^)? `>`)?
  }];
}

#endif // SPVDIALECT_DIALECT_IR_TARGETATTR_TD
