// RUN: spv-opt %s --spv-structurize | FileCheck %s --implicit-check-not=spv.Variable --implicit-check-not=unstructured

spv.module Logical GLSL450 {
// CHECK-LABEL: @diamond
// CHECK-NEXT: spv.SelectionMerge "[[END:.*]]", None
// CHECK-NEXT: spv.BranchConditional %arg0, ^bb1, ^bb2 weights [1, 9]
// CHECK: ^[[END]](%[[PHI:.*]]: i32):
// CHECK-NEXT: spv.Label "[[END]]"
// CHECK-NEXT: spv.ReturnValue %[[PHI]]
spv.Function @diamond(%c: i1, %x: i32) -> i32 attributes {spv.unstructured} {
  spv.BranchConditional %c, ^then, ^else weights [1, 9]
^then:
  %y = spv.IAdd %x, %x : i32
  spv.Branch ^end(%y : i32)
^dead:
  spv.Branch ^end(%y : i32)
^else:
  %z = spv.IMul %x, %x : i32
  spv.Branch ^end(%z : i32)
^end(%r: i32):
  spv.ReturnValue %r : i32
}

// A break path stays in its loop, and neither it nor a continue needs a flag.
// CHECK-LABEL: @counted
// CHECK: spv.LoopMerge "[[EXIT:.*]]", "[[NEXT:.*]]", PartialCount(4)
// CHECK: spv.ULessThan
// CHECK-NEXT: spv.BranchConditional
// CHECK: spv.SelectionMerge
// CHECK: spv.GroupNonUniformIAdd
// CHECK: spv.Label "[[NEXT]]"
// CHECK-NEXT: spv.IAdd
// CHECK: spv.Label "[[EXIT]]"
// CHECK-NEXT: spv.GroupNonUniformIMul
spv.Function @counted(%n: i32, %c: i1, %d: i1) -> i32 attributes {spv.unstructured} {
  %one = spv.Constant 1 : i32
  %subgroup = spv.Constant 3 : i32
  spv.Branch ^head(%one : i32)
^head(%i: i32):
  %more = spv.ULessThan %i, %n : i32 -> i1
  spv.BranchConditional %more, ^body, ^exit(%n : i32)
^body:
  spv.BranchConditional %c, ^break, ^rest
^break:
  %sum = spv.GroupNonUniformIAdd %subgroup, Reduce, %i : i32
  spv.Branch ^exit(%sum : i32)
^rest:
  spv.BranchConditional %d, ^next, ^tail
^tail:
  spv.Branch ^next
^next:
  %j = spv.IAdd %i, %one : i32
  spv.Branch ^head(%j : i32) {spv.loop_control = array<i32: 256, 4>}
^exit(%r: i32):
  %product = spv.GroupNonUniformIMul %subgroup, Reduce, %r : i32
  spv.ReturnValue %product : i32
}

// Of two paths from the only exit, the tokens keep just the first inside.
// CHECK-LABEL: @tokens
// CHECK-NOT: spv.ExtInst
// CHECK: spv.LoopMerge "[[EXIT:.*]]", "
// CHECK: spv.GroupNonUniformIAdd
// CHECK: spv.Label "[[EXIT]]"
// CHECK-NEXT: spv.GroupNonUniformIMul
spv.Function @tokens(%c: i1, %x: i32) -> i32 attributes {spv.unstructured} {
  %subgroup = spv.Constant 3 : i32
  %entry = spv.ExtInst "spv.convergence" 0() : () -> i32
  spv.Branch ^head
^head:
  spv.ExtInst "spv.convergence" 1(%entry) : (i32) -> ()
  %loop = spv.ExtInst "spv.convergence" 0() : () -> i32
  spv.BranchConditional %c, ^head, ^inside
^inside:
  spv.ExtInst "spv.convergence" 1(%loop) : (i32) -> ()
  %sum = spv.GroupNonUniformIAdd %subgroup, Reduce, %x : i32
  spv.Branch ^after
^after:
  spv.ExtInst "spv.convergence" 1(%entry) : (i32) -> ()
  %product = spv.GroupNonUniformIMul %subgroup, Reduce, %sum : i32
  spv.ReturnValue %product : i32
}

// A barrier on a path out of a loop waits for all iterations, once.
// CHECK-LABEL: @barrier
// CHECK: spv.LoopMerge "[[EXIT:.*]]", "
// CHECK: spv.Label "[[EXIT]]"
// CHECK: spv.FunctionCall @wait
// CHECK-NOT: spv.FunctionCall
spv.Function @barrier(%c: i1, %d: i1) attributes {spv.unstructured} {
  spv.Branch ^head
^head:
  spv.BranchConditional %c, ^early, ^latch
^latch:
  spv.BranchConditional %d, ^head, ^normal
^early:
  spv.FunctionCall @wait() : () -> ()
  spv.Return
^normal:
  %e = spv.LogicalNot %c : i1
  spv.Return
}

// CHECK-LABEL: spv.Function @wait
spv.Function @wait() {
  %workgroup = spv.Constant 2 : i32
  %none = spv.Constant 0 : i32
  spv.ControlBarrier %workgroup, %workgroup, %none : i32
  spv.Return
}

// The exit that never comes back is not the loop's normal end.
// CHECK-LABEL: @dead_end
// CHECK: spv.LoopMerge "[[EXIT:.*]]", "
// CHECK: spv.Label "[[EXIT]]"
// CHECK: spv.GroupNonUniformIAdd
spv.Function @dead_end(%c: i1, %d: i1, %x: i32) -> i32 attributes {spv.unstructured} {
  %subgroup = spv.Constant 3 : i32
  spv.Branch ^head
^head:
  spv.BranchConditional %c, ^after, ^latch
^latch:
  spv.BranchConditional %d, ^head, ^spin
^spin:
  spv.Branch ^spin
^after:
  %sum = spv.GroupNonUniformIAdd %subgroup, Reduce, %x : i32
  spv.ReturnValue %sum : i32
}

// CHECK-LABEL: @endless
// CHECK: spv.LoopMerge
spv.Function @endless() attributes {spv.unstructured} {
  spv.Branch ^spin
^spin:
  spv.Branch ^spin
}

// CHECK-LABEL: @structured
// CHECK-NEXT: spv.SelectionMerge "mine", Flatten
// CHECK: spv.Label "mine"
spv.Function @structured(%c: i1) {
  spv.SelectionMerge "mine", Flatten
  spv.BranchConditional %c, ^then, ^end
^then:
  spv.Branch ^end
^end:
  spv.Label "mine"
  spv.Return
}
}
