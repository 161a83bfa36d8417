//===- Passes.td - Passes on host programs -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_GPUHOSTTOLLVM_PASSES_TD
#define SPVDIALECT_CONVERSION_GPUHOSTTOLLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

// `--gpu-lower-to-spv-pipeline` runs these in this order, among upstream's.
class HostPass<string flag> : Pass<"spv-host-" # flag, "::mlir::ModuleOp">;

def HostTargetOption : Option<"targetEnv", "target-env", "std::string", "",
  "The target. By default the one that each gpu.module names, or opencl">;

def PrepareHostCodePass : HostPass<"prepare"> {
  let summary = "Makes a host program ready for kernel outlining";
  let description = [{
    Erases transform schedules, turns `linalg` into loops, and refuses tensors.
    A `gpu.launch` gets a mutable global from outside, since outlining would
    give its kernel a copy of its own.
  }];
}

def AttachHostTargetPass : HostPass<"attach-target"> {
  let summary = "Gives each launched gpu.module one #spv.target";
  let description = [{
    Erases the `gpu.module`s that nothing launches. A module whose kernels take
    memrefs or vectors of `index` gets an index of 64 bits, as the host has.
  }];
  let options = [
    HostTargetOption,
    Option<"indexBitwidth", "index-bitwidth", "unsigned", "0",
           "The bits of an index in kernels, 32 or 64">
  ];
}

def PlaceBuffersPass : HostPass<"place-buffers"> {
  let summary = "Keeps on the device the buffers that the host never accesses";
  let description = [{
    A `gpu.alloc` that host code may load from, store to or hand to an external
    function becomes `host_shared`. A `memref.alloc` that is only launched on,
    copied and viewed becomes a `gpu.alloc`, unless the program chooses devices.
  }];
}

def LowerHostGPUOpsPass : HostPass<"lower-gpu-ops"> {
  let summary = "Turns the host's gpu ops into calls of the runtime";
  let description = [{
    Needs a `gpu.binary` with a `#spv.target` object for each launch. Leaves no
    op or type of the `gpu` dialect, and no memory space. `memref.copy` and
    `cf.assert` become calls too. All work is queued in order, so a token says
    nothing. The calls report errors through functions that `--spv-host-finish`
    defines.
  }];
  let options = [HostTargetOption];
}

def LowerHostVectorsPass : HostPass<"lower-vectors"> {
  let summary = "Lowers the vector ops that upstream's conversion leaves";
  let description = [{
    Leaves no masking region, scan, reduction of several dimensions or transfer.
  }];
}

def PackHostElementsPass : HostPass<"pack-elements"> {
  let summary = "Lays out narrow elements as kernels do";
  let description = [{
    Needs no `affine` op and no transfer. Elements of 2 and 4 bits are packed,
    in globals too. A vector of other elements that do not fill their bytes,
    such as `i1`, is loaded and stored lane by lane.
  }];
}

def FinishHostCodePass : HostPass<"finish"> {
  let summary = "Defines how a host program prints and fails";
  let description = [{
    Refuses any op outside the LLVM dialect. After an error the program prints
    its place and its message, and ends with status 1.
  }];
}

#endif // SPVDIALECT_CONVERSION_GPUHOSTTOLLVM_PASSES_TD
