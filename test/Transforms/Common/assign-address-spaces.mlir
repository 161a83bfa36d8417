// RUN: spv-opt --spv-assign-address-spaces=flat-space=0 --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @spaces
// CHECK-NEXT: llvm.getelementptr %arg0[1] : (!llvm.ptr<1>) -> !llvm.ptr<1>
// CHECK-NEXT: llvm.store %{{.*}} : i1, !llvm.ptr<1>
// CHECK: llvm.select {{.*}} : i1, !llvm.ptr<4>
// CHECK-NEXT: llvm.store %{{.*}} : i1, !llvm.ptr<4>
llvm.func @spaces(%global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %flag: i1) {
  %a = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr
  %b = llvm.addrspacecast %shared : !llvm.ptr<3> to !llvm.ptr
  %next = llvm.getelementptr %a[1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %flag, %next : i1, !llvm.ptr
  %either = llvm.select %flag, %next, %b : i1, !llvm.ptr
  llvm.store %flag, %either : i1, !llvm.ptr
  llvm.return
}

// -----

llvm.func @escapes(%global: !llvm.ptr<1>) -> !llvm.ptr {
  %a = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr
  // expected-error @+1 {{cannot leave its function}}
  llvm.return %a : !llvm.ptr
}
