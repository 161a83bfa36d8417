// A specialization constant that LLVM needs at compile time takes a value first.

// RUN: not spv-opt %s --convert-spv-to-llvm=builtins=spirv 2>&1 | FileCheck %s --check-prefix=OPEN
// RUN: spv-opt %s --spv-set-spec-constants=values=0=5 --spv-freeze-spec-constants \
// RUN:   --convert-spv-to-llvm=builtins=spirv 2>&1 | FileCheck %s --implicit-check-not=warning

// OPEN: error: LLVM needs @length to be a constant integer; {{.*}} --spv-freeze-spec-constants
// CHECK: llvm.mlir.global internal @tile() {{.*}} : !llvm.array<5 x f32>
spv.module Physical64 OpenCL {
  spv.SpecConstant @length = 16 : i32 [SpecId(0)]
  spv.GlobalVariable @tile : !spv.ptr<Workgroup, !spv.array<f32, @length>>
}
