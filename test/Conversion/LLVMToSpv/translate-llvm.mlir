// The pass runs alone, on input that has no op of `spvk` to load that dialect.
// RUN: spv-opt %s --spv-translate-llvm -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=llvm. < %t.mlir

// CHECK: spv.module Physical64 OpenCL target "opencl" {
// CHECK: spv.EntryPoint Kernel, @double, "double"
// CHECK: spv.Function @double(%[[BASE:.*]]: !spv.ptr<CrossWorkgroup, f32>, %[[INDEX:.*]]: i64)
// CHECK: %[[ELEMENT:.*]] = spv.PtrAccessChain %[[BASE]], %[[INDEX]]
// CHECK: %[[X:.*]] = spv.Load %[[ELEMENT]]
// CHECK: %[[SUM:.*]] = spv.FAdd %[[X]], %[[X]]
// CHECK: spv.Store %[[BASE]], %[[SUM]]
// CHECK: spv.Return
llvm.func spir_kernelcc @double(%base: !llvm.ptr<1>, %index: i64) {
  %element = llvm.getelementptr %base[%index] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  %x = llvm.load %element : !llvm.ptr<1> -> f32
  %sum = llvm.fadd %x, %x : f32
  llvm.store %sum, %base : f32, !llvm.ptr<1>
  llvm.return
}
