// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: %if opencl %{ %compile=opencl1.2 && %run %}
// RUN: %if vulkan %{ %compile=vulkan1.1 && %run %}

gpu.module @kernels {
  memref.global "private" @table : memref<8xi32, #gpu.address_space<workgroup>>
      = dense<[10, 11, 12, 13, 14, 15, 16, 17]>

  func.func private @checked(%x: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %holds = arith.cmpi sge, %x, %zero : i32
    cf.assert %holds, "negative"
    return %x : i32
  }

  // A work-item whose assertion fails leaves the table's initial value.
  // PY: x = np.int32([-1, 1, 2, -3, 4, 5, 6, 7])
  // PY: _, y = launch("reverse", x, np.zeros(8, np.int32), group_size=8,
  // PY:               fault=r"assertions\.mlir:\d+:5: work-item [03],0,0 .*: negative")
  // PY: expect(y, [0, 6, 5, 0, 13, 2, 1, 10])
  gpu.func @reverse(%x: memref<8xi32>, %y: memref<8xi32>) kernel {
    %table = memref.get_global @table : memref<8xi32, #gpu.address_space<workgroup>>
    %i = gpu.thread_id x
    %given = memref.load %x[%i] : memref<8xi32>
    %value = func.call @checked(%given) : (i32) -> i32
    memref.store %value, %table[%i] : memref<8xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %last = arith.constant 7 : index
    %mirror = arith.subi %last, %i : index
    %other = memref.load %table[%mirror] : memref<8xi32, #gpu.address_space<workgroup>>
    memref.store %other, %y[%i] : memref<8xi32>
    gpu.return
  }
}
