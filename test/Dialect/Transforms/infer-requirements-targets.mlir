// RUN: spv-opt %s --spv-infer-requirements=explain --split-input-file --verify-diagnostics
// RUN: not spv-opt %s --spv-infer-requirements=target-env=metal 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not spv-opt %s --spv-infer-requirements=avoid=Int65 2>&1 | FileCheck %s --check-prefix=OPTION

// NAME: unknown target 'metal'; the targets are opencl, opencl1.2
// OPTION: 'Int65' is neither a capability nor an extension

spv.module Physical64 OpenCL target "opencl1.2" {
  // expected-error @+1 {{needs the capability Float64 for 'f64', which the target 'opencl1.2' does not allow; if the device has it, use the target 'opencl1.2+Float64'}}
  spv.SpecConstant @x = 1.0 : f64
}

// -----

module attributes {spv.target_env = "opencl-Int64"} {
  spv.module Physical32 OpenCL {
    // expected-error @+1 {{needs the capability Int64}}
    spv.SpecConstant @x = 1 : i64
  }
}

// -----

spv.module Logical GLSL450 target "spv1.3" {
  spv.Function @f(%x: !spv.array<f32, 1>) {
    // expected-error @+1 {{needs version 1.4 for OpCopyLogical, which the target 'spv1.3' does not allow}}
    %0 = spv.CopyLogical %x : !spv.array<f32, 1> -> !spv.array<f32, 1 [copy(1)]>
    spv.Return
  }
}

// -----

!block = !spv.ptr<Uniform, !spv.struct<(f32 [Offset(0)]) [BufferBlock]>>
spv.module Logical GLSL450 target "spv1.4" {
  spv.GlobalVariable @b : !block
  spv.Function @callee(%b: !block) {
    spv.Return
  }
  spv.Function @caller() {
    %b = spv.mlir.ref @b : !block
    // expected-error @+1 {{passes on a pointer into a BufferBlock, so the block cannot become a StorageBuffer}}
    spv.FunctionCall @callee(%b) : (!block) -> ()
    spv.Return
  }
}

// -----

// expected-remark @+3 {{'spv.module' needs the capability Addresses for AddressingModel Physical64}}
// expected-remark @+2 {{needs the capability Kernel for MemoryModel OpenCL}}
// expected-remark @+1 {{needs the capability Linkage for a module without an entry point}}
spv.module Physical64 OpenCL target "opencl" {
  spv.Function @f(%x: i32, %c: i1) {
    // expected-remark @+1 {{'spv.IAdd' needs version 1.4 for Decoration NoSignedWrap}}
    %0 = spv.IAdd %x, %x : i32 [NoSignedWrap]
    // expected-remark @+2 {{needs the capability ExpectAssumeKHR for OpAssumeTrueKHR}}
    // expected-remark @+1 {{needs SPV_KHR_expect_assume}}
    spv.AssumeTrueKHR %c : i1
    spv.Return
  }
}
