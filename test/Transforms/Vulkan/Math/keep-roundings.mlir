// RUN: spv-opt %s --spv-keep-roundings | FileCheck %s
// RUN: spv-opt %s --spv-keep-roundings=halves-may-truncate \
// RUN:   | FileCheck %s --check-prefix=INTEGERS --implicit-check-not=fptrunc

// CHECK-LABEL: @narrow
// CHECK-NEXT: %[[HALF:.*]] = llvm.fptrunc
// CHECK: %[[ZERO:.*]] = llvm.intr.copysign(%{{.*}}, %[[HALF]])
// CHECK-NEXT: %[[SUM:.*]] = llvm.fadd %[[HALF]], %[[ZERO]] : f16
// CHECK-NEXT: llvm.return %[[SUM]]
// INTEGERS-LABEL: @narrow
// INTEGERS-NEXT: llvm.call @__spv_narrow_rint
llvm.func @narrow(%x: f32) -> f16 {
  %0 = llvm.fptrunc %x : f32 to f16
  llvm.return %0 : f16
}

// CHECK-LABEL: @through_memory
// CHECK-NOT: llvm.fadd
llvm.func @through_memory(%x: f32, %one: i32) -> f32 {
  %variable = llvm.alloca %one x f16 : (i32) -> !llvm.ptr
  %0 = llvm.call @narrow(%x) : (f32) -> f16
  llvm.store %0, %variable : f16, !llvm.ptr
  %1 = llvm.load %variable : !llvm.ptr -> f16
  %2 = llvm.fpext %1 : f16 to f32
  llvm.return %2 : f32
}

// CHECK-LABEL: @truncate
// CHECK: %[[WHOLE:.*]] = llvm.select
// CHECK-NEXT: llvm.sitofp %[[WHOLE]]
llvm.func @truncate(%x: f32) -> f32 {
  %0 = llvm.fptosi %x : f32 to i32
  %1 = llvm.sitofp %0 : i32 to f32
  llvm.return %1 : f32
}

// An exact conversion, one that arithmetic follows, and one that none takes.
// CHECK-LABEL: @left_alone
// CHECK-NOT: llvm.fadd
llvm.func @left_alone(%byte: i8) -> f32 {
  %0 = llvm.zext %byte : i8 to i32
  %1 = llvm.uitofp %0 : i32 to f32
  %2 = llvm.fptosi %1 : f32 to i32
  %3 = llvm.sitofp %2 : i32 to f32
  %three = llvm.mlir.constant(3.0 : f32) : f32
  %4 = llvm.fmul %3, %three : f32
  %5 = llvm.fptosi %4 : f32 to i32
  %6 = llvm.sitofp %5 : i32 to f32
  llvm.return %6 : f32
}
