// RUN: spv-opt %s --spv-tag-generic-pointers --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not="ptr<4>"

// CHECK-LABEL: @known
// CHECK-NEXT: llvm.getelementptr inbounds %arg0[1] : (!llvm.ptr<3>)
// CHECK-NEXT: llvm.load {{.*}} : !llvm.ptr<3>
// CHECK-NEXT: llvm.return
llvm.func @known(%p: !llvm.ptr<3>) -> i32 {
  %0 = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr<4>
  %1 = llvm.getelementptr inbounds %0[1] : (!llvm.ptr<4>) -> !llvm.ptr<4>, i32
  %2 = llvm.load %1 : !llvm.ptr<4> -> i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @unknown
// CHECK: llvm.store {{.*}} : !llvm.struct<(ptr<1>)>, !llvm.ptr<3>
// CHECK: llvm.store {{.*}} : !llvm.struct<(ptr<1>)>, !llvm.ptr{{$}}
// CHECK: llvm.store %arg1, %arg0 : !llvm.struct<(ptr<1>)>, !llvm.ptr<1>
llvm.func @unknown(%p: !llvm.ptr<4>, %node: !llvm.struct<"node", (ptr<4>)>) {
  llvm.store %node, %p : !llvm.struct<"node", (ptr<4>)>, !llvm.ptr<4>
  llvm.return
}

// -----

module attributes {llvm.target_triple = "spirv32"} {
  llvm.func @no_room(%p: !llvm.ptr<3>) -> !llvm.ptr<4> {
    // expected-error @below {{needs the capability GenericPointer, which the target lacks; add +GenericPointer}}
    %0 = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr<4>
    llvm.return %0 : !llvm.ptr<4>
  }
}
