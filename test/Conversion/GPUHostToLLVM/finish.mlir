// RUN: spv-opt --spv-host-finish --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK: module {
// CHECK: llvm.func @fflush(i64)
// CHECK: llvm.func internal @spv.report
module attributes {gpu.container_module, spv.target_env = "vulkan"} {
  llvm.func @fflush(i64)
  llvm.func @spv.report(!llvm.ptr, !llvm.ptr)
}

// -----

llvm.func @spv.report(!llvm.ptr, !llvm.ptr)
// expected-error @+1 {{the lowered program needs the name "dprintf"}}
llvm.func @dprintf() { llvm.return }

// -----

llvm.func @left(%x: f32) {
  // expected-error @+1 {{'math.exp' has no lowering on the host}}
  %y = math.exp %x : f32
  llvm.return
}
