//===- WarpOps.td - Operations across a warp ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A warp is `size` work-items with consecutive linear ids in their group, where
// x counts fastest. The size is a power of two up to 64, whatever the device's
// subgroups are, and is the same throughout a kernel. The last warp of a group
// may lack lanes. A set of lanes is an i64 in a warp of 64, and else an i32.
//
// The lanes that take part in an op are its participants:
//  - With a `mask`, they are the lanes in the mask that exist and have not
//    returned. Each waits for the others to reach an op of the same kind and
//    types, which need not be the same op. This is NVPTX's rule.
//  - Without one, they are the lanes that run this op together. Lanes that a
//    branch or a loop has parted run together again after it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_WARPOPS_TD
#define SPVDIALECT_KERNEL_IR_WARPOPS_TD

include "SpvDialect/Kernel/IR/Attributes.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SPVK_WarpSize : ConfinedAttr<I32Attr, [IntPowerOf2, IntMaxValue<64>]>;
def SPVK_Lanes : AnyTypeOf<[I32, I64]>;

def SPVK_WarpLaneOp : Op<Spvk_Dialect, "warp_lane", [Pure]> {
  let summary = "The work-item's number in its warp";
  let arguments = (ins SPVK_WarpSize:$size);
  let results = (outs I32:$result);
  let assemblyFormat = "$size attr-dict";
}

// An op at which lanes meet. Its effects are unknown, so that nothing moves it.
class SPVK_WarpOp<string mnemonic, dag own, string syntax, list<Trait> traits = []>
    : Op<Spvk_Dialect, "warp_" # mnemonic, traits> {
  let arguments = !con((ins SPVK_WarpSize:$size), own, (ins Optional<SPVK_Lanes>:$mask));
  let assemblyFormat = "$size " # syntax # [{
    (`mask` $mask^)? attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

def SPVK_WarpExchangeOp : SPVK_WarpOp<"exchange",
    (ins Variadic<AnyType>:$values, DenseI32ArrayAttr:$picks, Variadic<I32>:$lanes),
    "`(` $values `)` $picks `from` `(` $lanes `)`", [AttrSizedOperandSegments]> {
  let summary = "Reads values of other lanes";
  let description = [{
    Each lane offers its `values`. Result `i` is the value with the index
    `picks[i]` of the lane `lanes[i]`, which counts modulo the size. If that
    lane is no participant, the result is an arbitrary value, but not poison.
    A value may be a number, a pointer, or a vector or an aggregate of those.

    ```mlir
    %y = spvk.warp_exchange 32 (%x) [0] from (%lane) mask %all : (f32, i32, i32) -> f32
    ```
  }];
  let results = (outs Variadic<AnyType>:$results);
}

def SPVK_WarpBallotOp : SPVK_WarpOp<"ballot", (ins I1:$value), "`(` $value `)`"> {
  let summary = "The participants whose value is true";
  let results = (outs SPVK_Lanes:$result);
}

def SPVK_WarpMatchOp
    : SPVK_WarpOp<"match", (ins AnyTypeOf<[I32, I64]>:$value), "`(` $value `)`"> {
  let summary = "The participants that have the same value as this lane";
  let results = (outs SPVK_Lanes:$result);
}

def SPVK_WarpReduceOp : SPVK_WarpOp<"reduce",
    (ins SPVK_InstAttr:$reduction, AnyTypeOf<[I32, I64, F32, F64]>:$value),
    "custom<Name>($reduction) `` `(` $value `)`", [AllTypesMatch<["value", "result"]>]> {
  let summary = "Combines the values of all participants";
  let description = [{
    The reduction is named by its instruction. The order is unspecified, but all
    participants get the same result.

    ```mlir
    %sum = spvk.warp_reduce 32 GroupNonUniformIAdd(%x) : (i32) -> i32
    ```
  }];
  let results = (outs AnyType:$result);
}

def SPVK_WarpBarrierOp : SPVK_WarpOp<"barrier", (ins UnitAttr:$workgroup_only), ""> {
  let summary = "Orders the participants' accesses to memory";
  let description = [{
    What one participant wrote to workgroup or global memory before this op, the
    others can read after it. With `workgroup_only`, that holds only for
    workgroup memory. The other ops order no memory.
  }];
}

#endif // SPVDIALECT_KERNEL_IR_WARPOPS_TD
