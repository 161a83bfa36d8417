//===- Passes.td - Passes for Vulkan -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

// Builtins

def GuardMatricesPass : KernelPass<"spv-guard-matrices",
    needs = [Instructions],
    breaks = !listconcat(Lowered, [OuterTraps])> {
  let summary = "Traps where a cooperative matrix is misaligned in memory";
  let details = [{
    Before each load or store of a matrix, tests the address and the stride.
    Leaves alone an access whose alignment follows from the code, and refuses a
    constant stride that is misaligned.
  }];
}

def RefuseQueuesPass : KernelPass<"spv-refuse-queues", needs = [Instructions]> {
  let summary = "Reports pipes and device enqueue, which Vulkan lacks";
  let details = [{
    Changes nothing.
  }];
}

def LowerImagesPass : KernelPass<"spv-lower-images",
    needs = [Instructions],
    breaks = Lowered> {
  let summary = "Turns OpenCL's images and samplers into Vulkan's";
  let details = [{
    Each handle must reach its uses from a kernel's arguments through nothing
    but selects and block arguments. Afterwards an image's type says what its
    texels are and whether it is sampled, samplers take normalized coordinates,
    and no code chooses between handles. Literal samplers become resources. What
    only the host knows, such as an image's format, becomes a derived argument.

    Leaves alone images that already have Vulkan's types.
  }];
  let options = [
    Option<"readsNeedFormat", "reads-need-format", "bool", "false",
           "The target reads no storage image of unknown format">,
    Option<"writesNeedFormat", "writes-need-format", "bool", "false",
           "The target writes no storage image of unknown format">
  ];
}

def LowerPrintfPass : KernelPass<"spv-lower-printf",
    needs = [Instructions],
    breaks = Lowered> {
  let summary = "Makes printf append a record to a buffer";
  let details = [{
    A format, and the argument of a `%s`, must be a constant string or a choice
    between some. The buffer is a resource that lists those strings.
  }];
}

def LowerGroupsPass : KernelPass<"spv-lower-groups",
    needs = [Instructions],
    breaks = Lowered> {
  let summary = "Lowers work-group and sub-group functions";
  let details = [{
    Only the `GroupNonUniform` instructions remain, at subgroup scope.
    Work-group functions go through workgroup memory, and are right for groups
    and subgroups of any size.
  }];
  let options = [
    Option<"useSubgroups", "use-subgroups", "bool", "true",
           "Let work-group reductions use subgroup arithmetic">,
    Option<"nativeRotate", "native-rotate", "bool", "false",
           "The target has GroupNonUniformRotateKHR">
  ];
}

def LowerAsyncCopiesPass : KernelPass<"spv-lower-async-copies",
    needs = [Instructions],
    breaks = Lowered> {
  let summary = "Makes the work-items of a group share its asynchronous copies";
  let details = [{
    A copy becomes a loop, a wait becomes a barrier, and an event becomes an
    integer that means nothing.
  }];
}

def CountLanesPass : KernelPass<"spv-count-lanes",
    needs = [DirectCalls, Instructions, UncalledKernels],
    leaves = [CountedLanes],
    breaks = Lowered> {
  let summary = "Replaces OpenCL's SubgroupSize by a count of the lanes";
  let details = [{
    Each kernel that needs the size counts the lanes of its subgroup at its
    start. A kernel that reads `SubgroupId` or `NumSubgroups` checks them
    against a count of the subgroups, if its group has rows that end inside a
    subgroup. Leaves other kernels alone.
  }];
  let options = [
    Option<"useBallot", "use-ballot", "bool", "true",
           "Count with a ballot instead of in workgroup memory">
  ];
}

// Atomics

def UnifyAtomicsPass : KernelPass<"spv-unify-atomics",
    needs = [Instructions],
    leaves = [LLVMAtomics],
    breaks = Lowered> {
  let summary = "Restates atomic instructions as LLVM's atomics";
  let details = [{
    Later passes then have one form to split by memory and to emulate. A scope
    or an ordering that is not constant becomes the strongest. In the other
    direction, an `atomicrmw fadd` of f32 or f64 in a buffer becomes
    `AtomicFAddEXT`, if the target asks for its capability and the order is not
    `seq_cst`.
  }];
  let options = [TargetOption];
}

