//===- Passes.h - From spv to the LLVM dialect ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_SPVTOLLVM_PASSES_H
#define SPVDIALECT_CONVERSION_SPVTOLLVM_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

/// How LLVM IR spells the instructions that it has no operation for.
enum class BuiltinForm : uint8_t { OpenCL12, OpenCL20, Spirv };

/// Lets `translateModuleToLLVMIR` write the metadata that the LLVM dialect has
/// no attribute for, such as `kernel_arg_type`.
void registerSpvDialectTranslation(DialectRegistry &registry);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/SpvToLLVM/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_SPVTOLLVM_PASSES_H
