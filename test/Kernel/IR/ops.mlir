// RUN: spv-opt %s | spv-opt | FileCheck %s
// RUN: spv-opt %s --mlir-print-op-generic | spv-opt | FileCheck %s
// RUN: spv-opt %s --emit-bytecode | spv-opt | FileCheck %s
// RUN: spv-opt %s --cse | FileCheck %s --check-prefix=EFFECTS

// CHECK-LABEL: @syntax
llvm.func @syntax(%p: !llvm.ptr<11>, %x: f32, %n: i32) {
  // CHECK: spvk.inst CL.fma(%arg1, %arg1, %arg1) {fastmathFlags = #llvm.fastmath<nnan>} : (f32, f32, f32) -> f32
  %0 = spvk.inst CL.fma(%x, %x, %x) {fastmathFlags = #llvm.fastmath<nnan>} : (f32, f32, f32) -> f32
  // CHECK: spvk.inst AtomicStore(%arg0, %arg2, %arg2, %arg2) {pointees = [i32, unit, unit, unit]}
  spvk.inst AtomicStore(%p, %n, %n, %n) {pointees = [i32, unit, unit, unit]} : (!llvm.ptr<11>, i32, i32, i32) -> ()
  // CHECK: spvk.builtin WorkgroupId : vector<3xi64>
  %1 = spvk.builtin WorkgroupId : vector<3xi64>
  // CHECK: spvk.spec_constant %arg1 id %arg2 : (f32, i32) -> f32
  %2 = spvk.spec_constant %x id %n : (f32, i32) -> f32
  // CHECK: spvk.library_call "cbrt"(%arg1) : (f32) -> f32
  %3 = spvk.library_call "cbrt"(%x) : (f32) -> f32
  // CHECK: spvk.pick_buffer %arg0[%arg2] : !llvm.ptr<11>, i32
  %4 = spvk.pick_buffer %p[%n] : !llvm.ptr<11>, i32
  // CHECK: %[[TOKEN:.*]] = spvk.define_token
  %5 = spvk.define_token
  // CHECK: spvk.use_token %[[TOKEN]]
  spvk.use_token %5
  llvm.return
}

// The grammar gives the effects: equal pure instructions are merged, an unused
// read goes, and atomics and group operations stay.
// EFFECTS-LABEL: @effects
// EFFECTS-NEXT: %[[SIZE:.*]] = spvk.inst GL.FAbs
// EFFECTS-NEXT: spvk.inst AtomicIIncrement
// EFFECTS-NEXT: spvk.inst GroupNonUniformElect
// EFFECTS-NEXT: spvk.inst GroupNonUniformElect
// EFFECTS-NEXT: llvm.fadd %[[SIZE]], %[[SIZE]]
llvm.func @effects(%p: !llvm.ptr<1>, %x: f32, %n: i32) -> f32 {
  %0 = spvk.inst GL.FAbs(%x) : (f32) -> f32
  %1 = spvk.inst GL.FAbs(%x) : (f32) -> f32
  %2 = spvk.inst CL.vload_half(%n, %p) : (i32, !llvm.ptr<1>) -> f32
  %3 = spvk.inst AtomicIIncrement(%p, %n, %n) : (!llvm.ptr<1>, i32, i32) -> i32
  %4 = spvk.inst GroupNonUniformElect(%n) : (i32) -> i1
  %5 = spvk.inst GroupNonUniformElect(%n) : (i32) -> i1
  %6 = llvm.fadd %0, %1 : f32
  llvm.return %6 : f32
}
