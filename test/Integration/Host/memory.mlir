// RUN: %if opencl %{ %lower=opencl | %execute | FileCheck %s %}
// RUN: %if vulkan %{ %lower=vulkan | %execute | FileCheck %s %}
// RUN: %if vulkan %{ spv-opt %s --gpu-lower-to-spv-pipeline="target-env=vulkan1.1 index-bitwidth=32" \
// RUN:   | %execute | FileCheck %s %}

!any = memref<?xi32, strided<[?], offset: ?>>

module attributes {gpu.container_module} {

gpu.module @kernels {
  gpu.func @add(%to: !any, %from: !any, %amount: i32) kernel {
    %i = gpu.thread_id x
    %x = memref.load %from[%i] : !any
    gpu.barrier
    %y = arith.addi %x, %amount : i32
    memref.store %y, %to[%i] : !any
    gpu.return
  }
  // The load sees the store only if the arguments overlap on the device.
  gpu.func @store_then_load(%to: memref<2xi32>, %from: memref<2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %mark = arith.constant 77 : i32
    memref.store %mark, %to[%c0] : memref<2xi32>
    %x = memref.load %from[%c0] : memref<2xi32>
    memref.store %x, %to[%c1] : memref<2xi32>
    gpu.return
  }
}

memref.global "private" constant @digits : memref<8xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>
memref.global "private" @counter : memref<i32> = dense<40>

func.func private @add(%to: !any, %from: !any, %amount: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %to, %c0 : !any
  gpu.launch_func @kernels::@add blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
      args(%to : !any, %from : !any, %amount : i32)
  return
}

func.func private @slice(%whole: memref<8xi32>, %first: index, %count: index, %step: index) -> !any {
  %part = memref.subview %whole[%first] [%count] [%step] : memref<8xi32> to !any
  return %part : !any
}

func.func private @show(%anywhere: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %copy = memref.alloca() : memref<8xi32>
  gpu.memcpy %copy, %anywhere : memref<8xi32>, memref<8xi32>
  %all = vector.load %copy[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}

// Each kind of memory gives the same results.
func.func private @exercise(%x: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %back = arith.constant -2 : index
  %ten = arith.constant 10 : i32
  %digits = memref.get_global @digits : memref<8xi32>
  gpu.memset %x, %ten : memref<8xi32>, i32
  %even = call @slice(%x, %c0, %c4, %c2) : (memref<8xi32>, index, index, index) -> !any
  %odd = call @slice(%x, %c1, %c4, %c2) : (memref<8xi32>, index, index, index) -> !any
  %none = call @slice(%x, %c4, %c0, %c1) : (memref<8xi32>, index, index, index) -> !any
  %down = call @slice(%digits, %c7, %c4, %back) : (memref<8xi32>, index, index, index) -> !any
  call @add(%even, %down, %ten) : (!any, !any, i32) -> ()
  call @add(%none, %none, %ten) : (!any, !any, i32) -> ()
  call @show(%x) : (memref<8xi32>) -> ()
  call @add(%odd, %even, %ten) : (!any, !any, i32) -> ()
  gpu.memcpy %even, %down : !any, !any
  call @show(%x) : (memref<8xi32>) -> ()
  gpu.memset %odd, %ten : !any, i32
  %pair = memref.reinterpret_cast %x to offset: [0], sizes: [2], strides: [1] : memref<8xi32> to memref<2xi32>
  gpu.launch_func @kernels::@store_then_load blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%pair : memref<2xi32>, %pair : memref<2xi32>)
  call @show(%x) : (memref<8xi32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  gpu.set_default_device %zero

  // CHECK: ( 17, 10, 15, 10, 13, 10, 11, 10 )
  // CHECK-NEXT: ( 7, 27, 5, 25, 3, 23, 1, 21 )
  // CHECK-NEXT: ( 77, 77, 5, 10, 3, 10, 1, 10 )
  %host = memref.alloc() : memref<8xi32>
  %unranked = memref.cast %host : memref<8xi32> to memref<*xi32>
  gpu.host_register %unranked : memref<*xi32>
  call @exercise(%host) : (memref<8xi32>) -> ()
  gpu.host_unregister %unranked : memref<*xi32>
  // CHECK-NEXT: ( 17, 10, 15, 10, 13, 10, 11, 10 )
  // CHECK-NEXT: ( 7, 27, 5, 25, 3, 23, 1, 21 )
  // CHECK-NEXT: ( 77, 77, 5, 10, 3, 10, 1, 10 )
  %device = gpu.alloc() : memref<8xi32>
  call @exercise(%device) : (memref<8xi32>) -> ()

  // Views at offsets that no API can bind, in one allocation.
  // CHECK-NEXT: ( 1, 77, 1, 77, 77, 1, 1, 1 )
  %bytes = gpu.alloc() : memref<32xi8>
  %words = memref.view %bytes[%c0][] : memref<32xi8> to memref<8xi32>
  %first = memref.view %bytes[%c4][] : memref<32xi8> to memref<2xi32>
  %second = memref.view %bytes[%c12][] : memref<32xi8> to memref<2xi32>
  gpu.memset %words, %one : memref<8xi32>, i32
  gpu.launch_func @kernels::@store_then_load blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%first : memref<2xi32>, %second : memref<2xi32>)
  gpu.launch_func @kernels::@store_then_load blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%second : memref<2xi32>, %first : memref<2xi32>)
  call @show(%words) : (memref<8xi32>) -> ()
  gpu.dealloc %bytes : memref<32xi8>

  // A launch with shared memory, a base buffer and a global of the host's.
  // CHECK-NEXT: ( 10, 1, 10, 3, 10, 5, 77, 77 )
  // CHECK-NEXT: 48
  %shared = gpu.alloc host_shared (%c8) : memref<?xi32, #gpu.address_space<global>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %host
      : memref<8xi32> -> memref<i32>, index, index, index
  %room = arith.constant 32 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %room {
    %raw = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %tile = memref.view %raw[%c0][] : memref<?xi8, #gpu.address_space<workgroup>>
        to memref<8xi32, #gpu.address_space<workgroup>>
    %all = memref.reinterpret_cast %base to offset: [0], sizes: [8], strides: [1] : memref<i32> to memref<8xi32>
    %x = memref.load %all[%tx] : memref<8xi32>
    %last = arith.constant 7 : index
    %mirrored = arith.subi %last, %tx : index
    memref.store %x, %tile[%mirrored] : memref<8xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = memref.load %tile[%tx] : memref<8xi32, #gpu.address_space<workgroup>>
    memref.store %y, %shared[%tx] : memref<?xi32, #gpu.address_space<global>>
    %counter = memref.get_global @counter : memref<i32>
    %old = memref.atomic_rmw addi %one, %counter[] : (i32, memref<i32>) -> i32
    gpu.terminator
  }
  %reversed = vector.transfer_read %shared[%c0], %one : memref<?xi32, #gpu.address_space<global>>, vector<8xi32>
  vector.print %reversed : vector<8xi32>
  %counter = memref.get_global @counter : memref<i32>
  %count = memref.load %counter[] : memref<i32>
  vector.print %count : i32
  gpu.dealloc %shared : memref<?xi32, #gpu.address_space<global>>
  gpu.dealloc %device : memref<8xi32>
  return
}

}
