// REQUIRES: spirv-tools
// RUN: spv-opt %s --spv-set-spec-constants=values=0=5 --spv-freeze-spec-constants \
// RUN:   --spv-infer-requirements -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=SpecConstant < %t.mlir
// RUN: spv-translate --serialize-spirv %t.mlir | spirv-val --target-env vulkan1.2 -

// Alone, the pass takes the defaults.
// RUN: spv-opt %s --spv-freeze-spec-constants | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: spv.GlobalConstant @size = dense<[2, 1, 1]>
// DEFAULT: spv.GlobalVariable @a : !spv.ptr<Private, !spv.array<f32, 2>>
// DEFAULT: spv.Constant 1 : i32

!sized = !spv.array<f32, @twice>
spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.SpecConstantOp @twice : i32 = IMul(@n, 2)
  spv.SpecConstant @n = 1 : i32 [SpecId(0)]
  // CHECK: spv.GlobalConstant @size = dense<[10, 1, 1]> : vector<3xi32> [BuiltIn(WorkgroupSize)]
  spv.SpecConstantComposite @size : vector<3xi32> = @twice, 1, 1 [BuiltIn(WorkgroupSize)]
  // CHECK: spv.SpecConstantOp @rest : i32 = SMod(5, 3)
  spv.SpecConstantOp @rest : i32 = SMod(@n, 3)
  // CHECK: spv.GlobalVariable @a : !spv.ptr<Private, !spv.array<f32, 10>>
  spv.GlobalVariable @a : !spv.ptr<Private, !sized>
  spv.Function @main() {
    %p = spv.mlir.ref @a : !spv.ptr<Private, !sized>
    // CHECK: spv.Constant 5 : i32
    %n = spv.mlir.ref @n : i32
    %e = spv.AccessChain %p, %n : !spv.ptr<Private, !sized>, i32 -> !spv.ptr<Private, f32>
    spv.Return
  }
}
