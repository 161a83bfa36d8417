// RUN: %if opencl %{ %lower=opencl | %execute | FileCheck %s %}
// RUN: %if vulkan %{ %lower=vulkan | %execute | FileCheck %s %}

module attributes {gpu.container_module} {

gpu.module @kernels {
  gpu.func @count(%x: memref<i32>) kernel {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %x[] : (i32, memref<i32>) -> i32
    gpu.return
  }
  gpu.func @say(%x: memref<i32>) kernel {
    %value = memref.load %x[] : memref<i32>
    gpu.printf "the kernel has %d\n", %value : i32
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %zero = arith.constant 0 : i32
  %host = memref.alloc() : memref<i32>

  %start = gpu.wait async
  %x, %allocated = gpu.alloc async [%start] () : memref<i32>
  %filled = gpu.memset async [%allocated] %x, %zero : memref<i32>, i32
  %counted = scf.for %i = %c0 to %c100 step %c1 iter_args(%before = %filled) -> !gpu.async.token {
    %after = gpu.launch_func async [%before] @kernels::@count
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : memref<i32>)
    scf.yield %after : !gpu.async.token
  }
  %copied = gpu.memcpy async [%counted] %host, %x : memref<i32>, memref<i32>
  gpu.wait [%copied]

  // Two threads of the host launch on one of its memrefs.
  %first, %token = async.execute -> !async.value<!gpu.async.token> {
    %done = gpu.launch_func async @kernels::@count
        blocks in (%c100, %c1, %c1) threads in (%c1, %c1, %c1) args(%host : memref<i32>)
    async.yield %done : !gpu.async.token
  }
  %second = async.execute {
    gpu.launch_func @kernels::@count
        blocks in (%c100, %c1, %c1) threads in (%c1, %c1, %c1) args(%host : memref<i32>)
    async.yield
  }
  %done = async.await %token : !async.value<!gpu.async.token>
  async.await %second : !async.token
  gpu.wait [%done]

  // CHECK: 300
  // CHECK-NEXT: the kernel has 300
  // CHECK-NEXT: between
  // CHECK-NEXT: the kernel has 100
  %total = memref.load %host[] : memref<i32>
  vector.print %total : i32
  gpu.launch_func @kernels::@say blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%host : memref<i32>)
  vector.print str "between\n"
  // Only the end of the program waits for this.
  %said = gpu.launch_func async @kernels::@say
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : memref<i32>)
  %freed = gpu.dealloc async [%said] %x : memref<i32>
  return
}

}
