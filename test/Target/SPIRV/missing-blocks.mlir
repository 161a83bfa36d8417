// The canonicalizer erases the unreachable merge and continue blocks.
// REQUIRES: spirv-tools
// RUN: spv-opt %s --canonicalize --spv-infer-requirements -o %t.mlir
// RUN: not grep spv.Label %t.mlir
// RUN: spv-translate --serialize-spirv %t.mlir -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK:      %[[UNDEF:.*]] = OpUndef
// CHECK:      OpBranch %[[HEAD:.*]]
// CHECK:      OpPhi %uint %{{.*}} %{{.*}} %[[UNDEF]] %[[NEXT:.*]]
// CHECK-NEXT: OpLoopMerge %[[EXIT:.*]] %[[NEXT]] Unroll
// CHECK:      %[[EXIT]] = OpLabel
// CHECK-NEXT: OpUnreachable
// CHECK-NEXT: %[[NEXT]] = OpLabel
// CHECK-NEXT: OpBranch %[[HEAD]]
spv.module Logical GLSL450 {
  spv.Function @f(%x: i32) -> i32 {
    spv.Branch ^head(%x : i32)
  ^head(%i: i32):
    spv.LoopMerge "exit", "next", Unroll
    spv.Branch ^body
  ^body:
    spv.ReturnValue %i : i32
  ^next:
    spv.Label "next"
    spv.Branch ^head(%i : i32)
  ^exit:
    spv.Label "exit"
    spv.Unreachable
  }
}