def ExpandSeqCstPass : KernelPass<"spv-expand-seq-cst",
    needs = [LLVMAtomics],
    breaks = Lowered> {
  let summary = "Builds sequential consistency from acquire and release";
  let details = [{
    Afterwards the results stay sequentially consistent when each `seq_cst` is
    read as acquire and release. Loads, stores and failed compare-exchanges
    become updates. A fence between two atomic or volatile accesses also updates
    a variable that all such fences share.
  }];
}

// Math

def ExpandInstructionsPass : KernelPass<"spv-expand-instructions",
    needs = [Instructions],
    breaks = Lowered> {
  let summary = "Expands the instructions on values that only kernels have";
  let details = [{
    Expands each OpenCL.std instruction but `printf`, the saturating and
    rounding conversions, and the comparisons that only kernels have. They
    become LLVM's operations and intrinsics on any type, plain loads and stores,
    and `spvk.library_call`. So do the other core instructions that builtins use
    on values, which may have too many lanes for a shader. A rotation of i64
    becomes two funnel shifts of i32.

    Leaves alone atomics, images, group operations and 8-bit floats.
  }];
  let options = [
    Option<"nativeIntegerDot", "native-integer-dot", "bool", "false",
           "The target has dot products of all integer vectors">];
}

def LinkLibraryPass : KernelPass<"spv-link-library", needs = Legal> {
  let summary = "Calls the builtin library where a shader's math is too coarse";
  let details = [{
    Replaces `spvk.library_call`, `fdiv`, `frem` and the intrinsics for roots,
    powers, `fma`, `ldexp` and transcendental functions by calls of internal
    functions, and adds just those functions. They take and return no pointers.
    Where fast-math flags or `!fpmath` allow, the native instruction is used
    instead. Half is computed in float.

    Joins `sin` and `cos` of one angle in a block, makes a division by a root a
    product with `rsqrt` where neither must be exact, and multiplies out small
    constant powers.

    A kernel with an exact `fma` gets two versions, and runs the one with
    library calls only if the device's Fma is not fused.

    With `for-opencl`, replaces only `fdiv` and `sqrt` on float and half, which
    OpenCL does not round correctly.
  }];
  let options = [
    Option<"hasFusedMultiplyAdd", "has-fma", "bool", "false",
           "The target has OpFmaKHR">,
    Option<"forOpenCL", "for-opencl", "bool", "false",
           "The module is for OpenCL, which has the other functions itself">];
}

def FuseProductsPass : KernelPass<"spv-fuse-products", needs = Legal> {
  let summary = "Joins products and sums that allow contraction";
  let details = [{
    Replaces an `fadd` or `fsub` of an `fmul` by `fmuladd` if both have
    `contract`, also where the product is negated or is a lane of a vector.
    Leaves alone a product that has any other use,
    and takes apart an `fmuladd` whose addend is a constant zero.
  }];
}

def KeepRoundingsPass : KernelPass<"spv-keep-roundings", needs = Legal> {
  let summary = "Keeps a Vulkan driver from skipping a conversion's rounding";
  let details = [{
    Adds a strict `fadd` of zero after each conversion that may round, if its
    result is compared or may reach another conversion: directly, or through
    phis, composites, calls, memory or arithmetic that a driver could drop. Such
    a conversion to an integer gets a `select` instead, which keeps a negative
    fraction from coming back as -0. Takes linear time.

    Leaves alone exact conversions, and those whose results reach no other.
  }];
  let options = [
    Option<"halvesMayTruncate", "halves-may-truncate", "bool", "false",
           "The target lacks RoundingModeRTE, so round to half in integers">];
}

def ExpandSpecialFloatsPass : KernelPass<"spv-expand-special-floats",
    needs = Legal> {
  let summary = "Finds NaNs, infinities and signed zeros by their bits";
  let details = [{
    For floats of the given widths, makes comparisons, `minnum`, `maxnum` and `x
    - x` right even if a driver assumes that there are no NaNs, infinities or
    negative zeros. For all widths, does so for arithmetic with a constant zero,
    and for `minnum` and `maxnum` of a -0 that follows from constants.

    Leaves alone other arithmetic, and operations whose fast-math flags allow
    that assumption.
  }];
  let options = [
    ListOption<"widths", "widths", "unsigned",
               "The widths for which the target lacks SignedZeroInfNanPreserve">];
}

def MissingWidths : ListOption<"missingWidths", "missing-widths", "unsigned",
                               "Which of 8, 16 and 64 bits the target lacks">;

