//===- Dialect.td - The spvk dialect -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_DIALECT_TD
#define SPVDIALECT_KERNEL_IR_DIALECT_TD

include "mlir/IR/DialectBase.td"

def Spvk_Dialect : Dialect {
  let name = "spvk";
  let cppNamespace = "::mlir::spvk";
  let summary = "What the kernel IR adds to the LLVM dialect";
  let description = [{
    The kernel IR lies between the front ends and the translation to `spv`. It
    is the LLVM dialect, together with the ops and attributes of this dialect.
    It is not a stored format, and may change with any release.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let extraClassDeclaration = [{
    void registerAttributes();
  }];
}

#endif // SPVDIALECT_KERNEL_IR_DIALECT_TD
