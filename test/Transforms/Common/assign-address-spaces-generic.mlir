// RUN: spv-opt %s --spv-assign-address-spaces | FileCheck %s

llvm.func @takes_generic(!llvm.ptr<4>)

// The access uses the buffer's own space, and the call gets a generic pointer.
// CHECK-LABEL: @one_space
// CHECK-NEXT: %[[EITHER:.*]] = llvm.select %arg2, %arg0, %arg1 : i1, !llvm.ptr<1>
// CHECK-NEXT: %[[NEXT:.*]] = llvm.getelementptr %[[EITHER]][1] : (!llvm.ptr<1>) -> !llvm.ptr<1>
// CHECK-NEXT: %[[STORED:.*]] = llvm.addrspacecast %[[EITHER]] : !llvm.ptr<1> to !llvm.ptr<4>
// CHECK-NEXT: llvm.store %[[STORED]], %[[NEXT]] : !llvm.ptr<4>, !llvm.ptr<1>
// CHECK-NEXT: %[[PASSED:.*]] = llvm.addrspacecast %[[NEXT]] : !llvm.ptr<1> to !llvm.ptr<4>
// CHECK-NEXT: llvm.call @takes_generic(%[[PASSED]])
llvm.func @one_space(%a: !llvm.ptr<1>, %b: !llvm.ptr<1>, %first: i1) {
  %p = llvm.addrspacecast %a : !llvm.ptr<1> to !llvm.ptr<4>
  %q = llvm.addrspacecast %b : !llvm.ptr<1> to !llvm.ptr<4>
  %either = llvm.select %first, %p, %q : i1, !llvm.ptr<4>
  %next = llvm.getelementptr %either[1] : (!llvm.ptr<4>) -> !llvm.ptr<4>, i64
  llvm.store %either, %next : !llvm.ptr<4>, !llvm.ptr<4>
  llvm.call @takes_generic(%next) : (!llvm.ptr<4>) -> ()
  llvm.return
}

// A pointer into two memories stays generic, and so does one that may be null
// or come from outside.
// CHECK-LABEL: @mixed
// CHECK-COUNT-3: llvm.store %arg3, %{{.*}} : i1, !llvm.ptr<4>
llvm.func @mixed(%a: !llvm.ptr<1>, %b: !llvm.ptr<3>, %outside: !llvm.ptr<4>, %first: i1) {
  %p = llvm.addrspacecast %a : !llvm.ptr<1> to !llvm.ptr<4>
  %q = llvm.addrspacecast %b : !llvm.ptr<3> to !llvm.ptr<4>
  %null = llvm.mlir.zero : !llvm.ptr<4>
  %0 = llvm.select %first, %p, %q : i1, !llvm.ptr<4>
  %1 = llvm.select %first, %q, %null : i1, !llvm.ptr<4>
  %2 = llvm.select %first, %p, %outside : i1, !llvm.ptr<4>
  llvm.store %first, %0 : i1, !llvm.ptr<4>
  llvm.store %first, %1 : i1, !llvm.ptr<4>
  llvm.store %first, %2 : i1, !llvm.ptr<4>
  llvm.return
}
