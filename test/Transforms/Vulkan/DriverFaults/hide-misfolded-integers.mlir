// RUN: spv-opt %s --spv-hide-misfolded-integers | FileCheck %s

// Ordinary index arithmetic and loop counters stay as they are.
// CHECK-LABEL: @ordinary
// CHECK-NOT: spvk.inst
// CHECK-NOT: llvm.bitcast
// CHECK: llvm.return
llvm.func @ordinary(%group: i64, %item: i64, %bound: i64) {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %base = llvm.shl %group, %eight : i64
  %first = llvm.add %base, %item : i64
  llvm.br ^loop(%first : i64)
^loop(%i: i64):
  %next = llvm.add %i, %eight : i64
  %more = llvm.icmp "slt" %next, %bound : i64
  llvm.cond_br %more, ^loop(%next : i64), ^exit
^exit:
  llvm.return
}

// CHECK-LABEL: @compared_shift
// CHECK: spvk.inst BitFieldUExtract
// CHECK: %[[REBUILT:.*]] = llvm.bitcast {{.*}} : vector<2xi32> to i64
// CHECK: llvm.icmp "slt" %[[REBUILT]]
llvm.func @compared_shift(%x: i64) -> i1 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %twice = llvm.shl %x, %one : i64
  %0 = llvm.icmp "slt" %twice, %one : i64
  llvm.return %0 : i1
}

// CHECK-LABEL: @lowest_bit
// CHECK: spvk.inst BitFieldUExtract
// CHECK-NOT: llvm.and
// CHECK: llvm.return
llvm.func @lowest_bit(%x: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %0 = llvm.and %x, %one : i64
  llvm.return %0 : i64
}

// CHECK-LABEL: @spelled_negation
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK: %[[BACK:.*]] = llvm.xor %[[HIDDEN]],
// CHECK: SMin(%[[BACK]],
llvm.func @spelled_negation(%a: i32, %b: i32) -> i32 {
  %ones = llvm.mlir.constant(-1 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %0 = llvm.xor %a, %ones : i32
  %1 = llvm.add %0, %one : i32
  %2 = spvk.inst GL.SMin(%1, %b) : (i32, i32) -> i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @remainder_by_two
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.return %[[HIDDEN]]
llvm.func @remainder_by_two(%a: i64) -> i32 {
  %two = llvm.mlir.constant(2 : i32) : i32
  %0 = llvm.trunc %a : i64 to i32
  %1 = llvm.urem %0, %two : i32
  llvm.return %1 : i32
}

// CHECK-LABEL: @carry_of_shift
// CHECK: spvk.inst BitFieldUExtract
// CHECK: llvm.icmp
llvm.func @carry_of_shift(%x: i64) -> i1 {
  %step = llvm.mlir.constant(-2 : i64) : i64
  %twice = llvm.add %x, %x : i64
  %sum = llvm.add %twice, %step : i64
  %carry = llvm.icmp "ult" %sum, %twice : i64
  llvm.return %carry : i1
}

// CHECK-LABEL: @run_of_shifts
// CHECK: spvk.inst BitCount
// CHECK: %[[UNKNOWN:.*]] = llvm.xor {{.*}} : i64
// CHECK-NEXT: llvm.lshr %[[UNKNOWN]],
llvm.func @run_of_shifts(%x: i64, %out: !llvm.ptr) {
  %up = llvm.mlir.constant(40 : i64) : i64
  %down = llvm.mlir.constant(1 : i64) : i64
  %0 = llvm.shl %x, %up : i64
  %1 = llvm.lshr %0, %down : i64
  llvm.store %1, %out : i64, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @extended_index
// CHECK-NOT: spvk.inst
// CHECK: llvm.return
llvm.func @extended_index(%x: i64, %out: !llvm.ptr) {
  %half = llvm.mlir.constant(32 : i64) : i64
  %0 = llvm.shl %x, %half : i64
  %1 = llvm.ashr %0, %half : i64
  llvm.store %1, %out : i64, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @spread_bit
// CHECK: llvm.shl
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.ashr %[[HIDDEN]],
llvm.func @spread_bit(%a: i32) -> i32 {
  %last = llvm.mlir.constant(31 : i32) : i32
  %0 = llvm.shl %a, %last : i32
  %1 = llvm.ashr %0, %last : i32
  llvm.return %1 : i32
}

// CHECK-LABEL: @ordered_mask
// CHECK: spvk.inst BitCount
// CHECK: %[[UNKNOWN:.*]] = llvm.xor {{.*}} : i64
// CHECK-NEXT: llvm.icmp "uge" %[[UNKNOWN]],
llvm.func @ordered_mask(%flag: i1, %x: i64) -> i1 {
  %mask = llvm.sext %flag : i1 to i64
  %0 = llvm.icmp "uge" %mask, %x : i64
  llvm.return %0 : i1
}

// CHECK-LABEL: @moved_bit
// CHECK: %[[BIT:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: llvm.zext %[[BIT]]
// CHECK-NOT: llvm.mul
// CHECK: llvm.shl
llvm.func @moved_bit(%x: i64) -> i64 {
  %six = llvm.mlir.constant(6 : i64) : i64
  %three = llvm.mlir.constant(3 : i64) : i64
  %0 = llvm.mul %x, %six : i64
  %1 = llvm.and %0, %three : i64
  llvm.return %1 : i64
}

// CHECK-LABEL: @short_negation
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract
// CHECK-NEXT: %[[SHORT:.*]] = llvm.trunc %[[HIDDEN]]
// CHECK-NEXT: SMax(%[[SHORT]],
llvm.func @short_negation(%a: i16, %b: i16) -> i16 {
  %zero = llvm.mlir.constant(0 : i16) : i16
  %0 = llvm.sub %zero, %a : i16
  %1 = spvk.inst GL.SMax(%0, %b) : (i16, i16) -> i16
  llvm.return %1 : i16
}

// CHECK-LABEL: @extended_word
// CHECK: %[[WIDE:.*]] = llvm.zext %arg0 : i32 to i64
// CHECK: %[[RAISED:.*]] = llvm.shl %[[WIDE]],
// CHECK: %[[SIGNED:.*]] = llvm.ashr %[[RAISED]],
// CHECK: llvm.return %[[SIGNED]]
llvm.func @extended_word(%x: i32) -> i64 {
  %0 = llvm.sext %x : i32 to i64
  llvm.return %0 : i64
}

// CHECK-LABEL: @negative_sign_bit
// CHECK: spvk.inst BitCount
// CHECK: %[[UNKNOWN:.*]] = llvm.xor %arg0,
// CHECK: llvm.mul %[[UNKNOWN]],
llvm.func @negative_sign_bit(%x: i64) -> i64 {
  %factor = llvm.mlir.constant(-2147483648 : i64) : i64
  %0 = llvm.mul %x, %factor : i64
  llvm.return %0 : i64
}

// CHECK-LABEL: @multiples_add_up_to_sign_bit
// CHECK: %[[PRODUCT:.*]] = llvm.mul %arg0,
// CHECK: spvk.inst BitCount
// CHECK: %[[UNKNOWN:.*]] = llvm.xor %[[PRODUCT]],
// CHECK: llvm.add %[[UNKNOWN]], %arg0
llvm.func @multiples_add_up_to_sign_bit(%x: i64) -> i64 {
  %factor = llvm.mlir.constant(2147483647 : i64) : i64
  %0 = llvm.mul %x, %factor : i64
  %1 = llvm.add %0, %x : i64
  llvm.return %1 : i64
}
