// RUN: spv-opt %s --spv-resolve-short-addresses --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=llvm.inttoptr --implicit-check-not=llvm.ptrtoint

// CHECK-LABEL: @traced
// CHECK-NOT: llvm.select
// CHECK: %[[ELEMENT:.*]] = llvm.getelementptr %arg1[
// CHECK: llvm.store %arg2, %[[ELEMENT]]
llvm.func spir_kernelcc @traced(%a: !llvm.ptr<3>, %b: !llvm.ptr<3>, %x: i32) {
  %address = llvm.ptrtoint %b : !llvm.ptr<3> to i32
  %swizzled = llvm.xor %address, %x : i32
  %p = llvm.inttoptr %swizzled : i32 to !llvm.ptr<3>
  llvm.store %x, %p : i32, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: @unknown
// CHECK-COUNT-2: llvm.select {{.*}} : i1, !llvm.ptr<3>
llvm.func spir_kernelcc @unknown(%a: !llvm.ptr<3>, %b: !llvm.ptr<3>) {
  %address = llvm.load %a : !llvm.ptr<3> -> i32
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<3>
  llvm.store %address, %p : i32, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: @left_alone
// CHECK: llvm.ptrtoint
llvm.func spir_kernelcc @left_alone(%a: !llvm.ptr<3>) {
  %address = llvm.ptrtoint %a : !llvm.ptr<3> to i32
  llvm.store %address, %a : i32, !llvm.ptr<3>
  llvm.return
}

// -----

llvm.func spir_kernelcc @absolute(%a: !llvm.ptr<3>) {
  %address = llvm.mlir.constant(64 : i32) : i32
  // expected-error @below {{this address in workgroup or private memory is that of no variable}}
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<3>
  llvm.store %address, %p : i32, !llvm.ptr<3>
  llvm.return
}

// -----

// expected-error @below {{'exported' computes with a 32-bit address, so the kernels of its own module must call it by name}}
llvm.func @exported(%address: i32) {
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<3>
  llvm.store %address, %p : i32, !llvm.ptr<3>
  llvm.return
}
