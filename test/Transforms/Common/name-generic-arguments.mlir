// RUN: spv-opt %s --spv-name-generic-arguments | FileCheck %s

// CHECK: @k(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr {llvm.byval = i32})
// CHECK-NEXT: llvm.addrspacecast %arg0 : !llvm.ptr<1> to !llvm.ptr<4>
// CHECK-NEXT: llvm.addrspacecast %arg1 : !llvm.ptr to !llvm.ptr<4>
llvm.func spir_kernelcc @k(%out: !llvm.ptr<4>, %value: !llvm.ptr<4> {llvm.byval = i32}) {
  %x = llvm.load %value : !llvm.ptr<4> -> i32
  llvm.store %x, %out : i32, !llvm.ptr<4>
  llvm.return
}

// CHECK: llvm.func internal spir_funccc @called.body(%arg0: !llvm.ptr<4>)
// CHECK: llvm.func spir_kernelcc @called(%arg0: !llvm.ptr<1>)
llvm.func spir_kernelcc @called(%p: !llvm.ptr<4>) {
  llvm.return
}

// CHECK: @function(%arg0: !llvm.ptr<4>)
// CHECK-NEXT: llvm.call spir_funccc @called.body(%arg0)
llvm.func @function(%p: !llvm.ptr<4>) {
  llvm.call @called(%p) : (!llvm.ptr<4>) -> ()
  llvm.return
}
