// REQUIRES: spirv-tools
// RUN: spv-opt %s --sroa --mem2reg -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: spv-compile %t.mlir --target-env=vulkan --validate -o %t.spv

!int = !spv.ptr<Function, i32>
!float = !spv.ptr<Function, f32>
!vector = !spv.ptr<Function, vector<2xf32>>
!list = !spv.array<i32, 4>
!record = !spv.struct<(i32, !list)>

spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.Function @main() {
    spv.Return
  }

  // The initializer enters the loop, whose continue block is unreachable.
  // CHECK-LABEL: @loop
  // CHECK-NOT: spv.Variable
  // CHECK: spv.Switch %{{.*}} : i32, ^[[JOIN:[a-z0-9]+]](%[[SEVEN:.*]] : i32), [1: ^{{.*}}, 2: ^[[JOIN]](%[[SEVEN]] : i32)]
  // CHECK: ^[[JOIN]](%[[PHI:.*]]: i32):
  // CHECK-NEXT: spv.Label "join"
  // CHECK-NEXT: spv.Phi %[[PHI]] : i32 [RelaxedPrecision]
  // CHECK-NOT: spv.Load
  // CHECK: spv.ReturnValue %[[PHI]]
  spv.Function @loop(%n: i32) -> i32 {
    %seven = spv.Constant 7 : i32
    %v = spv.Variable Function, %seven : i32 -> !int [RelaxedPrecision]
    spv.Branch ^head
  ^head:
    spv.LoopMerge "exit", "next", None
    spv.Branch ^body
  ^body:
    spv.SelectionMerge "join", None
    spv.Switch %n : i32, ^join, [1: ^one, 2: ^join]
  ^one:
    spv.Store %v, %n : !int, i32
    spv.Branch ^join
  ^join:
    spv.Label "join"
    spv.Branch ^exit
  ^next:
    spv.Label "next"
    %old = spv.Load %v : !int -> i32
    spv.Store %v, %old : !int, i32
    spv.Branch ^head
  ^exit:
    spv.Label "exit"
    %x = spv.Load %v : !int -> i32
    spv.ReturnValue %x : i32
  }

  // A store to one lane needs a phi too.
  // CHECK-LABEL: @lanes
  // CHECK-NOT: spv.Variable
  // CHECK: %[[NEW:.*]] = spv.CompositeInsert %{{.*}}, %{{.*}}, 1
  // CHECK-NEXT: spv.Branch ^{{.*}}(%[[NEW]] :
  // CHECK: %[[LANE:.*]] = spv.CompositeExtract %{{.*}}, 1
  // CHECK-NEXT: spv.ReturnValue %[[LANE]]
  spv.Function @lanes(%start: vector<2xf32>, %x: f32, %c: i1) -> f32 {
    %one = spv.Constant 1 : i32
    %v = spv.Variable Function : !vector
    spv.Store %v, %start : !vector, vector<2xf32>
    spv.SelectionMerge "end", None
    spv.BranchConditional %c, ^then, ^end
  ^then:
    %p = spv.AccessChain %v, %one : !vector, i32 -> !float
    spv.Store %p, %x : !float, f32
    spv.Branch ^end
  ^end:
    spv.Label "end"
    %q = spv.AccessChain %v, %one : !vector, i32 -> !float
    %y = spv.Load %q : !float -> f32
    spv.ReturnValue %y : f32
  }

  // Only the member that is indexed at run time stays in memory.
  // CHECK-LABEL: @members
  // CHECK-NOT: spv.Variable
  // CHECK: %[[LIST:.*]] = spv.Variable Function, %{{.*}} -> !spv.ptr<Function, !spv.array<i32, 4>>
  // CHECK-NOT: spv.Variable
  // CHECK: spv.AccessChain %[[LIST]], %{{[a-z0-9]+}} :
  spv.Function @members(%i: i32) -> i32 {
    %zero = spv.Constant 0 : i32
    %one = spv.Constant 1 : i32
    %blank = spv.Constant #spv.null : !record
    %v = spv.Variable Function, %blank : !record -> !spv.ptr<Function, !record>
    %p = spv.AccessChain %v, %zero : !spv.ptr<Function, !record>, i32 -> !int
    %q = spv.AccessChain %v, %one, %i : !spv.ptr<Function, !record>, i32, i32 -> !int
    %x = spv.Load %p : !int -> i32
    %y = spv.Load %q : !int -> i32
    %sum = spv.IAdd %x, %y : i32
    spv.ReturnValue %sum : i32
  }

  // CHECK-LABEL: @non_uniform
  // CHECK-NEXT: %[[COPY:.*]] = spv.CopyObject %{{.*}} : i32 [NonUniform]
  // CHECK-NEXT: spv.ReturnValue %[[COPY]]
  spv.Function @non_uniform(%i: i32) -> i32 {
    %v = spv.Variable Function : !int
    spv.Store %v, %i : !int, i32
    %x = spv.Load %v : !int -> i32 [NonUniform]
    spv.ReturnValue %x : i32
  }

  // A volatile access, and a type that a phi may not have.
  // CHECK-LABEL: @stays
  // CHECK-COUNT-2: spv.Variable
  spv.Function @stays() -> i32 {
    %v = spv.Variable Function : !int
    %sampler = spv.Variable Function : !spv.ptr<Function, !spv.sampler>
    %x = spv.Load %v, Volatile : !int -> i32
    spv.ReturnValue %x : i32
  }
}
