//===- Passes.td - Passes from the LLVM dialect to spv -----*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_TD
#define SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_TD

include "mlir/Pass/PassBase.td"

class LLVMStage<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

// A pass and not a pipeline, because the stages depend on a target that the
// module may name, and because only a pass can report a wrong one.
def ConvertLLVMToSpvPass : Pass<"convert-llvm-to-spv", "::mlir::ModuleOp"> {
  let summary = "Lowers the LLVM dialect to a spv.module that is ready to serialize";
  let description = [{
    Runs the stages that the target needs, from `--spv-resolve-calls` to
    `--spv-infer-requirements`.

    Without `target-env`, the target is the module's `spv.target_env`, or else
    `vulkan` for HLSL and `opencl` for anything else.
  }];
  let options = [
    Option<"targetEnv", "target-env", "std::string", "",
           "The target, such as opencl+Float16">,
    Option<"debugFormat", "debug-info", "::mlir::spv::DebugFormat",
           "::mlir::spv::DebugFormat::None", "What debug information to give",
           "::mlir::spv::getDebugFormatValues()">,
    Option<"optimize", "optimize", "bool", "true",
           "Do more than validity needs">,
    Option<"buffers", "buffers", "std::string", [{"auto"}],
           "How Vulkan kernels take buffers: auto, descriptor or address">,
    Option<"reflect", "reflect", "bool", "false",
           "Give an OpenCL module reflection even if no host needs it">
  ];
}

def ResolveCallsPass : LLVMStage<"spv-resolve-calls"> {
  let summary = "Leaves a closed, acyclic graph of direct calls";
  let description = [{
    Leaves "direct calls": no alias, no unused internal symbol or declaration, no
    indirect call, and no address of a function that is not a kernel. A function
    pointer becomes a number, and a call through one a switch over the functions
    of its type whose addresses are taken. The address of an undefined weak
    symbol becomes null, and a call of such a function a trap.

    Refuses recursion, exceptions, inline assembly, computed jumps, `va_start`,
    and a call through a pointer that may come from outside the module.
  }];
}

def DropConvergenceTokensPass : LLVMStage<"spv-drop-convergence-tokens"> {
  let summary = "Removes convergence tokens, which kernels cannot state";
  let description = [{
    Leaves "no tokens". Control flow stays as it is, and OpenCL takes
    convergence from that. A shader needs to know which loops hold each use, so
    `leave-markers` puts one `llvm.spv.convergence.use` in each block that used
    a token, tied to an `llvm.spv.convergence.define` in the token's place. It
    splits a block that uses several.
  }];
  let options = [
    Option<"leaveMarkers", "leave-markers", "bool", "false",
           "Leave markers for the structurizer">
  ];
}

def RaiseTrapsPass : LLVMStage<"spv-raise-traps"> {
  let summary = "Moves traps out to kernels and exported functions";
  let description = [{
    Needs "direct calls" and "instruction calls".

    Leaves "outer traps": only a function that the module does not call has a
    trap. Any other sets a flag and returns, and its callers test the flag.
    A kernel that may trap has all its barriers and group operations in its own
    body. Refuses one that would need over 2^20 operations for that.

    Leaves alone a module without a trap.
  }];
}

def ScheduleBarriersPass : LLVMStage<"spv-schedule-barriers"> {
  let summary = "Keeps a work-item that has trapped at its group's barriers";
  let description = [{
    Needs "outer traps".

    Leaves "final traps": no work-item traps while another may go on to a
    barrier or a group operation, so a trap can be a return. A kernel where that
    could happen becomes a loop around one barrier, in which a work-item that
    has trapped has no effect, and counts for nothing in reductions and scans.
    Its group ends after 16,384 more barriers, or at a group operation that
    needs its operands.

    Leaves alone every other kernel.
  }];
  let options = [
    Option<"subgroupsMeet", "subgroups-meet", "bool", "false",
           "Subgroup operations need the whole subgroup, as in OpenCL">
  ];
}

def InitializeWorkgroupMemoryPass
    : LLVMStage<"spv-initialize-workgroup-memory"> {
  let summary = "Makes kernels store the initial values of workgroup variables";
  let description = [{
    Needs "direct calls".

    Leaves no initializer on a workgroup variable that a kernel can reach. Each
    such kernel starts by storing the value, followed by a barrier.
  }];
}

def ExpandSeqCstPass : LLVMStage<"spv-expand-seq-cst"> {
  let summary = "Builds sequential consistency from acquire and release";
  let description = [{
    Needs LLVM's atomics, after `--spv-unify-atomics`.

    Leaves code whose results stay sequentially consistent when each `seq_cst`
    is read as acquire and release. Loads, stores and failed compare-exchanges
    become updates. A fence between two atomic or volatile accesses also updates
    a variable that all such fences share.
  }];
}

def PrepareKernelsPass : LLVMStage<"spv-prepare-kernels"> {
  let summary = "Gives kernels the form of OpenCL's entry points";
  let description = [{
    Needs "direct calls".

    Leaves "plain kernels": none is called, and each takes its aggregates
    through `byval` pointers. A kernel that is called becomes a wrapper around
    an internal function.
  }];
}

def SplitBranchesPass : LLVMStage<"spv-split-branches"> {
  let summary = "Splits switches and phis that do not fit one instruction";
  let description = [{
    Leaves "bounded branches": no switch has more than `limit` cases, and no
    block with arguments more than `limit` incoming edges.
  }];
  let options = [
    Option<"limit", "limit", "unsigned", "16383",
           "The most cases or edges; at least 2">
  ];
}

def TranslateToSpvPass : Pass<"spv-translate-llvm", "::mlir::ModuleOp"> {
  let summary = "Replaces the LLVM dialect by one spv.module of kernels";
  let description = [{
    Needs "direct calls", "instruction calls", "no tokens", the legal form (see
    `verify-legal-llvm`), "plain kernels" and "bounded branches", and refuses
    anything else.

    Leaves a `spv.module` that is valid once its requirements are inferred.
    Leaves alone a module that holds only `spv.module`s.
  }];
  let dependentDialects = ["::mlir::spv::SpvDialect"];
  let options = [
    Option<"targetEnv", "target-env", "std::string", [{"opencl"}], "The target">,
    Option<"debugFormat", "debug-info", "::mlir::spv::DebugFormat",
           "::mlir::spv::DebugFormat::None", "What debug information to give",
           "::mlir::spv::getDebugFormatValues()">,
    Option<"optimize", "optimize", "bool", "true",
           "Restate offsets in bytes as typed access chains">
  ];
}

#endif // SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_TD
