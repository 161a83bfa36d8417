// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-legalize-floats | FileCheck %s
// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-legalize-floats=native-half \
// RUN:   | FileCheck %s --check-prefix=NATIVE

// CHECK-LABEL: @add(%arg0: i16) -> i16
// CHECK-DAG:     %[[WORD:.*]] = llvm.sext %arg0 : i16 to i32
// CHECK-DAG:     %[[X:.*]] = llvm.call @__spv_extend_half_i32_f32(%[[WORD]])
// CHECK-DAG:     %[[C:.*]] = llvm.mlir.constant(1.500000e+00 : f32)
// CHECK:         %[[SUM:.*]] = llvm.fadd %[[X]], %[[C]] : f32
// CHECK:         llvm.call @__spv_round_to_half_f32_i16(%[[SUM]])
// NATIVE-LABEL: @add(%arg0: f16) -> f16
// NATIVE:         llvm.fadd {{.*}} : f16
llvm.func @add(%x: f16) -> f16 {
  %c = llvm.mlir.constant(1.5 : f16) : f16
  %0 = llvm.fadd %x, %c : f16
  llvm.return %0 : f16
}

// CHECK-LABEL: @negate(%arg0: vector<2xi16>)
// CHECK-NEXT:    %[[SIGN:.*]] = llvm.mlir.constant(dense<-32768>
// CHECK-NEXT:    llvm.xor %arg0, %[[SIGN]]
// NATIVE-LABEL: @negate(%arg0: vector<2xi16>)
llvm.func @negate(%x: vector<2xbf16>) -> vector<2xbf16> {
  %0 = llvm.fneg %x : vector<2xbf16>
  llvm.return %0 : vector<2xbf16>
}

// CHECK-LABEL: @move_quad(%arg0: i128) -> i128
llvm.func @move_quad(%x: f128) -> f128 {
  llvm.return %x : f128
}

// -----

llvm.func @quad(%x: f128) -> f128 {
  // expected-error @+1 {{'llvm.fmul' computes with fp128, which SPIR-V lacks}}
  %0 = llvm.fmul %x, %x : f128
  llvm.return %0 : f128
}

// -----

llvm.func @unknown(%x: bf16) {
  // expected-error @+1 {{cannot emulate 'llvm.example' on 'bf16'}}
  llvm.call_intrinsic "llvm.example"(%x) : (bf16) -> ()
  llvm.return
}
