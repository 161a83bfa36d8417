// RUN: spv-opt %s --spv-keep-lockstep | FileCheck %s

// CHECK-LABEL: @step
// CHECK-NEXT:    spvk.warp_barrier 64 {workgroup_only}
// CHECK-NEXT:    llvm.load
// CHECK-NEXT:    llvm.load
// CHECK-NEXT:    spvk.warp_barrier
// CHECK-NEXT:    llvm.store
// CHECK-NOT:     spvk.warp_barrier
module attributes {spvk.lockstep_lanes = 64 : i32} {
  llvm.func @step(%shared: !llvm.ptr<3>, %any: !llvm.ptr<4>, %buffer: !llvm.ptr<1>) {
    %own = llvm.load volatile %shared : !llvm.ptr<3> -> i32
    %other = llvm.load volatile %any : !llvm.ptr<4> -> i32
    llvm.store volatile %other, %shared : i32, !llvm.ptr<3>
    llvm.store %own, %shared : i32, !llvm.ptr<3>
    %generic = llvm.addrspacecast %buffer : !llvm.ptr<1> to !llvm.ptr<4>
    llvm.store volatile %own, %generic : i32, !llvm.ptr<4>
    llvm.return
  }
}
