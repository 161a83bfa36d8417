// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-printf | FileCheck %s

// CHECK: @__spv_printf() {{.*}}spvk.resource = #spvk.resource<role = printf, kind = buffer, binding = <set = 0, binding = 0>, value = 1048576, strings = ["%f", "%g"]>
llvm.mlir.global internal constant @formats("%f\00%g\00") {addr_space = 2 : i32}

// The formats become numbers, through a loop too, and the float stays a float.
// CHECK-LABEL: @print(
// CHECK-NOT: f64
// CHECK: ^bb1({{.*}}, %[[FORMAT:[^:]+]]: i32):
// CHECK-NOT: f64
// CHECK: llvm.atomicrmw add
// CHECK: llvm.store %[[FORMAT]]
llvm.func spir_kernelcc @print(%x: f32, %again: i1) {
  %first = llvm.mlir.addressof @formats : !llvm.ptr<2>
  %second = llvm.getelementptr %first[3] : (!llvm.ptr<2>) -> !llvm.ptr<2>, i8
  llvm.br ^loop(%first : !llvm.ptr<2>)
^loop(%format: !llvm.ptr<2>):
  %wide = llvm.fpext %x : f32 to f64
  %status = spvk.inst CL.printf(%format, %wide) : (!llvm.ptr<2>, f64) -> i32
  %next = llvm.select %again, %second, %format : i1, !llvm.ptr<2>
  llvm.cond_br %again, ^loop(%next : !llvm.ptr<2>), ^exit
^exit:
  llvm.return
}

// -----

llvm.func spir_kernelcc @format(%format: !llvm.ptr<2>) {
  // expected-error @+1 {{the format of printf must be a constant string}}
  %status = spvk.inst CL.printf(%format) : (!llvm.ptr<2>) -> i32
  llvm.return
}

// -----

llvm.mlir.global internal constant @format("%s\00") {addr_space = 2 : i32}
llvm.func spir_kernelcc @string(%text: !llvm.ptr<1>) {
  %format = llvm.mlir.addressof @format : !llvm.ptr<2>
  // expected-error @+1 {{%s takes only a constant string}}
  %status = spvk.inst CL.printf(%format, %text) : (!llvm.ptr<2>, !llvm.ptr<1>) -> i32
  llvm.return
}
