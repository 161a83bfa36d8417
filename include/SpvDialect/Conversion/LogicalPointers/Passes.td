//===- Passes.td - Passes that rid a module of free pointers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LOGICALPOINTERS_PASSES_TD
#define SPVDIALECT_CONVERSION_LOGICALPOINTERS_PASSES_TD

include "mlir/Pass/PassBase.td"

class PointerPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def PointerTarget : Option<"targetEnv", "target-env", "std::string",
                           "\"vulkan\"", "The target">;

def InlinePointerCallsPass : PointerPass<"spv-inline-pointer-calls"> {
  let summary = "Gives each kernel its own copy of the code that passes pointers";
  let description = [{
    Needs direct calls and no recursion.

    Leaves only the kernels and what they call. No kernel is called, no other
    function has a `byval` parameter, and a function that takes, returns, loads,
    stores or casts a pointer is reached by one kernel. Such functions are
    inlined, or copied once for a kernel that would grow past `growth-limit`.

    Leaves alone calls that pass only values. Refuses a module that would grow by
    over 4 million operations.
  }];
  let options = [
    Option<"growthLimit", "growth-limit", "uint64_t", "50000",
           "How many operations a kernel may have beyond four times its source">
  ];
}

def PromoteAllocasPass : PointerPass<"spv-promote-allocas"> {
  let summary = "Splits private variables and turns their parts into values";
  let description = [{
    Splits by the offsets of the accesses, whatever the types of the GEPs.
    Removes lifetime markers and unreachable blocks.

    Leaves alone a variable that is indexed at run time, is accessed in
    overlapping parts or as volatile, or whose address goes elsewhere. Where
    very many variables meet on very many edges, it also leaves some of
    those, so that its time and its result stay linear.
  }];
}

def UnifyAtomicsPass : PointerPass<"spv-unify-atomics"> {
  let summary = "Restates calls of atomic instructions as LLVM's atomics";
  let description = [{
    Later passes then have one form to split by memory and to emulate. A scope
    or an ordering that is not constant becomes the strongest. In turn,
    a relaxed `atomicrmw fadd` of f32 in a buffer becomes `OpAtomicFAddEXT`
    if the target asks for its capability.
  }];
  let options = [PointerTarget];
}

def SplitAccessesPass : PointerPass<"spv-split-accesses"> {
  let summary = "Leaves only loads and stores of scalars and vectors";
  let description = [{
    Needs legal LLVM. Takes apart `memcpy` and the accesses to aggregates, which
    is also what long vectors have become.

    With `widen`, the pieces are vectors of up to 16 bytes, as far as the stated
    alignment allows. Private and volatile memory is never widened.
  }];
  let options = [
    Option<"widen", "widen", "bool", "false",
           "Move neighbouring numbers together">
  ];
}

def LowerPointersPass : PointerPass<"spv-lower-pointers"> {
  let summary = "Replaces pointers by offsets into typed arrays";
  let description = [{
    Needs kernels without arguments, after `--spv-inline-pointer-calls` and
    `--spv-split-accesses`.

    Leaves "logical pointers": every pointer is a variable, one `getelementptr`
    into it or a device address, and is used only to access exactly its type,
    which the target can store. Completes the reflection.

    Leaves alone the variables that hold images and samplers.
  }];
  let options = [
    PointerTarget,
    Option<"shareViews", "share-views", "bool", "false",
           "Give kernels one variable for arguments of one binding and type">
  ];
}

def NarrowIndicesPass : PointerPass<"spv-narrow-indices"> {
  let summary = "Computes in 32 bits what only needs those";
  let description = [{
    Narrows the 64-bit sums, products, bit operations, selects and phis of which
    only the low 32 bits are used, and the comparisons, divisions and shifts of
    numbers that were extended from 32 bits. No result changes.

    Leaves alone vectors, and values whose high bits something reads.
  }];
}

def SeparateOffsetsPass : PointerPass<"spv-separate-offsets"> {
  let summary = "Takes constants out of scaled indices";
  let description = [{
    Needs logical pointers. An index `(x + c) >> k` becomes `(x >> k) + (c >> k)`,
    so that a driver sees which accesses are a fixed distance apart.

    Leaves alone negative constants, and offsets into buffers that count bytes.
  }];
}

#endif // SPVDIALECT_CONVERSION_LOGICALPOINTERS_PASSES_TD
