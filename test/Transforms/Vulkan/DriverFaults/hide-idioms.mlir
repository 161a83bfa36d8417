// RUN: spv-opt %s --spv-hide-operands | FileCheck %s

// CHECK-LABEL: @three_way
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.sub %[[HIDDEN]],
llvm.func @three_way(%a: i32, %b: i32) -> i32 {
  %0 = llvm.icmp "sgt" %a, %b : i32
  %1 = llvm.icmp "slt" %a, %b : i32
  %2 = llvm.zext %0 : i1 to i32
  %3 = llvm.zext %1 : i1 to i32
  %4 = llvm.sub %2, %3 : i32
  llvm.return %4 : i32
}

// CHECK-LABEL: @three_way_by_branches
// CHECK: ^bb1:
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.br ^bb2(%[[HIDDEN]] : i32)
llvm.func @three_way_by_branches(%less: i1, %greater: i1) -> i32 {
  %minus = llvm.mlir.constant(-1 : i32) : i32
  %0 = llvm.zext %greater : i1 to i32
  llvm.cond_br %less, ^merge(%minus : i32), ^other
^other:
  llvm.br ^merge(%0 : i32)
^merge(%1: i32):
  llvm.return %1 : i32
}

// CHECK-LABEL: @chosen_limit
// CHECK: spvk.inst BitFieldUExtract
// CHECK: %[[HIDDEN:.*]] = llvm.bitcast
// CHECK-NEXT: llvm.select %{{.*}}, %{{.*}}, %[[HIDDEN]]
llvm.func @chosen_limit(%a: i64, %b: i64) -> i64 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %0 = llvm.icmp "ult" %a, %b : i64
  %1 = llvm.sub %a, %b : i64
  %2 = llvm.select %0, %zero, %1 : i1, i64
  llvm.return %2 : i64
}

// CHECK-LABEL: @clamped_term
// CHECK: spvk.inst BitFieldUExtract
// CHECK: llvm.sub
llvm.func @clamped_term(%a: i16, %b: i16) -> i16 {
  %0 = llvm.icmp "ugt" %a, %b : i16
  %1 = llvm.select %0, %a, %b : i1, i16
  %2 = llvm.sub %1, %b : i16
  llvm.return %2 : i16
}

// CHECK-LABEL: @wide_product
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.icmp "ugt" %[[HIDDEN]],
llvm.func @wide_product(%a: i16, %b: i16) -> i1 {
  %most = llvm.mlir.constant(65535 : i32) : i32
  %0 = llvm.zext %a : i16 to i32
  %1 = llvm.zext %b : i16 to i32
  %2 = llvm.mul %0, %1 : i32
  %3 = llvm.icmp "ugt" %2, %most : i32
  llvm.return %3 : i1
}

// CHECK-LABEL: @undone_product
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.udiv %[[HIDDEN]],
llvm.func @undone_product(%a: i32, %b: i32) -> i32 {
  %0 = llvm.mul %a, %b : i32
  %1 = llvm.udiv %0, %a : i32
  llvm.return %1 : i32
}

// CHECK-LABEL: @byte_swap
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.or %{{.*}}, %[[HIDDEN]]
llvm.func @byte_swap(%a: i32) -> i32 {
  %eight = llvm.mlir.constant(8 : i32) : i32
  %mask = llvm.mlir.constant(0xFFFF : i32) : i32
  %0 = llvm.and %a, %mask : i32
  %1 = llvm.shl %0, %eight : i32
  %2 = llvm.lshr %0, %eight : i32
  %3 = llvm.or %1, %2 : i32
  llvm.return %3 : i32
}

// CHECK-LABEL: @long_byte_swap
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.return %[[HIDDEN]]
llvm.func @long_byte_swap(%a: i32, %b: i32) -> i32 {
  %eight = llvm.mlir.constant(8 : i32) : i32
  %mask = llvm.mlir.constant(0x00FF00FF : i32) : i32
  %0 = llvm.and %a, %mask : i32
  %1 = llvm.shl %0, %eight : i32
  %2 = llvm.or %1, %b : i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @magnitude
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.select %{{.*}}, %[[HIDDEN]], %arg0
llvm.func @magnitude(%a: i32) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %0 = llvm.icmp "slt" %a, %zero : i32
  %1 = llvm.sub %zero, %a : i32
  %2 = llvm.select %0, %1, %a : i1, i32
  llvm.return %2 : i32
}

