// RUN: spv-opt %s --spv-link-library=has-double=false --verify-diagnostics

llvm.func @widens(%x: f32) -> i64 {
  // expected-error @below {{double needs the capability Float64, which the target lacks; add +Float64}}
  %0 = llvm.fpext %x : f32 to f64
  %1 = llvm.bitcast %0 : f64 to i64
  llvm.return %1 : i64
}
