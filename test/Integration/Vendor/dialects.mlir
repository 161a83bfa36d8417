// RUN: split-file %s %t
// REDEFINE: %{input} = %t/mixed.mlir
// RUN: %run-both
// RUN: spv-compile %t/lowered.mlir --target-env=vulkan --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// PY: [got] = launch("reverse", np.arange(8, dtype="i4"), group_size=8)
// PY: expect(got, np.arange(8)[::-1])

//--- mixed.mlir
gpu.module @kernels {
  gpu.func @reverse(%data: memref<8xi32>) kernel {
    %id = nvvm.read.ptx.sreg.tid.x : i32
    %own = arith.index_cast %id : i32 to index
    %last = arith.constant 7 : index
    %other = arith.subi %last, %own : index
    %x = memref.load %data[%other] : memref<8xi32>
    nvvm.barrier0
    memref.store %x, %data[%own] : memref<8xi32>
    gpu.return
  }
}

//--- lowered.mlir
gpu.module @kernels {
  llvm.func @reverse(%data: !llvm.ptr) attributes {gpu.kernel, rocdl.kernel} {
    %id = rocdl.workitem.id.x : i32
    %last = llvm.mlir.constant(7 : i32) : i32
    %other = llvm.sub %last, %id : i32
    %from = llvm.getelementptr %data[%other] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %to = llvm.getelementptr %data[%id] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %x = llvm.load %from : !llvm.ptr -> i32
    rocdl.barrier
    llvm.store %x, %to : i32, !llvm.ptr
    llvm.return
  }
}
