// RUN: %if opencl %{ %lower=opencl | %execute | FileCheck %s %}
// RUN: %if vulkan %{ %lower=vulkan | %execute | FileCheck %s %}

!odd = memref<3xi4, strided<[2], offset: 1>>

memref.global "private" constant @nibbles : memref<7xi4> = dense<[1, 2, 3, 4, 5, 6, -1]>

// The host and a kernel each read what the other wrote.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %nibbles = memref.get_global @nibbles : memref<7xi4>
  %device = gpu.alloc() : memref<7xi4>
  %odd = memref.subview %device[1] [3] [2] : memref<7xi4> to !odd
  %seven = arith.constant 7 : i4
  gpu.memcpy %device, %nibbles : memref<7xi4>, memref<7xi4>
  gpu.memset %odd, %seven : !odd, i4

  %byte = memref.alloc() : memref<1xi8>
  %crumbs = memref.view %byte[%c0][] : memref<1xi8> to memref<4xi2>
  %pattern = arith.constant dense<[1, 0, -1, 1]> : vector<4xi2>
  vector.store %pattern, %crumbs[%c0] : memref<4xi2>, vector<4xi2>
  %flags = memref.alloc() : memref<3xi1>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  vector.transfer_write %mask, %flags[%c0] : vector<4xi1>, memref<3xi1>
  %indices = memref.alloc() : memref<3xindex>
  %small = memref.alloc() : memref<3xf4E2M1FN>
  %complex = memref.alloc() : memref<complex<f32>>
  %triples = memref.alloc() : memref<3xvector<3xi24>>

  // Scalars that are not constants become arguments.
  %bits = memref.load %byte[%c0] : memref<1xi8>
  %flag = memref.load %flags[%c2] : memref<3xi1>
  %nibble = memref.load %nibbles[%c1] : memref<7xi4>
  %real = arith.sitofp %nibble : i4 to f32
  %half = arith.truncf %real : f32 to f16
  %tiny = arith.truncf %real : f32 to f8E4M3FN
  %number = complex.create %real, %real : complex<f32>
  %odd_width = arith.extsi %bits : i8 to i24
  %triple = vector.broadcast %bits : i8 to vector<3xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%i, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %x = memref.load %nibbles[%i] : memref<7xi4>
    %y = memref.load %odd[%i] : !odd
    %z = arith.subi %y, %x : i4
    %sum = arith.addi %z, %nibble : i4
    memref.store %sum, %odd[%i] : !odd
    %old = memref.load %flags[%i] : memref<3xi1>
    %new = arith.xori %old, %flag : i1
    memref.store %new, %flags[%i] : memref<3xi1>
    %crumb = memref.load %crumbs[%i] : memref<4xi2>
    %wide = arith.index_cast %crumb : i2 to index
    memref.store %wide, %indices[%i] : memref<3xindex>
    %a = arith.sitofp %x : i4 to f32
    %b = arith.extf %half : f16 to f32
    %c = arith.extf %tiny : f8E4M3FN to f32
    %ab = arith.mulf %a, %b : f32
    %abc = arith.subf %ab, %c : f32
    %rounded = arith.truncf %abc : f32 to f4E2M1FN
    memref.store %rounded, %small[%i] : memref<3xf4E2M1FN>
    %square = complex.mul %number, %number : complex<f32>
    memref.store %square, %complex[] : memref<complex<f32>>
    %lanes = arith.extsi %triple : vector<3xi8> to vector<3xi24>
    %twice = arith.addi %odd_width, %odd_width : i24
    %mixed = vector.insert %twice, %lanes[%i] : i24 into vector<3xi24>
    memref.store %mixed, %triples[%i] : memref<3xvector<3xi24>>
    gpu.terminator
  }

  // CHECK: 113
  vector.print %bits : i8
  // CHECK-NEXT: ( 1, -8, 3, 7, 5, 6, -1 )
  %back = memref.alloc() : memref<7xi4>
  memref.copy %device, %back : memref<7xi4> to memref<7xi4>
  %all = vector.load %back[%c0] : memref<7xi4>, vector<7xi4>
  %extended = arith.extsi %all : vector<7xi4> to vector<7xi32>
  vector.print %extended : vector<7xi32>
  // CHECK-NEXT: ( 0, 1, 0 )
  %flipped = vector.load %flags[%c0] : memref<3xi1>, vector<3xi1>
  vector.print %flipped : vector<3xi1>
  // CHECK-NEXT: ( 1, 0, -1 )
  %loaded = vector.load %indices[%c0] : memref<3xindex>, vector<3xindex>
  %signed = arith.index_cast %loaded : vector<3xindex> to vector<3xi64>
  vector.print %signed : vector<3xi64>
  // CHECK-NEXT: ( 0, 2, 4 )
  %floats = vector.load %small[%c0] : memref<3xf4E2M1FN>, vector<3xf4E2M1FN>
  %widened = arith.extf %floats : vector<3xf4E2M1FN> to vector<3xf32>
  vector.print %widened : vector<3xf32>
  // CHECK-NEXT: 8
  %product = memref.load %complex[] : memref<complex<f32>>
  %imaginary = complex.im %product : complex<f32>
  vector.print %imaginary : f32
  // CHECK-NEXT: ( 113, 113, 226 )
  %last = memref.load %triples[%c2] : memref<3xvector<3xi24>>
  %words = arith.extsi %last : vector<3xi24> to vector<3xi32>
  vector.print %words : vector<3xi32>
  return
}
