// RUN: spv-opt %s --spv-convert-vendor-dialects | FileCheck %s

// CHECK-LABEL: @nvvm
// CHECK: %[[ID:.*]] = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.x"()
// CHECK: llvm.call_intrinsic "llvm.nvvm.barrier.cta.sync.aligned.all"
// CHECK: llvm.return %[[ID]]
llvm.func @nvvm() -> i32 {
  %id = nvvm.read.ptx.sreg.tid.x : i32
  nvvm.barrier0
  llvm.return %id : i32
}

// CHECK-LABEL: @rocdl
// CHECK: llvm.fence syncscope("workgroup") release
// CHECK-NEXT: llvm.call_intrinsic "llvm.amdgcn.s.barrier"
// CHECK: llvm.call @__ockl_get_local_size
// CHECK: llvm.func @__ockl_get_local_size
llvm.func @rocdl() -> i64 {
  rocdl.barrier
  %size = rocdl.workgroup.dim.x : i64
  llvm.return %size : i64
}
