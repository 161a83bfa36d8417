// RUN: spv-opt %s --spv-structurize | FileCheck %s --implicit-check-not="Function, !image"

!image = !spv.image<f32, Buffer, 0, 0, 0, 2, R32f>
!images = !spv.ptr<UniformConstant, !spv.array<!image, 4>>

spv.module Logical GLSL450 {
spv.GlobalVariable @images : !images

// The loop's second exit passes a guard, so ^body no longer dominates ^found.
// The index goes through a variable, and the image is loaded again.
// CHECK-LABEL: @handle
// CHECK: %[[SLOT:.*]] = spv.Variable Function : !spv.ptr<Function, i32>
// CHECK: %[[I:.*]] = spv.IAdd
// CHECK-NEXT: spv.Store %[[SLOT]], %[[I]]
// CHECK: spv.ControlBarrier
// CHECK-NEXT: %[[AGAIN:.*]] = spv.Load %[[SLOT]]
// CHECK-NEXT: %[[AT:.*]] = spv.AccessChain %{{.*}}, %[[AGAIN]] {{.*}} [NonUniform]
// CHECK-NEXT: %[[IMAGE:.*]] = spv.Load %[[AT]]
// CHECK-NEXT: spv.ImageQuerySize %[[IMAGE]]
spv.Function @handle(%c: i1, %d: i1, %x: i32) -> i32 attributes {spv.unstructured} {
  %two = spv.Constant 2 : i32
  %none = spv.Constant 0 : i32
  %all = spv.mlir.ref @images : !images
  spv.Branch ^head
^head:
  spv.BranchConditional %c, ^body, ^end(%x : i32)
^body:
  %i = spv.IAdd %x, %two : i32
  %at = spv.AccessChain %all, %i : !images, i32 -> !spv.ptr<UniformConstant, !image> [NonUniform]
  %image = spv.Load %at : !spv.ptr<UniformConstant, !image> -> !image
  spv.BranchConditional %d, ^head, ^found
^found:
  spv.ControlBarrier %two, %two, %none : i32
  %size = spv.ImageQuerySize %image : !image -> i32
  spv.Branch ^end(%size : i32)
^end(%r: i32):
  %twice = spv.IMul %r, %two : i32
  spv.ReturnValue %twice : i32
}

// CHECK-LABEL: @irreducible
// CHECK: spv.LoopMerge
// CHECK-NOT: spv.LoopMerge
// CHECK: spv.Switch
// CHECK-COUNT-1: spv.GroupNonUniformIAdd
// CHECK-NOT: spv.GroupNonUniformIAdd
spv.Function @irreducible(%c: i1, %d: i1, %x: i32) -> i32 attributes {spv.unstructured} {
  %subgroup = spv.Constant 3 : i32
  spv.BranchConditional %c, ^a(%x : i32), ^b(%subgroup : i32)
^a(%p: i32):
  %sum = spv.GroupNonUniformIAdd %subgroup, Reduce, %p : i32
  spv.Branch ^b(%sum : i32)
^b(%q: i32):
  spv.BranchConditional %d, ^a(%q : i32), ^end
^end:
  spv.ReturnValue %q : i32
}
}
