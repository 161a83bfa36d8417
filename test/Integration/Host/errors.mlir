// DEFINE: %{case} =
// DEFINE: %{fails} = not %execute %t -e %{case} 2>&1 | FileCheck %s --check-prefix=%{case}
// RUN: %lower=%if vulkan %{vulkan%} %else %{opencl%} -o %t

module attributes {gpu.container_module} {

gpu.module @kernels {
  gpu.func @check(%holds: i1) kernel {
    cf.assert %holds, "it must hold"
    gpu.return
  }
  gpu.func @share(%x: memref<4xi8>) kernel {
    %raw = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %i = gpu.thread_id x
    %byte = memref.load %raw[%i] : memref<?xi8, #gpu.address_space<workgroup>>
    memref.store %byte, %x[%i] : memref<4xi8>
    gpu.return
  }
}

// REDEFINE: %{case} = assertion
// RUN: %{fails}
func.func @assertion() {
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  // assertion: before
  vector.print str "before\n"
  // assertion-NEXT: errors.mlir:[[@LINE+2]]:3: error: {{.*}}it must hold
  // assertion-NOT: after
  gpu.launch_func @kernels::@check blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%false : i1)
  vector.print str "after\n"
  return
}

// REDEFINE: %{case} = unawaited
// RUN: %{fails}
// unawaited: error: {{.*}}it must hold
func.func @unawaited() {
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %token = gpu.launch_func async @kernels::@check
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%false : i1)
  return
}

// REDEFINE: %{case} = on_host
// RUN: %{fails}
// on_host: error: assertion failed: never
func.func @on_host() {
  %false = arith.constant false
  cf.assert %false, "never"
  return
}

// REDEFINE: %{case} = freed
// RUN: %{fails}
// freed: error: argument 0 of 'share': this device memory has been deallocated
func.func @freed() {
  %c1 = arith.constant 1 : index
  %x = gpu.alloc() : memref<4xi8>
  gpu.dealloc %x : memref<4xi8>
  gpu.launch_func @kernels::@share blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : memref<4xi8>)
  return
}

// REDEFINE: %{case} = no_size
// RUN: %{fails}
// no_size: error: 'share' uses dynamic shared memory
func.func @no_size() {
  %c1 = arith.constant 1 : index
  %x = gpu.alloc() : memref<4xi8>
  gpu.launch_func @kernels::@share blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : memref<4xi8>)
  return
}

// REDEFINE: %{case} = beyond
// RUN: %{fails}
// beyond: error: a view ends at byte 8 of an allocation of 4
func.func @beyond() {
  %zero = arith.constant 0 : i8
  %x = gpu.alloc() : memref<4xi8>
  %more = memref.reinterpret_cast %x to offset: [0], sizes: [8], strides: [1] : memref<4xi8> to memref<8xi8>
  gpu.memset %more, %zero : memref<8xi8>, i8
  return
}

// REDEFINE: %{case} = no_device
// RUN: %{fails}
// no_device: error: there is no device 99
func.func @no_device() {
  %number = arith.constant 99 : i32
  gpu.set_default_device %number
  return
}

}
