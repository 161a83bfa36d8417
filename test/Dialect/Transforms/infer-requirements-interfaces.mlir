// RUN: spv-opt %s --spv-infer-requirements=target-env=spv1.3 | FileCheck %s --check-prefix=OLD
// RUN: spv-opt %s --spv-infer-requirements=target-env=spv1.4 | FileCheck %s --check-prefix=NEW

// OLD: spv.EntryPoint Vertex, @main, "main", @listed, @input{{$}}
// NEW: spv.EntryPoint Vertex, @main, "main", @listed, @stale, @private, @input{{$}}
spv.module Logical GLSL450 {
  spv.EntryPoint Vertex, @main, "main", @listed, @stale, @listed
  spv.GlobalVariable @listed : !spv.ptr<Output, f32>
  spv.GlobalVariable @unused : !spv.ptr<Output, f32>
  spv.GlobalVariable @input : !spv.ptr<Input, f32>
  spv.GlobalVariable @stale : !spv.ptr<Private, f32>
  spv.GlobalVariable @private : !spv.ptr<Private, f32>
  spv.Function @read() -> f32 {
    %p = spv.mlir.ref @input : !spv.ptr<Input, f32>
    %x = spv.Load %p : !spv.ptr<Input, f32> -> f32
    spv.ReturnValue %x : f32
  }
  spv.Function @main() {
    %p = spv.mlir.ref @private : !spv.ptr<Private, f32>
    %x = spv.FunctionCall @read() : () -> f32
    spv.Store %p, %x : !spv.ptr<Private, f32>, f32
    spv.Return
  }
}