// A counter starts at zero too, but the driver must be able to unroll its loop.
// CHECK-LABEL: @counter
// CHECK-NOT: BitFieldUExtract
// CHECK: llvm.return
llvm.func @counter(%n: i64) -> i64 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%0: i64):
  %1 = llvm.add %0, %one : i64
  %2 = llvm.icmp "ult" %1, %n : i64
  llvm.cond_br %2, ^loop(%1 : i64), ^exit
^exit:
  llvm.return %1 : i64
}

// CHECK-LABEL: @index
// CHECK-NOT: BitFieldUExtract
// CHECK: llvm.return
llvm.func @index(%i: i32) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %0 = llvm.icmp "eq" %i, %zero : i32
  %1 = llvm.sub %i, %one : i32
  %2 = llvm.select %0, %zero, %1 : i1, i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @masked_byte_swap
// CHECK: llvm.lshr
// CHECK: spvk.inst BitFieldUExtract
llvm.func @masked_byte_swap(%a: i32, %lanes: vector<2xi64>) -> vector<2xi64> {
  %mask = llvm.mlir.constant(0xFFFF : i32) : i32
  %first = llvm.mlir.constant(0 : i32) : i32
  %eight = llvm.mlir.constant(dense<8> : vector<2xi64>) : vector<2xi64>
  %0 = llvm.and %a, %mask : i32
  %1 = llvm.zext %0 : i32 to i64
  %2 = llvm.insertelement %1, %lanes[%first : i32] : vector<2xi64>
  %3 = llvm.lshr %2, %eight : vector<2xi64>
  llvm.return %3 : vector<2xi64>
}

// CHECK-LABEL: @three_way_by_sign
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.or %[[HIDDEN]],
llvm.func @three_way_by_sign(%a: i32, %positive: i1) -> i32 {
  %last = llvm.mlir.constant(31 : i32) : i32
  %0 = llvm.ashr %a, %last : i32
  %1 = llvm.zext %positive : i1 to i32
  %2 = llvm.or %0, %1 : i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @mask_by_bit
// CHECK: %[[WORDS:.*]] = spvk.inst BitFieldUExtract{{.*}} -> vector<2xi32>
// CHECK-NEXT: %[[HIDDEN:.*]] = llvm.bitcast %[[WORDS]]
// CHECK-NEXT: llvm.and %arg0, %[[HIDDEN]]
llvm.func @mask_by_bit(%a: i64, %flag: i1) -> i64 {
  %0 = llvm.zext %flag : i1 to i64
  %1 = llvm.and %a, %0 : i64
  llvm.return %1 : i64
}

// CHECK-LABEL: @shift_difference
// CHECK: spvk.inst BitFieldUExtract
// CHECK: llvm.sub
llvm.func @shift_difference(%a: i64) -> i64 {
  %up = llvm.mlir.constant(3 : i64) : i64
  %down = llvm.mlir.constant(61 : i64) : i64
  %0 = llvm.shl %a, %up : i64
  %1 = llvm.lshr %a, %down : i64
  %2 = llvm.sub %0, %1 : i64
  llvm.return %2 : i64
}

// CHECK-LABEL: @repeated_bit
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.or %arg0, %[[HIDDEN]]
llvm.func @repeated_bit(%a: i32, %flag: i1) -> i32 {
  %0 = llvm.zext %flag : i1 to i32
  %1 = llvm.or %a, %0 : i32
  %2 = llvm.or %1, %0 : i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @magnitude_by_mask
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.xor %arg0, %[[HIDDEN]]
llvm.func @magnitude_by_mask(%a: i32) -> i32 {
  %last = llvm.mlir.constant(63 : i64) : i64
  %0 = llvm.sext %a : i32 to i64
  %1 = llvm.ashr %0, %last : i64
  %sign = llvm.trunc %1 : i64 to i32
  %2 = llvm.xor %a, %sign : i32
  %3 = llvm.sub %2, %sign : i32
  llvm.return %3 : i32
}

// CHECK-LABEL: @mask_by_count
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.and %arg0, %[[HIDDEN]]
llvm.func @mask_by_count(%a: i32, %flag: i1) -> i32 {
  %0 = llvm.zext %flag : i1 to i32
  %1 = spvk.inst BitCount(%0) : (i32) -> i32
  %2 = llvm.and %a, %1 : i32
  llvm.return %2 : i32
}
