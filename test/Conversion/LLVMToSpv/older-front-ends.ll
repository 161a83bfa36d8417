; What front ends other than today's clang give.
; REQUIRES: spirv-tools
; RUN: spv-compile %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

; CHECK: OpEntryPoint Kernel {{.*}} "listed"
; CHECK: OpVariable {{.*}} UniformConstant
; CHECK: OpVariable {{.*}} CrossWorkgroup
@format = private constant [3 x i8] c"%f\00"
@shared = private constant i32 1

; A kernel by metadata, with a pointer for an image and an integer for a sampler.
; CHECK: OpPtrCastToGeneric
; CHECK: OpSampledImage
; CHECK: OpVariable {{.*}} Function
; CHECK: OpPtrCastToGeneric
define void @listed(ptr addrspace(1) %image, i32 %sampler) {
  %depth = call float @_Z11read_imagef17ocl_image2d_depth11ocl_samplerDv2_i(
      ptr addrspace(1) %image, i32 %sampler, <2 x i32> zeroinitializer)
  call i32 (ptr, ...) @printf(ptr @format, float %depth)
  call void @sink(ptr addrspace(4) addrspacecast (ptr @shared to ptr addrspace(4)))
  ret void
}

define <2 x i32> @generic_alloca(<2 x i32> %x) {
  %slot = alloca i32, addrspace(4)
  call void @sink(ptr addrspace(4) %slot)
  %likely = call <2 x i32> @llvm.expect(<2 x i32> %x, <2 x i32> zeroinitializer)
  ret <2 x i32> %likely
}

declare float @_Z11read_imagef17ocl_image2d_depth11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)
declare i32 @printf(ptr, ...)
declare void @sink(ptr addrspace(4))

!opencl.kernels = !{!0}
!0 = !{ptr @listed, !{!"kernel_arg_type", !"image2d_depth_t", !"sampler_t"}}