def LowerShaderOperationsPass : KernelPass<"lower-shader-operations",
    needs = Legal> {
  let summary = "Replaces the operations that only kernels have";
  let details = [{
    Rounding, signs, minima and maxima, `fmuladd`, bit counts and saturating
    sums become GLSL.std.450 instructions or plain operations. So do `srem` and
    the comparisons `ord` and `uno`. An `sdiv` of up to 32 bits by a constant
    that is no power of two becomes a multiplication. Half is then reached only
    from float. No new instruction works on a missing width.

    Leaves alone what `--spv-link-library` replaces, such as `fdiv` and `exp`.
  }];
  let options = [MissingWidths];
}

def EmulateIntegersPass : KernelPass<"emulate-integers", needs = Legal> {
  let summary = "Emulates the integer widths that a shader's target lacks";
  let details = [{
    A narrow integer lives in the low bits of a wider one. An i64 lives in two
    i32, of which an unused one is never computed. Vectors of them become
    arrays, and subgroup operations work on the parts.

    Refuses loads, stores, atomics and other instructions on those widths, and
    products and ordering scans of i64 across a subgroup. Leaves alone the types
    that describe memory.
  }];
  let options = [MissingWidths];
}

// Faults of drivers. These passes respell correct code that a driver would
// miscompile.

def HoistLoopFencesPass : KernelPass<"spv-hoist-loop-fences",
    needs = Legal> {
  let summary = "Moves the fences of a compare-exchange out of its loop";
  let details = [{
    The compare-exchange becomes relaxed, with one fence before the loop that
    retries it and one after. Leaves alone a loop that has other effects.
  }];
}

def RespellConstantSumsPass : KernelPass<"spv-respell-constant-sums",
    needs = Legal> {
  let summary = "Makes an fmuladd of each sum of floats that may be constants";
}

def LowerLongDivisionPass : KernelPass<"spv-lower-long-division",
    needs = Legal> {
  let summary = "Respells the division of 64-bit integers";
  let details = [{
    Afterwards `udiv`, `sdiv` and `urem` of i64 stand only in branches of their
    own, and none is by a constant other than zero.
  }];
}

def HideMisfoldedIntegersPass : KernelPass<"spv-hide-misfolded-integers",
    needs = Legal> {
  let summary = "Hides the integer patterns that drivers fold wrongly";
  let details = [{
    HideMisfoldedIntegers.cpp lists the patterns. No result changes.
  }];
}

def WidenShortOperationsPass : KernelPass<"spv-widen-short-operations",
    needs = Legal> {
  let summary = "Compares, extends, divides and shifts i8 and i16 in words";
  let details = [{
    NVIDIA's driver gets many of these wrong on 8 and 16 bits. No result changes.
  }];
}

def HideOperandsPass : KernelPass<"spv-hide-operands",
    needs = Legal> {
  let summary = "Hides the operands that drivers mishandle";
  let details = [{
    HideOperands.cpp and Idioms.cpp list them. No result changes.
  }];
}

// The ABI

def LowerKernelArgumentsPass : KernelPass<"spv-lower-kernel-arguments",
    needs = [UncalledKernels, Described],
    leaves = [NoArguments],
    breaks = [NamedSpaces, SplitAccesses, LogicalPointers]> {
  let summary = "Turns the arguments of kernels into Vulkan's variables";
  let details = [{
    Kernels read globals instead of their arguments, and each descriptor gets a
    binding. The entry points record where each argument went.
  }];
  let options = [
    TargetOption,
    Option<"buffers", "buffers", "std::string", "\"auto\"",
           "How kernels take buffers: auto, descriptor or address">
  ];
}

def LowerWorkItemsPass : KernelPass<"spv-lower-work-items",
    needs = [CountedLanes, Described],
    breaks = [CountedLanes]> {
  let summary = "Computes OpenCL's built-in variables from Vulkan's";
  let details = [{
    Only the built-in variables of compute shaders remain, with lanes of 32
    bits. The group size, the global offset and the work dimension become
    specialization constants, whose ids the module's `spvk.abi` records.

    Refuses a required group size that cannot give cooperative matrices their
    full subgroups.
  }];
}

// Pointers

