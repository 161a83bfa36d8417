// RUN: spv-opt %s --spv-analyze-uniformity --verify-diagnostics | FileCheck %s

!id = !spv.ptr<Input, i32>
!ids = !spv.ptr<Input, vector<3xi32>>
!own = !spv.ptr<Function, i32>
!shared = !spv.ptr<Workgroup, i32>
!image = !spv.image<f32, Buffer, 0, 0, 0, 2, R32f>
!images = !spv.ptr<UniformConstant, !spv.array<!image, 4>>
!one = !spv.ptr<UniformConstant, !image>

spv.module Logical GLSL450 {
spv.EntryPoint GLCompute, @ordinary, "ordinary"
spv.ExecutionMode @ordinary, LocalSize(64, 1, 1)
spv.GlobalVariable @index : !id [BuiltIn(LocalInvocationIndex)]
spv.GlobalVariable @global : !ids [BuiltIn(GlobalInvocationId)]
spv.GlobalVariable @shared : !shared
spv.GlobalVariable @images : !images

spv.Function @lane() -> i32 {
  %at = spv.mlir.ref @index : !id
  %lane = spv.Load %at : !id -> i32
  spv.ReturnValue %lane : i32
}

spv.Function @double(%x: i32) -> i32 {
  %y = spv.IAdd %x, %x : i32
  spv.ReturnValue %y : i32
}

// No warning: the loop's bound comes from shared memory and from a dimension of
// one invocation, and the paths of the switch meet before the barrier.
spv.Function @ordinary() attributes {spv.unstructured} {
  %two = spv.Constant 2 : i32
  %none = spv.Constant 0 : i32
  %lane = spv.FunctionCall @lane() : () -> i32
  %wide = spv.FunctionCall @double(%lane) : (i32) -> i32
  %at = spv.mlir.ref @global : !ids
  %ids = spv.Load %at : !ids -> vector<3xi32>
  %row = spv.CompositeExtract %ids, 1 : vector<3xi32> -> i32
  %start = spv.FunctionCall @double(%row) : (i32) -> i32
  %cell = spv.mlir.ref @shared : !shared
  spv.Branch ^head(%start : i32)
^head(%i: i32):
  spv.Switch %wide : i32, ^never, [0: ^work, 2: ^join]
^never:
  spv.Unreachable
^work:
  spv.Store %cell, %lane : !shared, i32
  spv.Branch ^join
^join:
  spv.ControlBarrier %two, %two, %none : i32
  %bound = spv.Load %cell : !shared -> i32
  %j = spv.IAdd %i, %two : i32
  %more = spv.ULessThan %j, %bound : i32 -> i1
  spv.BranchConditional %more, ^head(%j : i32), ^end
^end:
  spv.Return
}

spv.Function @wait() {
  %two = spv.Constant 2 : i32
  %none = spv.Constant 0 : i32
  // expected-warning @below {{only some of a workgroup's invocations may reach this barrier}}
  spv.ControlBarrier %two, %two, %none : i32
  spv.Return
}

spv.Function @early_return() attributes {spv.unstructured} {
  %lane = spv.FunctionCall @lane() : () -> i32
  // expected-note @below {{they may go different ways here}}
  spv.Switch %lane : i32, ^rest, [0: ^leave]
^leave:
  spv.Return
^rest:
  spv.FunctionCall @wait() : () -> ()
  spv.Return
}

// Divergence passes from a branch to a variable, and to a phi of constants.
spv.Function @indirect() attributes {spv.unstructured} {
  %two = spv.Constant 2 : i32
  %none = spv.Constant 0 : i32
  %flag = spv.Variable Function : !own
  %lane = spv.FunctionCall @lane() : () -> i32
  spv.Switch %lane : i32, ^first, [0: ^set]
^set:
  spv.Store %flag, %two : !own, i32
  spv.Branch ^first
^first:
  %read = spv.Load %flag : !own -> i32
  spv.Switch %read : i32, ^second(%two : i32), [0: ^second(%none : i32)]
^second(%choice: i32):
  // expected-note @below {{they may go different ways here}}
  spv.Switch %choice : i32, ^end, [0: ^wait]
^wait:
  // expected-warning @below {{only some of a workgroup's invocations may reach this barrier}}
  spv.ControlBarrier %two, %two, %none : i32
  spv.Branch ^end
^end:
  spv.Return
}

// An invocation keeps the count of the iteration in which it left.
// CHECK-LABEL: @descriptors
// CHECK: spv.AccessChain %{{.*}}, %arg0 : {{.*}}>{{$}}
// CHECK: spv.CopyObject {{.*}} [NonUniform]
// CHECK-NEXT: spv.AccessChain {{.*}} [NonUniform]
// CHECK-NEXT: spv.Load {{.*}} [NonUniform]
spv.Function @descriptors(%n: i32) attributes {spv.unstructured} {
  %all = spv.mlir.ref @images : !images
  %lane = spv.FunctionCall @lane() : () -> i32
  spv.Branch ^head(%n : i32)
^head(%i: i32):
  %same = spv.AccessChain %all, %n : !images, i32 -> !one
  %j = spv.IAdd %i, %n : i32
  %more = spv.ULessThan %j, %lane : i32 -> i1
  spv.BranchConditional %more, ^head(%j : i32), ^end
^end:
  %at = spv.AccessChain %all, %j : !images, i32 -> !one
  %image = spv.Load %at : !one -> !image
  spv.Return
}
}
