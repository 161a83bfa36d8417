//===- Ops.td - Ops of the kernel IR -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_OPS_TD
#define SPVDIALECT_KERNEL_IR_OPS_TD

include "SpvDialect/Kernel/IR/Attributes.td"
include "mlir/Dialect/LLVMIR/LLVMEnums.td"
include "mlir/Dialect/LLVMIR/LLVMOpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class SPVK_Op<string mnemonic, list<Trait> traits = []>
    : Op<Spvk_Dialect, mnemonic, traits>;

defvar SPVK_Fastmath = DeclareOpInterfaceMethods<FastmathFlagsInterface>;
defvar SPVK_FastmathAttr = DefaultValuedAttr<LLVM_FastmathFlagsAttr, "{}">;

def SPVK_InstOp : SPVK_Op<"inst", [SPVK_Fastmath,
    DeclareOpInterfaceMethods<ConditionallySpeculatable>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "One SPIR-V instruction, on values of LLVM's types";
  let description = [{
    The grammar says how many operands the instruction takes, whether it has a
    result, and what effects it has. The operands are in binary order, with
    constants for literals and enumerants, and a value of the type for a type.

    ```mlir
    %old = spvk.inst AtomicIAdd(%p, %scope, %semantics, %x) : (!llvm.ptr<1>, i32, i32, i32) -> i32
    %y = spvk.inst CL.fma(%a, %b, %c) : (f32, f32, f32) -> f32
    ```

    LLVM's types say less than SPIR-V's, so attributes add the rest:
    - `pointees` has, for each operand, the type that it must point to, or
      `unit` if any will do.
    - `alignment` is known to divide the address in the first operand.
    - `float8` is the format of the floats that the op's i8 values stand for.
    - `signed_texels` says that an image's integer texels have a sign.

    As on any op, `spirv.Decorations` metadata decorates the result.
  }];
  let arguments = (ins SPVK_InstAttr:$inst, Variadic<AnyType>:$args,
                       SPVK_FastmathAttr:$fastmathFlags,
                       OptionalAttr<ArrayAttr>:$pointees,
                       OptionalAttr<I64Attr>:$alignment,
                       OptionalAttr<TypeAttr>:$float8,
                       UnitAttr:$signed_texels);
  let results = (outs Optional<AnyType>:$result);
  let builders = [
    OpBuilder<(ins "::mlir::spv::Inst":$inst, "::mlir::Type":$typeOrNull,
                   "::mlir::ValueRange":$args)>];
  let assemblyFormat = [{
    custom<Name>($inst) `` `(` $args `)` attr-dict `:` functional-type($args, results)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    const spv::InstInfo &getInfo() { return spv::getInfo(getInst()); }
    /// The type that operand `index` must point to, or null if any will do.
    Type getPointee(unsigned index);
    void setPointee(unsigned index, Type pointee);
    /// How the operands or the result contradict the grammar. Empty if they fit.
    std::string findMismatch();
  }];
}

def SPVK_BuiltInOp : SPVK_Op<"builtin", [Pure]> {
  let summary = "Reads a built-in variable";
  let description = [{
    The variable has OpenCL's meaning until `--spv-lower-work-items` restates it
    in Vulkan's.

    ```mlir
    %ids = spvk.builtin GlobalInvocationId : vector<3xi64>
    ```
  }];
  let arguments = (ins SPVK_BuiltInAttr:$variable);
  let results = (outs LLVM_ScalarOrVectorOf<AnySignlessInteger>:$result);
  let assemblyFormat = "custom<Name>($variable) attr-dict `:` type($result)";
}

def SPVK_SpecConstantOp : SPVK_Op<"spec_constant"> {
  let summary = "A specialization constant";
  let description = [{
    Both operands must be constants by the time of the translation. The op stays
    even if it is unused, because a host may still set it. Without an id, the
    constant keeps its default, but only the driver may fold it.
  }];
  let arguments = (ins AnyType:$defaultValue, Optional<AnySignlessInteger>:$id);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $defaultValue (`id` $id^)? attr-dict `:` functional-type(operands, results)
  }];
}

def SPVK_LibraryCallOp : SPVK_Op<"library_call", [Pure, SPVK_Fastmath]> {
  let summary = "Calls a function of the math library that is not linked yet";
  let description = [{
    `--spv-link-library` chooses the version for the operands' type, or a native
    instruction if the fast-math flags allow that.

    ```mlir
    %y = spvk.library_call "cbrt"(%x) : (f32) -> f32
    ```
  }];
  let arguments = (ins StrAttr:$function,
                       Variadic<AnyTypeOf<[AnyFloat, AnySignlessInteger]>>:$args,
                       SPVK_FastmathAttr:$fastmathFlags);
  let results = (outs AnyTypeOf<[AnyFloat, AnySignlessInteger]>:$result);
  let assemblyFormat = [{
    $function `(` $args `)` attr-dict `:` functional-type($args, results)
  }];
}

def SPVK_PickBufferOp
    : SPVK_Op<"pick_buffer", [Pure, AllTypesMatch<["buffers", "result"]>]> {
  let summary = "The address of one buffer in an array of storage buffers";
  let description = [{
    The array is a global with the type of one buffer, whose `#spvk.resource` has
    a `count` other than 1. Only offsets and casts may lie between this op and
    an access.
  }];
  let arguments = (ins LLVM_AnyPointer:$buffers, AnySignlessInteger:$index);
  let results = (outs LLVM_AnyPointer:$result);
  let assemblyFormat = [{
    $buffers `[` $index `]` attr-dict `:` qualified(type($buffers)) `,` type($index)
  }];
}

def SPVK_DefineTokenOp : SPVK_Op<"define_token"> {
  let summary = "Stands where a convergence token was defined";
  let description = [{
    The structurizer puts a block that uses the token in just those loops that
    hold its definition.
  }];
  let results = (outs I32:$token);
  let assemblyFormat = "attr-dict";
}

def SPVK_UseTokenOp : SPVK_Op<"use_token"> {
  let summary = "Marks a block that used a convergence token";
  let arguments = (ins I32:$token);
  let assemblyFormat = "$token attr-dict";
}

#endif // SPVDIALECT_KERNEL_IR_OPS_TD
