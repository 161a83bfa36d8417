// RUN: spv-opt %s --spv-retype-handles --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

llvm.func @_Z15get_image_width20ocl_image2d_array_wo(!llvm.ptr<1>) -> i32

// CHECK-LABEL: @through_memory
// CHECK-SAME: %arg0: !llvm.target<"spirv.Image", !llvm.void, 1, 0, 1, 0, 0, 0, 1>
// CHECK-SAME: %arg1: !llvm.target<"spirv.Sampler">, %arg2: !llvm.ptr<1>
// CHECK: llvm.alloca {{.*}} x !llvm.target<"spirv.Image"
llvm.func spir_kernelcc @through_memory(%image: !llvm.ptr<1>, %sampler: !llvm.ptr<2>, %out: !llvm.ptr<1>)
    attributes {spv.metadata = {kernel_arg_type = ["", "sampler_t", "int*"]}} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.ptr<1> : (i32) -> !llvm.ptr
  llvm.store %image, %slot : !llvm.ptr<1>, !llvm.ptr
  %copy = llvm.load %slot : !llvm.ptr -> !llvm.ptr<1>
  %width = llvm.call @_Z15get_image_width20ocl_image2d_array_wo(%copy) : (!llvm.ptr<1>) -> i32
  llvm.store %width, %out : i32, !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @_Z12retain_event12ocl_clkevent(!llvm.ptr)
llvm.func @both(%event: !llvm.ptr) -> i32 {
  llvm.call @_Z12retain_event12ocl_clkevent(%event) : (!llvm.ptr) -> ()
  // expected-error @+1 {{both an address and a handle}}
  %word = llvm.load %event : !llvm.ptr -> i32
  llvm.return %word : i32
}