def InlinePointerCallsPass : KernelPass<"spv-inline-pointer-calls",
    needs = [DirectCalls],
    leaves = [UncalledKernels, DefinedCallees],
    breaks = [SplitAccesses, LogicalPointers]> {
  let summary = "Inlines or specializes the functions that pass pointers";
  let details = [{
    Only the kernels and what they call remain, and only kernels have `byval`
    parameters. A function that takes, returns, loads, stores or casts a pointer
    is inlined, except where calls whose pointers lead to the same variables can
    share a copy of it. A kernel that would still grow past `growth-limit` gets
    one copy of each function instead.

    Leaves alone calls that pass only values. Refuses a module that would grow
    by over 4 million operations.
  }];
  let options = [
    Option<"growthLimit", "growth-limit", "uint64_t", "50000",
           "How many operations a kernel may have beyond four times its source">,
    Option<"leastSaving", "least-saving", "uint64_t", "400",
           "How many operations calls must save to share a copy of their callee">
  ];
}

def SplitAccessesPass : KernelPass<"spv-split-accesses",
    needs = !listconcat(Legal, [ShortVectors]),
    leaves = [SplitAccesses],
    breaks = [LogicalPointers]> {
  let summary = "Leaves only loads and stores of scalars and vectors";
  let details = [{
    Takes apart `memcpy` and the accesses to aggregates, which is also what long
    vectors have become. With `widen`, the pieces are vectors of up to 16 bytes,
    as far as the stated alignment allows. Private and volatile memory is never
    widened.
  }];
  let options = [
    Option<"widen", "widen", "bool", "false",
           "Move neighbouring numbers together">
  ];
}

def LowerPointersPass : KernelPass<"spv-lower-pointers",
    needs = !listconcat(Legal, [DirectCalls, BlankWorkgroupMemory,
        DefinedCallees, LLVMAtomics, Described, NoArguments, ShortVectors,
        SplitAccesses]),
    leaves = [LogicalPointers]> {
  let summary = "Replaces pointers by offsets into typed arrays";
  let details = [{
    Each access then moves exactly the type that its pointer points to, and the
    target can store that type. Completes the entry points with the resources
    and the memory that each kernel uses.

    Leaves alone the variables that hold images and samplers.
  }];
  let options = [
    TargetOption,
    Option<"shareViews", "share-views", "bool", "false",
           "Give kernels one variable for arguments of one binding and type">
  ];
}

def SeparateOffsetsPass : KernelPass<"spv-separate-offsets",
    needs = [LogicalPointers]> {
  let summary = "Takes constants out of scaled indices";
  let details = [{
    An index `(x + c) >> k` becomes `(x >> k) + (c >> k)`, so that a driver sees
    which accesses are a fixed distance apart. Leaves alone negative constants,
    and offsets into buffers that count bytes.
  }];
}

// Optimizations

def JoinAccessesPass : KernelPass<"spv-join-accesses",
    needs = !listconcat(Legal, [NoArguments, SplitAccesses]),
    breaks = [LogicalPointers]> {
  let summary = "Joins neighbouring loads or stores of a buffer into vectors";
  let details = [{
    Joins scalars of one width, in one block, that fill 4, 8 or 16 bytes at a
    multiple of that size from the start of a binding. Leaves alone volatile and
    atomic accesses, device addresses, private memory, and workgroup variables
    that no vector of 16 bytes accesses.
  }];
}

def NarrowCountersPass : KernelPass<"spv-narrow-counters"> {
  let summary = "Gives loops counters of 32 bits";
  let details = [{
    Narrows a 64-bit counter that has a constant step and is tested at the end
    of its loop, if its start and its bound both fit in 32 bits.
  }];
}

def HintUnrollingPass : KernelPass<"spv-hint-unrolling"> {
  let summary = "Asks the driver to unroll short loops";
  let details = [{
    Marks the loops whose count follows from constants and the group size, as
    far as a budget of operations allows. Leaves alone a loop that has a hint.
  }];
}

def UnrollPartlyPass : KernelPass<"spv-unroll-partly",
    needs = [LogicalPointers]> {
  let summary = "Runs four iterations at once of loops that wait for loads";
  let details = [{
    Takes short, counted loops of one block that read a buffer and write
    nothing. Leaves alone a loop that has a hint.
  }];
}

def MarkReadOnlyBuffersPass : KernelPass<"spv-mark-read-only-buffers",
    needs = [DirectCalls, LogicalPointers]> {
  let summary = "Marks the buffers that may be read as if nothing wrote them";
  let details = [{
    Makes a storage buffer constant and `restrict` if no kernel writes through
    it, and each kernel that reads it ends with its only write.
  }];
}
