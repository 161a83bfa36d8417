//===- InstructionCall.h - SPIR-V instructions inside the LLVM dialect ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// Every spelling of a builtin resolves to one form, which needs no declaration:
//
//   llvm.call_intrinsic "llvm.spv.op.AtomicIAdd"(%p, %scope, %semantics, %x)
//   llvm.call_intrinsic "llvm.spv.ocl.fma"(%a, %b, %c)
//   llvm.call_intrinsic "llvm.spv.glsl.FMix"(%a, %b, %c)
//   llvm.call_intrinsic "llvm.spv.builtin.GlobalSize"()
//
// Operands are in binary order, with constants for literals and enumerants.
// `llvm.elementtype` marks a pointer that must point to a certain type, and
// `spirv.Decorations` metadata decorates the result.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_BUILTINS_INSTRUCTIONCALL_H
#define SPVDIALECT_CONVERSION_BUILTINS_INSTRUCTIONCALL_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {

/// Metadata with the 8-bit float type that the call's i8 values stand for.
inline constexpr StringLiteral kFloat8Metadata = "float8";
/// Metadata on an access to an image whose integer texels are signed.
inline constexpr StringLiteral kSignedTexelsMetadata = "signed_texels";

/// The intrinsic's name for a core, OpenCL.std or GLSL.std.450 instruction.
std::string getIntrinsicName(const InstInfo &instruction);
/// The name of the intrinsic that reads the built-in variable `name`.
std::string getVariableIntrinsicName(StringRef name);

/// The instruction that `call` stands for, or null.
const InstInfo *getCalledInstruction(LLVM::CallIntrinsicOp call);
/// The BuiltIn enumerant of the variable that `call` reads, or null.
const EnumerantInfo *getReadVariable(LLVM::CallIntrinsicOp call);

/// What operand `index` must point to, or null if anything will do.
Type getRequiredPointee(LLVM::CallIntrinsicOp call, unsigned index);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_BUILTINS_INSTRUCTIONCALL_H
