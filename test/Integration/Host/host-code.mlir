// RUN: %lower=vulkan | %execute | FileCheck %s

// Host code of many dialects, which needs no device.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %a = memref.alloc() : memref<2x3xf32>
  affine.parallel (%i, %j) = (0, 0) to (2, 3) {
    %k = affine.apply affine_map<(i, j) -> (3 * i + j)>(%i, %j)
    %n = index.casts %k : index to i32
    %x = arith.sitofp %n : i32 to f32
    affine.store %x, %a[%i, %j] : memref<2x3xf32>
  }
  %turned = memref.transpose %a (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  %b = memref.alloc() : memref<3x2xf32>
  memref.copy %turned, %b : memref<3x2xf32, strided<[1, 3]>> to memref<3x2xf32>
  // The host accesses this, so it is not in the device's memory.
  %c = gpu.alloc() : memref<2x2xf32>
  linalg.fill ins(%zero : f32) outs(%c : memref<2x2xf32>)
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x2xf32>) outs(%c : memref<2x2xf32>)

  // CHECK: ( ( 5, 14, 0 ), ( 14, 50, 0 ) )
  %v = vector.transfer_read %c[%c0, %c0], %zero : memref<2x2xf32>, vector<2x3xf32>
  vector.print %v : vector<2x3xf32>
  // CHECK-NEXT: ( 5, 14 )
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %mask = vector.create_mask %c3, %c1 : vector<2x3xi1>
  %sums = vector.mask %mask {
    vector.multi_reduction <add>, %v, %zeros [1] : vector<2x3xf32> to vector<2xf32>
  } : vector<2x3xi1> -> vector<2xf32>
  vector.print %sums : vector<2xf32>
  // CHECK-NEXT: ( 19, 64 )
  %steps, %totals = vector.scan <add>, %v, %zeros {inclusive = true, reduction_dim = 1} : vector<2x3xf32>, vector<2xf32>
  vector.print %totals : vector<2xf32>
  // CHECK-NEXT: ( 1, 1 )
  %erf = math.erf %totals : vector<2xf32>
  vector.print %erf : vector<2xf32>

  // CHECK-NEXT: 27
  %flat = memref.alloc() : memref<1xi32>
  scf.forall (%i) in (1) {
    %three = arith.index_cast %c3 : index to i32
    %power = math.ipowi %three, %three : i32
    memref.store %power, %flat[%i] : memref<1xi32>
  }
  %grown = memref.realloc %flat : memref<1xi32> to memref<9xi32>
  %kept = memref.load %grown[%c0] : memref<9xi32>
  vector.print %kept : i32
  gpu.dealloc %c : memref<2x2xf32>
  return
}
