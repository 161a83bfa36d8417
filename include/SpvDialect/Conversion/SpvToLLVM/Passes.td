//===- Passes.td - From spv to the LLVM dialect ------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_SPVTOLLVM_PASSES_TD
#define SPVDIALECT_CONVERSION_SPVTOLLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertSpvToLLVMPass : Pass<"convert-spv-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert Kernel modules to the LLVM dialect";
  let description = [{
    Needs modules with the OpenCL memory model. Each `spv.module` becomes a
    builtin module with a SPIR triple and data layout, `spir_kernel` functions
    and their metadata. One that is alone in its parent takes that parent's
    place. Other ops are left alone.

    An instruction that LLVM lacks becomes a call, spelled as `builtins` says.
    Where OpenCL C 1.2 has no such function, the call is to that of a later
    version or an extension; where OpenCL C has none at all, it is to
    `__spirv_*`, with a warning.

    Specialization constants stay `__spirv_SpecConstant` calls with
    `builtins=spirv`, and otherwise take their defaults, with a warning. Debug
    information and some hints are dropped. Anything else whose meaning cannot
    be kept is an error.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [
    Option<"builtins", "builtins", "::mlir::spv::BuiltinForm",
           "::mlir::spv::BuiltinForm::OpenCL12", "How to spell builtins", [{
      ::llvm::cl::values(
        clEnumValN(::mlir::spv::BuiltinForm::OpenCL12, "opencl1.2",
                   "As OpenCL C 1.2 does (the default)"),
        clEnumValN(::mlir::spv::BuiltinForm::OpenCL20, "opencl2.0",
                   "As OpenCL C 2.0 does"),
        clEnumValN(::mlir::spv::BuiltinForm::Spirv, "spirv",
                   "As __spirv_ and the instruction's name"))
    }]>,
  ];
}

#endif // SPVDIALECT_CONVERSION_SPVTOLLVM_PASSES_TD
