//===- Passes.td - Passes from the GPU dialect to spv ------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_GPUTOSPV_PASSES_TD
#define SPVDIALECT_CONVERSION_GPUTOSPV_PASSES_TD

include "SpvDialect/Compiler/Options.td"
include "SpvDialect/Kernel/IR/Forms.td"

// This pass is defined in lib/Compiler.
def ConvertGPUToSpvPass : Pass<"convert-gpu-to-spv", "::mlir::ModuleOp"> {
  let summary = "Lowers every gpu.module to a spv.module that is ready to "
                "serialize";
  let description = [{
    A `gpu.module` is replaced by a `spv.module` of its name. One that has
    targets or that host code refers to stays, and holds the `spv.module`.
    Leaves alone host code, and a `gpu.module` that holds a `spv.module`.
  }];
  let options = !listconcat(LoweringOptions, [
    IndexBitwidth,
    Option<"stopAtLLVM", "stop-at-llvm", "bool", "false",
           "Give the input of --convert-llvm-to-spv instead">
  ]);
}

// The stages work on a builtin module of `func.func`s, in which `gpu.kernel`
// marks the kernels and `spvk.target` names the target.
class GPUStage<string flag, list<Form> needs = [], list<Form> leaves = []>
    : KernelPass<"spv-gpu-" # flag, needs, leaves,
                 !listremove(Lowered, needs)>;

// The forms of code that is not yet in the LLVM dialect. No module states these,
// so a stage that needs one runs its checker, which is in DeviceForms.cpp.
class DeviceForm<string spelling, string text> : Form<NAME, 0, spelling, text>;

def StridedMemRefs : DeviceForm<"strided_memrefs",
  "Each memref has a rank and strides.">;
def NoAffine : DeviceForm<"no_affine",
  "There is no op of the affine dialect.">;
def FixedStorage : DeviceForm<"fixed_storage",
  "Storage is globals and private allocas of a constant size, and nothing copies a whole memref.">;
def ElementwiseVectors : DeviceForm<"elementwise_vectors",
  "No op combines the lanes of a vector with each other.">;
def EmulatedSmallFloats : DeviceForm<"emulated_small_floats",
  "No op computes with or converts a float of 8 bits or fewer.">;
def ExactMath : DeviceForm<"exact_math",
  "There is no math op that upstream's conversion would compute inexactly.">;

class DeviceStage<string flag, list<DeviceForm> needs = [],
                  list<DeviceForm> leaves = []> : GPUStage<flag> {
  let description = details # FormList<"Needs", needs>.text #
                    FormList<"Leaves", leaves>.text;
}

def IndexBitwidthOption : Option<"indexBitwidth", "index-bitwidth", "unsigned",
                                 "64", "The bits of an index">;

def CheckDeviceCodePass : DeviceStage<"check", [], [StridedMemRefs]> {
  let summary = "Refuses what no later stage can lower";
  let details = [{
    Changes nothing. Each error says how to change the input.
  }];
}

def LowerDeviceIndicesPass : GPUStage<"lower-indices"> {
  let summary = "Restates the ops of the index dialect in arith";
  let options = [IndexBitwidthOption];
}

def LowerDeviceAffinePass : DeviceStage<"lower-affine", [], [NoAffine]> {
  let summary = "Lowers affine ops to arith, scf, memref and vector";
  let details = [{
    An `affine.parallel` becomes nested loops that one work-item runs in order.
  }];
}

def InlineDeviceFunctionsPass : DeviceStage<"inline", [NoAffine]> {
  let summary = "Inlines the functions whose lowering depends on their caller";
  let details = [{
    Leaves no call of a function that takes or returns memrefs or matrices, or
    that has collectives or workgroup memory of its own. Leaves alone other
    functions, and refuses recursion.
  }];
}

def LowerCollectivesPass : GPUStage<"lower-collectives"> {
  let summary = "Turns barriers, reductions and shuffles into instruction calls";
  let details = [{
    Leaves no `gpu` op that passes values between work-items. The results are
    right at any subgroup size, and in partial subgroups.

    Upstream takes a shuffle for a pure op, so until this pass has run, `--cse`
    and the like may merge shuffles that different lanes take part in.
  }];
}

def LowerGPUPrintfPass : GPUStage<"lower-printf"> {
  let summary = "Turns gpu.printf and cf.assert into OpenCL's printf";
  let details = [{
    Rewrites each conversion of the format for the type of its argument. A failed
    assertion is a trap, whose message the host prints.
  }];
}

