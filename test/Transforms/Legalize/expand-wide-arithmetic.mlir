// RUN: spv-opt %s --spv-expand-wide-arithmetic | FileCheck %s

// CHECK-LABEL: @divide
// CHECK-COUNT-2: llvm.call @__spv_sdiv_i128_i128
// CHECK:         llvm.call @__spv_uitofp_i128_f32
llvm.func @divide(%x: i128, %y: i128) -> f32 {
  %0 = llvm.sdiv %x, %y : i128
  %1 = llvm.sdiv %0, %y : i128
  %2 = llvm.uitofp %1 : i128 to f32
  llvm.return %2 : f32
}

// CHECK-LABEL: @narrow
// CHECK-NEXT:    llvm.udiv
llvm.func @narrow(%x: i48, %y: i48) -> i48 {
  %0 = llvm.udiv %x, %y : i48
  llvm.return %0 : i48
}

// CHECK:     llvm.func internal @__spv_uitofp_i128_f32
// CHECK:     llvm.func internal @__spv_sdiv_i128_i128
// CHECK:     llvm.udiv {{.*}} : i64
// CHECK-NOT: llvm.{{.div|func}}
