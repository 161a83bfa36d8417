// RUN: spv-opt %s --spv-infer-requirements=target-env=vulkan1.1 --verify-diagnostics | FileCheck %s
// RUN: spv-opt %s --spv-infer-requirements=target-env=vulkan1.4 -o %t 2>&1 | FileCheck %s --check-prefix=LATER --implicit-check-not=warning:
// RUN: spv-opt %s --spv-infer-requirements=target-env=vulkan -o %t 2>&1 | not grep warning:

// LATER: warning: 'large' needs 16388 bytes of workgroup memory, but vulkan1.4 guarantees only 16384
// LATER: warning: 'large' needs 5 storage buffers

!word = !spv.struct<(i32 [Offset(0)]) [Block]>
!four = !spv.ptr<StorageBuffer, !spv.array<!word, 4>>
!one = !spv.ptr<StorageBuffer, !word>
!tile = !spv.ptr<Workgroup, !spv.array<vector<4xf32>, 1024>>
!flag = !spv.ptr<Workgroup, i1>
!push = !spv.ptr<PushConstant, !spv.struct<(i32 [Offset(128)]) [Block]>>

// Before version 1.4, the lists hold none of these variables.
// CHECK: spv.EntryPoint GLCompute, @fits, "fits"{{$}}
spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @fits, "fits", @four, @view, @tile
  // expected-warning @+6 {{'large' needs 256 work-items in a group, but vulkan1.1 guarantees only 128 (maxComputeWorkGroupInvocations)}}
  // expected-warning @+5 {{needs 16388 bytes of workgroup memory}}
  // expected-warning @+4 {{needs 132 bytes of push constants}}
  // expected-warning @+3 {{needs 5 descriptor sets}}
  // expected-warning @+2 {{needs 5 storage buffers}}

  spv.EntryPoint GLCompute, @large, "large", @four, @tile, @flag, @push
  spv.ExecutionMode @fits, LocalSize(128, 1, 1)
  spv.ExecutionMode @large, LocalSize(16, 16, 1)
  spv.GlobalVariable @four : !four [DescriptorSet(0), Binding(0)]
  spv.GlobalVariable @view : !four [DescriptorSet(0), Binding(0)]
  spv.GlobalVariable @fifth : !one [DescriptorSet(4), Binding(0)]
  spv.GlobalVariable @tile : !tile
  spv.GlobalVariable @flag : !flag
  spv.GlobalVariable @push : !push
  spv.Function @fits() {
    spv.Return
  }
  spv.Function @large() {
    %fifth = spv.mlir.ref @fifth : !one
    %0 = spv.Load %fifth : !one -> !word
    spv.Return
  }
}
