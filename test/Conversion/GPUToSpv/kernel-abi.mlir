// RUN: spv-opt --convert-gpu-to-spv=stop-at-llvm %s | FileCheck %s

gpu.module @m {
  // CHECK: llvm.func spir_kernelcc @k(
  // CHECK-SAME: %arg0: !llvm.ptr<1> {llvm.align = 16 : i64, llvm.noalias, spvk.buffer_size = 128 : i64, spvk.source_type = memref<4x8xf32>},
  // CHECK-SAME: %arg1: i64,
  // CHECK-SAME: %arg2: !llvm.ptr<1> {llvm.align = 16 : i64, spvk.source_type = memref<2x?xi8, strided<[?, 1], offset: ?>>},
  // CHECK-SAME: %arg3: i64 {spvk.derived = #spvk.derived<what = size, argument = 2, dimension = 1>},
  // CHECK-SAME: %arg4: i64 {spvk.derived = #spvk.derived<what = stride, argument = 2>},
  // CHECK-SAME: %arg5: i64 {spvk.derived = #spvk.derived<what = offset, argument = 2>},
  // CHECK-SAME: %arg6: !llvm.ptr<3> {llvm.align = 16 : i64})
  // CHECK-SAME: reqd_work_group_size = array<i32: 4, 2, 1>
  // CHECK-NOT: struct
  // CHECK-NOT: addrspacecast
  gpu.func @k(%fixed: memref<4x8xf32> {llvm.noalias}, %i: index,
              %view: memref<2x?xi8, strided<[?, 1], offset: ?>>) kernel
      attributes {known_block_size = array<i32: 4, 2, 1>} {
    %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %v = memref.load %view[%i, %i] : memref<2x?xi8, strided<[?, 1], offset: ?>>
    memref.store %v, %shared[%i] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return
  }
}
