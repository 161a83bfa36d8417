// REQUIRES: spirv-tools
// RUN: spv-opt %s --inline --symbol-dce --spv-infer-requirements -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: spv-translate --serialize-spirv %t.mlir | spirv-val --target-env vulkan1.1 -

spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable private @flag : !spv.ptr<Private, i1>

  // CHECK-NOT: @flip
  spv.Function private @flip(%c: i1) -> i1 {
    spv.SelectionMerge "end", None
    spv.BranchConditional %c, ^then, ^end(%c : i1)
  ^then:
    %not = spv.LogicalNot %c : i1
    spv.Branch ^end(%not : i1)
  ^end(%r: i1):
    spv.Label "end"
    spv.ReturnValue %r : i1
  }

  // CHECK: spv.Function private @early
  spv.Function private @early(%c: i1) -> i1 {
    spv.SelectionMerge "end", None
    spv.BranchConditional %c, ^then, ^end
  ^then:
    spv.ReturnValue %c : i1
  ^end:
    spv.Label "end"
    spv.ReturnValue %c : i1
  }

  spv.Function private @kept(%c: i1) -> i1 control DontInline {
    spv.ReturnValue %c : i1
  }

  // CHECK-LABEL: spv.Function private @main
  // CHECK: spv.SelectionMerge "end",
  // CHECK: spv.SelectionMerge "end_{{[0-9]+}}",
  // CHECK: spv.FunctionCall @early
  // CHECK: spv.FunctionCall @kept
  spv.Function private @main() {
    %p = spv.mlir.ref @flag : !spv.ptr<Private, i1>
    %0 = spv.Load %p : !spv.ptr<Private, i1> -> i1
    %1 = spv.FunctionCall @flip(%0) : (i1) -> i1
    %2 = spv.FunctionCall @flip(%1) : (i1) -> i1
    %3 = spv.FunctionCall @early(%2) : (i1) -> i1
    %4 = spv.FunctionCall @kept(%3) : (i1) -> i1
    spv.Store %p, %4 : !spv.ptr<Private, i1>, i1
    spv.Return
  }
}
