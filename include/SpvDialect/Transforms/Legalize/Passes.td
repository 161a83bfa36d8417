//===- Passes.td - The steps of legalization ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

// A step reaches one form, and may emit anything that a later step removes.
class LegalizeStep<string flag, Form form, list<Form> needs = []>
    : KernelPass<flag, needs, [form], !listconcat(
        !filter(later, Legal, !gt(later.value, form.value)),
        !if(!lt(form.value, LegalVectors.value), [ShortVectors], []<Form>),
        [SplitAccesses, LogicalPointers])>;

def NativeHalf : Option<"nativeHalf", "native-half", "bool", "false",
                        "The target has half values">;
def NativeDouble : Option<"nativeDouble", "native-double", "bool", "true",
                          "The target has double values">;
def MaxVectorLength : Option<"maxVectorLength", "max-vector-length", "unsigned",
                             "16", "The length of the target's longest vector">;

def MarkLegalFunctionsPass : KernelPass<"spv-mark-legal-functions"> {
  let summary = "Lets the other passes skip functions that are legal already";
  let details = [{
    Gives `spvk.legal` to each function that needs no legalization, and takes it
    from any other. `--verify-legal-llvm` removes the marks. Until then, only
    the steps of legalization may change a marked function.
  }];
  let options = [NativeHalf, MaxVectorLength, NativeDouble];
}

def ExpandTrapsPass : LegalizeStep<"spv-expand-traps", NoTraps> {
  let summary = "Turns traps into returns";
  let details = [{
    A trap returns zero from its function. In a module that has a trap, so does
    each `unreachable`, because it may follow a call that was not to return.
    Leaves other modules alone.
  }];
}

def ExpandFreezePass : LegalizeStep<"spv-expand-freeze", NoFreeze> {
  let summary = "Replaces freeze by a value that cannot change";
  let details = [{
    An operand that is well defined, or becomes so without its poison-generating
    flags, is used as it is. Any other passes through a volatile variable, so
    that the driver too sees a single value.
  }];
}

def ExpandAtomicsPass : LegalizeStep<"spv-expand-atomics", NativeAtomics> {
  let summary = "Turns atomics that SPIR-V lacks into compare-exchange loops";
  let details = [{
    On i32 and i64, SPIR-V has `cmpxchg` and the `atomicrmw` operations add,
    sub, and, or, xor, min, max, umin and umax. On those and on f32 and f64 it
    has `xchg`, loads and stores. A loop keeps the ordering, scope and
    volatility of the atomic that it replaces. An access to 8 or 16 bits goes to
    the aligned word around it.

    Refuses accesses that are wider than 64 bits, or aligned to less than their
    size.
  }];
}

def ExpandIntrinsicsPass : LegalizeStep<"spv-expand-intrinsics", ConstantCopies> {
  let summary = "Expands the intrinsics that are not one SPIR-V instruction";
  let details = [{
    Takes intrinsics as ops of their own, as `llvm.call_intrinsic` and as calls.
    Those that match one instruction remain, as ops of their own, and the
    integer ones only on 8, 16, 32 and 64 bits. `memcpy` remains if its length
    is a constant other than zero.

    Leaves alone lifetime markers, debug intrinsics, and intrinsics that it does
    not know.
  }];
}

def LegalizeMemoryTypesPass : LegalizeStep<"spv-legalize-memory-types", LegalMemory,
    needs = [NativeAtomics]> {
  let summary = "Describes memory with legal types, keeping every byte in place";
  let details = [{
    Changes the types of loads, stores, allocas, globals, offsets, `byval` and
    `sret` parameters, and kernel arguments. Sizes, offsets and alignments are
    those of the old types, and a store writes no more bytes than it did. Values
    are converted next to each access, so later steps are free to choose any
    type for a value.
  }];
  let options = [NativeHalf, MaxVectorLength, NativeDouble];
}

def LegalizeFloatsPass : LegalizeStep<"spv-legalize-floats", LegalFloats,
    needs = [ConstantCopies, LegalMemory]> {
  let summary = "Emulates half and bfloat";
  let details = [{
    Values of bfloat and fp128 become integers that hold their bits. So do those
    of half and double, unless they are native. Arithmetic on 16 bits is done in
    float and rounded once for each operation. Arithmetic on the other formats
    is refused.
  }];
  let options = [NativeHalf, NativeDouble];
}

def ExpandBitcastsPass : LegalizeStep<"spv-expand-bitcasts", PlainBitcasts> {
  let summary = "Expands bitcasts that regroup the bits of an illegal type";
  let details = [{
    Such a bitcast becomes shifts and operations on lanes.
  }];
  let options = [MaxVectorLength];
}

def LegalizeVectorsPass : LegalizeStep<"spv-legalize-vectors", LegalVectors,
    needs = [ConstantCopies, LegalMemory, PlainBitcasts]> {
  let summary = "Splits illegal vectors into their elements";
  let details = [{
    A vector of an illegal length, of pointers or of illegal integers becomes an
    array, and its operations become scalar ones. With a `max-vector-length` of
    4 or less, the module is then in the form `short_vectors`.
  }];
  let options = [MaxVectorLength];
}

def ExpandWideArithmeticPass : LegalizeStep<"spv-expand-wide-arithmetic", SimpleWideArithmetic,
    needs = [LegalFloats, LegalVectors]> {
  let summary = "Expands division and float conversion of wide integers";
  let details = [{
    Internal functions do those operations with shifts, additions and
    comparisons of the same width.
  }];
}

def LegalizeIntegersPass : LegalizeStep<"spv-legalize-integers", LegalIntegers,
    needs = [ConstantCopies, LegalMemory, LegalVectors, SimpleWideArithmetic]> {
  let summary = "Rewrites integers to 1, 8, 16, 32 and 64 bits";
  let details = [{
    A narrow integer lives in the low bits of the next legal one. A wide one
    lives in an array of i64, lowest first. The spare bits may hold anything,
    also in arguments and results.
  }];
}

def LegalizeBooleansPass : LegalizeStep<"spv-legalize-booleans", LogicalBooleans> {
  let summary = "Widens i1 where it is used as a number";
  let details = [{
    Afterwards an i1 is no operand of arithmetic, of an ordered comparison, of a
    switch or of a pointer conversion, and it is no index or size.
  }];
}

def VerifyLegalLLVMPass : KernelPass<"verify-legal-llvm", leaves = Legal> {
  let summary = "Checks that a module is in the legal form";
  let details = [{
    Checks more than the named forms do: that half, double and long vectors
    remain only if the options allow them, and that no intrinsic remains which
    `--spv-expand-intrinsics` would expand. Removes the marks of
    `--spv-mark-legal-functions`, and changes nothing else.
  }];
  let options = [NativeHalf, MaxVectorLength, NativeDouble];
}
