// Before SPIR-V 1.4, only an image's format says whether its texels have a sign.
// RUN: %clang-cl -O2 %s -o - | spv-compile | %back-as-opencl1.2
// RUN: FileCheck %s < %t.ll
// RUN: spv-compile %t.ll --target-env=spv1.4 --validate -o %t.spv && %check-kernel %t.spv %s
// RUN: %if vulkan %{ spv-compile %t.ll --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}
// RUN: %clang-cl -O2 %s -o - | spv-compile | %back-as-spirv
// RUN: spv-compile %t.ll --target-env=spv1.4 --validate -o %t.spv && %check-kernel %t.spv %s
// RUN: %if vulkan %{ spv-compile %t.ll --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

// CHECK: call {{.*}}get_image_channel_data_type
// CHECK: call {{.*}}read_imageui
// CHECK: call {{.*}}read_imagei
// CHECK: call {{.*}}write_imageui
// CHECK: call {{.*}}write_imagei

kernel void unsigned_texels(read_only image1d_t in, write_only image1d_t out) {
  write_imageui(out, 0, read_imageui(in, 0) + 50);
}
// PY: expect(launch("unsigned_texels", Image(np.uint8([[1, 100, 200, 250]])),
// PY:               Image(np.zeros((1, 4), "u2")))[1], [[51, 150, 250, 300]])

kernel void signed_texels(read_only image1d_t in, write_only image1d_t out) {
  write_imagei(out, 0, read_imagei(in, 0) - 50);
}
// PY: expect(launch("signed_texels", Image(np.int8([[1, 100, -1, -100]])),
// PY:               Image(np.zeros((1, 4), "i2")))[1], [[-49, 50, -51, -150]])