def LowerAllocationsPass
    : DeviceStage<"lower-allocations", [StridedMemRefs], [FixedStorage]> {
  let summary = "Leaves globals and private allocas as the only storage";
  let details = [{
    Workgroup allocations become globals, other allocations become allocas, and
    copies become loops. An allocation of a run-time size takes as much memory
    as the constant bound of that size, and is refused if it has none.

    An allocation in a loop reuses one variable. If memrefs from earlier
    iterations may still be in use, it gets one more variable for each of them,
    up to 16, and takes one that is free. In workgroup memory it gets a barrier,
    unless one already separates the accesses of different iterations.
  }];
}

def LowerDeviceComplexPass : GPUStage<"lower-complex"> {
  let summary = "Restates complex math on the real and imaginary parts";
  let details = [{
    Complex numbers are then only made, moved and taken apart.
  }];
}

def LowerDeviceVectorsPass
    : DeviceStage<"lower-vectors", [StridedMemRefs], [ElementwiseVectors]> {
  let summary = "Leaves the vector ops that map to the LLVM dialect";
  let details = [{
    Transfers, contractions, reductions and the like become loads, stores and
    arithmetic on one dimension, and so do elementwise ops. Other vectors are
    then only moved. Sums of 8-bit products become dot products if the target
    has them.
  }];
}

def EmulateSmallFloatsPass : DeviceStage<"emulate-small-floats",
    [ElementwiseVectors], [EmulatedSmallFloats]> {
  let summary = "Computes floats of 8 bits or fewer in f32";
  let details = [{
    Such floats are then only moved and bitcast. Each result is rounded to
    nearest even, as `APFloat` does it.
  }];
}

def LowerDeviceMathPass : DeviceStage<"lower-math", [], [ExactMath]> {
  let summary = "Lowers the math ops that LLVM has no exact intrinsic for";
  let details = [{
    They become calls of OpenCL.std instructions, or integer arithmetic. So do
    two ops that upstream gets wrong: `arith.addui_extended` of indices, and
    `arith.floordivsi` of over 64 bits.
  }];
}

def ExpandViewsPass : DeviceStage<"expand-views", [StridedMemRefs]> {
  let summary = "Computes the offsets, sizes and strides of views";
  let details = [{
    Leaves `memref.reinterpret_cast` for subviews and reshapes.
  }];
}

def SimplifyDeviceCodePass : GPUStage<"simplify"> {
  let summary = "Folds integer constants and identities, and drops dead ops";
  let details = [{
    Runs none of upstream's canonicalization patterns, and leaves floats,
    vectors and control flow alone.
  }];
}

def NarrowByRangePass : GPUStage<"narrow-by-range"> {
  let summary = "Computes in 32 bits what ranges show to fit";
  let details = [{
    Covers the counters of `scf.for`, and the ops on indices whose low bits
    depend on high ones, such as comparisons and divisions. What has one value
    becomes a constant, and signed ops on natural numbers become unsigned.
  }];
  let options = [IndexBitwidthOption];
}

def ConvertDeviceCodePass : DeviceStage<"to-llvm",
    [StridedMemRefs, FixedStorage, EmulatedSmallFloats, ExactMath]> {
  let summary = "Converts to the LLVM dialect, and gives kernels their ABI";
  let details = [{
    Leaves the LLVM dialect, with memrefs as descriptors whose pointers are all
    cast to address space 0, and with one address for each sub-byte element.
    Refuses any op that it cannot convert.
  }];
  let options = [IndexBitwidthOption];
}

def SplitAggregatesPass : GPUStage<"split-aggregates"> {
  let summary = "Takes descriptors and other aggregate values apart";
  let details = [{
    Leaves no aggregate in a block argument or a select, and no block argument
    that has one value.
  }];
}

def PackSubByteElementsPass : GPUStage<"pack-sub-bytes", [NamedSpaces]> {
  let summary = "Packs elements of 2 and 4 bits into bytes";
  let details = [{
    The first element takes the lowest bits. Stores to a part of a byte are
    atomic, so that work-items may write neighbours.
  }];
}

def TuneAccessesPass : GPUStage<"tune-accesses", [NamedSpaces]> {
  let summary = "Computes addresses in 32 bits";
  let details = [{
    Indices into objects of under 2 GiB are cut to 32 bits, for
    `--spv-narrow-indices` to follow. Bytes that are only read as words are
    loaded as words.
  }];
}

#endif // SPVDIALECT_CONVERSION_GPUTOSPV_PASSES_TD
