// RUN: spv-opt %s --spv-prepare-vendor-kernels --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: llvm.target_triple = "nvptx64-nvidia-cuda"
// CHECK: llvm.mlir.global external @set_by_host({{.*}}externally_initialized
llvm.mlir.global internal constant @set_by_host(1 : i32) {addr_space = 4 : i32, externally_initialized} : i32
// CHECK: llvm.mlir.global internal constant @table
llvm.mlir.global external constant @table(1 : i32) : i32

// CHECK: llvm.func internal @helper
llvm.func @helper() {
  llvm.return
}

// CHECK: llvm.func spir_kernelcc @bounded() {{.*}}spvk.max_group_size = 128
llvm.func ptx_kernelcc @bounded() attributes {passthrough = [["nvvm.maxntid", "32,4"]]} {
  llvm.return
}

// CHECK: llvm.func spir_kernelcc @fixed() attributes {reqd_work_group_size = array<i32: 64, 1, 1>}
llvm.func @fixed() attributes {nvvm.kernel, nvvm.reqntid = array<i32: 64>} {
  llvm.return
}

// -----

// CHECK: llvm.target_triple = "amdgcn-amd-amdhsa"
// CHECK: llvm.func spir_kernelcc @range() {{.*}}spvk.max_group_size = 256
llvm.func amdgpu_kernelcc @range() attributes {passthrough = [["amdgpu-flat-work-group-size", "1,256"]]} {
  llvm.return
}

// -----

// A library keeps its exports.
// CHECK: llvm.func @exported
module attributes {llvm.target_triple = "nvptx64"} {
  llvm.func @exported() {
    llvm.return
  }
}

// -----

// expected-error @below {{"nvvm.reqntid" needs up to three sizes from 1 to 65535}}
llvm.func ptx_kernelcc @malformed() attributes {passthrough = [["nvvm.reqntid", "32,x"]]} {
  llvm.return
}

// -----

// expected-error @below {{SPIR-V has no clusters}}
llvm.func ptx_kernelcc @cluster() attributes {passthrough = [["nvvm.cluster_dim", "2,1,1"]]} {
  llvm.return
}

// -----

// expected-error @below {{32-bit NVPTX is not supported}}
module attributes {llvm.target_triple = "nvptx-nvidia-cuda"} {}
