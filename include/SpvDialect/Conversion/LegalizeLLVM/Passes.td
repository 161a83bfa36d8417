//===- Passes.td - Passes that legalize the LLVM dialect ---*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LEGALIZELLVM_PASSES_TD
#define SPVDIALECT_CONVERSION_LEGALIZELLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

class LegalizePass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def NativeHalf : Option<"nativeHalf", "native-half", "bool", "false",
                        "The target has half values">;
def NativeDouble : Option<"nativeDouble", "native-double", "bool", "true",
                          "The target has double values">;
def MaxVectorLength : Option<"maxVectorLength", "max-vector-length", "unsigned",
                             "16", "The length of the target's longest vector">;

def ExpandIntrinsicsPass : LegalizePass<"expand-intrinsics"> {
  let summary = "Expands the intrinsics that are not one SPIR-V instruction";
  let description = [{
    Takes intrinsics as ops of their own, as `llvm.call_intrinsic` and as calls.

    Leaves "only native intrinsics": of those it knows, just the ones that
    match one instruction remain, as ops of their own, and the integer ones only
    on 8, 16, 32 and 64 bits. `memcpy` remains with a constant, non-zero length.
    The expansions use whatever widths and vector lengths suit them.

    Leaves alone lifetime markers, debug intrinsics, and intrinsics that it does
    not know, such as `llvm.spv.*`.
  }];
}

def ExpandTrapsPass : LegalizePass<"expand-traps"> {
  let summary = "Turns traps into returns";
  let description = [{
    Leaves "no traps". A trap returns zero from its function. In a module that
    has one, so does each `unreachable`, which ends the callers of a function
    that was not to return. Leaves other modules alone.
  }];
}

def ExpandFreezePass : LegalizePass<"expand-freeze"> {
  let summary = "Replaces freeze by a value that cannot change";
  let description = [{
    Leaves "no freeze". An operand that is well defined, or becomes so without
    its poison-generating flags, is used as it is. Any other passes through a
    volatile variable, so that the driver too sees a single value.
  }];
}

def ExpandAtomicsPass : LegalizePass<"expand-atomics"> {
  let summary = "Turns atomics that SPIR-V lacks into compare-exchange loops";
  let description = [{
    Leaves "only native atomics": on i32 and i64 `cmpxchg` and `atomicrmw` add,
    sub, and, or, xor, min, max, umin and umax; on those and on f32 and f64
    `xchg`, loads and stores. Ordering, scope and volatility are kept. An access
    to 8 or 16 bits goes to the aligned word around it.

    Refuses accesses wider than 64 bits or aligned to less than their size.
    Emits intrinsics, so `expand-intrinsics` must follow.
  }];
}

def LegalizeMemoryTypesPass : LegalizePass<"legalize-memory-types"> {
  let summary = "Describes memory with legal types, keeping every byte in place";
  let description = [{
    Needs "only native atomics".

    Leaves "legal memory": the types of loads, stores, allocas, globals, GEPs,
    `byval` and `sret` parameters and kernel arguments are legal and hold no i1.
    Sizes, offsets and alignments are those of the old types, and a store writes
    no more bytes than it did. Values are converted next to each access, so
    later passes are free to choose any type for a value.
  }];
  let options = [NativeHalf, MaxVectorLength, NativeDouble];
}

def LegalizeFloatsPass : LegalizePass<"legalize-floats"> {
  let summary = "Emulates half and bfloat";
  let description = [{
    Needs "only native intrinsics" and "legal memory".

    Leaves "legal floats": bfloat, fp128 and, unless native, half and double
    values become integers that hold their bits. Arithmetic on 16 bits is done
    in float and rounded once per operation. On the others it is refused.
  }];
  let options = [NativeHalf, NativeDouble];
}

def ExpandBitcastsPass : LegalizePass<"expand-bitcasts"> {
  let summary = "Expands bitcasts that regroup the bits of an illegal type";
  let description = [{
    Leaves "plain bitcasts": each either works lane by lane, or is between legal
    types without i1. The others become shifts and element operations.
  }];
  let options = [MaxVectorLength];
}

