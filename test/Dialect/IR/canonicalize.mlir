// RUN: spv-opt %s --canonicalize --cse --split-input-file | FileCheck %s

spv.module Physical64 OpenCL {
  // CHECK-LABEL: @integers
  // CHECK-NEXT: %[[C:.*]] = spv.Constant dense<[-2, 1]> : vector<2xi32>
  // CHECK-NEXT: spv.ReturnValue %[[C]]
  spv.Function @integers() -> vector<2xi32> {
    %a = spv.Constant dense<[-7, 2]> : vector<2xi32>
    %b = spv.Constant dense<[3, 2]> : vector<2xi32>
    %0 = spv.SDiv %a, %b : vector<2xi32>
    spv.ReturnValue %0 : vector<2xi32>
  }

  // CHECK-LABEL: @undefined_stays
  // CHECK: spv.UDiv
  // CHECK: spv.ShiftLeftLogical
  spv.Function @undefined_stays() -> i32 {
    %zero = spv.Constant 0 : i32
    %n = spv.Constant 32 : i32
    %0 = spv.UDiv %n, %zero : i32
    %1 = spv.ShiftLeftLogical %n, %n : i32
    %2 = spv.ISub %0, %1 : i32
    spv.ReturnValue %2 : i32
  }

  // CHECK-LABEL: @identities
  // CHECK-NEXT: spv.ReturnValue %arg0
  spv.Function @identities(%x: i32, %v: vector<2xi32>) -> i32 {
    %one = spv.Constant 1 : i32
    %0 = spv.IMul %one, %x : i32
    %1 = spv.CompositeInsert %0, %v, 0 : i32, vector<2xi32> -> vector<2xi32>
    %2 = spv.CompositeInsert %one, %1, 1 : i32, vector<2xi32> -> vector<2xi32>
    %3 = spv.CompositeExtract %2, 0 : vector<2xi32> -> i32
    %4 = spv.Bitcast %3 : i32 -> f32
    %5 = spv.Bitcast %4 : f32 -> i32
    spv.ReturnValue %5 : i32
  }

  // CHECK-LABEL: @sign_and_decoration_stay
  // CHECK: spv.CopyObject %{{.*}} : i32 [NonUniform]
  // CHECK: spv.IAdd %{{.*}} : i32 -> si32
  spv.Function @sign_and_decoration_stay(%x: i32) -> si32 {
    %zero = spv.Constant 0 : i32
    %0 = spv.CopyObject %x : i32 [NonUniform]
    %1 = spv.IAdd %0, %zero : i32 -> si32
    spv.ReturnValue %1 : si32
  }

  // CHECK-LABEL: @branches
  // CHECK-NEXT: spv.ReturnValue %arg1
  spv.Function @branches(%x: i32, %y: i32) -> i32 {
    %no = spv.Constant false
    %all = spv.Constant 255 : i8
    spv.BranchConditional %no, ^end(%x : i32), ^next
  ^next:
    spv.Switch %all : i8, ^end(%x : i32), [-1: ^end(%y : i32)]
  ^end(%r: i32):
    spv.ReturnValue %r : i32
  }

  // CHECK-LABEL: @loads
  // CHECK:         spv.Variable
  // CHECK-COUNT-1: spv.Load %{{[0-9]+}} :
  // CHECK-COUNT-2: spv.Load %{{[0-9]+}}, Volatile
  // CHECK-NEXT:    spv.IAdd
  spv.Function @loads() -> i32 {
    %p = spv.Variable Function : !spv.ptr<Function, i32>
    %0 = spv.Load %p : !spv.ptr<Function, i32> -> i32
    %1 = spv.Load %p : !spv.ptr<Function, i32> -> i32
    %2 = spv.Load %p, Volatile : !spv.ptr<Function, i32> -> i32
    %3 = spv.Load %p, Volatile : !spv.ptr<Function, i32> -> i32
    %4 = spv.IAdd %0, %1 : i32
    spv.ReturnValue %4 : i32
  }
}

// -----

spv.module Logical GLSL450 {
  // Fewer invocations take part in the second sum.
  // CHECK-LABEL: @convergent
  // CHECK: spv.GroupNonUniformIAdd
  // CHECK: spv.BranchConditional
  // CHECK: spv.GroupNonUniformIAdd
  spv.Function @convergent(%x: i32, %c: i1) -> i32 {
    %subgroup = spv.Constant 3 : i32
    %all = spv.GroupNonUniformIAdd %subgroup, Reduce, %x : i32
    spv.SelectionMerge "end", None
    spv.BranchConditional %c, ^then, ^end(%all : i32)
  ^then:
    %some = spv.GroupNonUniformIAdd %subgroup, Reduce, %x : i32
    spv.Branch ^end(%some : i32)
  ^end(%r: i32):
    spv.Label "end"
    spv.ReturnValue %r : i32
  }

  // CHECK-LABEL: @back_edge_stays
  // CHECK: spv.BranchConditional
  spv.Function @back_edge_stays() {
    %no = spv.Constant false
    spv.Branch ^head
  ^head:
    spv.LoopMerge "exit", "next", None
    spv.Branch ^next
  ^next:
    spv.Label "next"
    spv.BranchConditional %no, ^head, ^exit
  ^exit:
    spv.Label "exit"
    spv.Return
  }
}
