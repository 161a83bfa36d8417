// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-refuse-queues | FileCheck %s

// The error points at the instruction, although the argument is a pipe too.
!pipe = !llvm.target<"spirv.Pipe", 0>
llvm.func spir_kernelcc @counts(%pipe: !pipe, %size: i32) {
  // expected-error @+1 {{Vulkan has no pipes}}
  %count = spvk.inst GetNumPipePackets(%pipe, %size, %size) : (!pipe, i32, i32) -> i32
  llvm.return
}

// -----

// expected-error @+1 {{Vulkan has no pipes}}
llvm.func spir_kernelcc @unused_pipe(%pipe: !llvm.target<"spirv.Pipe", 1>) {
  llvm.return
}

// -----

llvm.func spir_kernelcc @default_queue() {
  // expected-error @+1 {{Vulkan has no device enqueue}}
  %queue = spvk.inst GetDefaultQueue() : () -> !llvm.target<"spirv.Queue">
  llvm.return
}

// -----

// expected-error @+1 {{Vulkan has no device enqueue}}
llvm.func spir_kernelcc @unused_queue(%queue: !llvm.target<"spirv.Queue">) {
  llvm.return
}

// -----

// Other instructions pass, and so does a mere declaration.
// CHECK: llvm.func @declared(
// CHECK: spvk.inst MemoryBarrier(
llvm.func @declared(!llvm.target<"spirv.Queue">)
llvm.func spir_kernelcc @fence(%scope: i32, %semantics: i32) {
  spvk.inst MemoryBarrier(%scope, %semantics) : (i32, i32) -> ()
  llvm.return
}