def LegalizeVectorsPass : LegalizePass<"legalize-vectors"> {
  let summary = "Splits illegal vectors into their elements";
  let description = [{
    Needs "only native intrinsics", "legal memory" and "plain bitcasts".

    Leaves "legal vectors". A vector of an illegal length, of pointers or of
    illegal integers becomes an array, and its operations scalar ones.
  }];
  let options = [MaxVectorLength];
}

def ExpandWideArithmeticPass : LegalizePass<"expand-wide-arithmetic"> {
  let summary = "Expands division and float conversion of wide integers";
  let description = [{
    Needs "legal vectors" and "legal floats".

    Leaves "simple wide arithmetic": integers of over 64 bits are not divided,
    nor converted to or from floats. Internal functions do that with shifts,
    additions and comparisons of the same width.
  }];
}

def LegalizeIntegersPass : LegalizePass<"legalize-integers"> {
  let summary = "Rewrites integers to 1, 8, 16, 32 and 64 bits";
  let description = [{
    Needs "only native intrinsics", "legal memory", "legal vectors" and "simple
    wide arithmetic".

    Leaves "legal integers". A narrow integer lives in the low bits of the next
    legal one, a wide one in an array of i64, lowest first. The spare bits hold
    anything, also in arguments and results.
  }];
}

def LegalizeBooleansPass : LegalizePass<"legalize-booleans"> {
  let summary = "Widens i1 where it is used as a number";
  let description = [{
    Leaves "logical booleans": i1 is no operand of arithmetic, of an ordered
    comparison, of a switch or of a pointer conversion, and no index or size.
  }];
}

def MarkLegalFunctionsPass : LegalizePass<"mark-legal-functions"> {
  let summary = "Lets the other passes skip functions that are legal already";
  let description = [{
    Gives `spv.legal` to each function that is in the legal form, and takes it
    from any other. `--verify-legal-llvm` removes the marks; until then no pass
    from outside this pipeline may change a marked function.
  }];
  let options = [NativeHalf, MaxVectorLength, NativeDouble];
}

def VerifyLegalLLVMPass : LegalizePass<"verify-legal-llvm"> {
  let summary = "Checks that a module is in the legal form";
  let description = [{
    Changes nothing but to remove the marks of `--mark-legal-functions`. The
    legal form is all of "only native intrinsics", "no traps", "no freeze",
    "only native atomics", "legal memory", "legal floats", "plain bitcasts",
    "legal vectors", "legal integers" and "logical booleans".
  }];
  let options = [NativeHalf, MaxVectorLength, NativeDouble];
}

def TagGenericPointersPass : LegalizePass<"tag-generic-pointers"> {
  let summary = "Emulates generic pointers for a kernel's target that lacks them";
  let description = [{
    Needs the legal form, and keeps it.

    Leaves no generic pointer. An access uses the named address space where the
    pointer's cast is in sight. Any other becomes a global pointer with a tag in
    its top two bits, on which its accesses branch. Refuses 32-bit pointers that
    would need a tag.
  }];
}

def MissingWidths : ListOption<"missingWidths", "missing-widths", "unsigned",
                               "Which of 8, 16 and 64 bits the target lacks">;

def LowerShaderOperationsPass : LegalizePass<"lower-shader-operations"> {
  let summary = "Replaces the operations that only kernels have";
  let description = [{
    Needs the legal form.

    Leaves "shader operations": rounding, signs, minima and maxima, `fmuladd`,
    bit counts and saturating sums are GLSL.std.450 instructions or plain
    operations. There is no `srem`, no `fcmp ord` or `uno`, and half is reached
    only from float. No new instruction works on a missing width.

    Leaves alone what `spv-link-library` replaces, such as `fdiv` and `exp`.
  }];
  let options = [MissingWidths];
}

def EmulateIntegersPass : LegalizePass<"emulate-integers"> {
  let summary = "Emulates the integer widths that a shader's target lacks";
  let description = [{
    Needs "shader operations".

    Leaves no value of a missing width. A narrow one lives in the low bits of a
    wider one, and i64 in two i32, of which an unused one is never computed.
    Vectors of them become arrays. Subgroup operations work on the parts.

    Refuses loads, stores, atomics and other instructions on those widths, and
    products and ordering scans of i64 across a subgroup. Leaves alone the types
    that describe memory.
  }];
  let options = [MissingWidths];
}

#endif // SPVDIALECT_CONVERSION_LEGALIZELLVM_PASSES_TD
