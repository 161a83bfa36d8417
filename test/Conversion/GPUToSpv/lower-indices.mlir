// RUN: spv-opt --spv-gpu-lower-indices=index-bitwidth=32 %s | FileCheck %s

// CHECK: %[[BITS:.*]] = arith.constant 32 : index
// CHECK: %[[WORDS:.*]] = arith.ceildivsi %arg0, %[[BITS]]
// CHECK: arith.cmpi ule, %[[WORDS]], %arg0
// CHECK: arith.index_castui %[[WORDS]] : index to i64
func.func @words(%bits: index) -> (i1, i64) {
  %width = index.sizeof
  %words = index.ceildivs %bits, %width
  %fewer = index.cmp ule(%words, %bits)
  %wide = index.castu %words : index to i64
  return %fewer, %wide : i1, i64
}
