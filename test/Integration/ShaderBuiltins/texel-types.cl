// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-for vulkan
// RUN: %check-kernel %t.spv %s
// The bare target has signed images but no SignExtend, and needs a format to write.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-for vulkan1.1
// RUN: %check-kernel %t.spv %s

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// One image is read as floats or as integers, whichever it holds.
kernel void either(read_only image1d_t in, read_only image3d_t unused, write_only image1d_t out) {
  int4 texel = get_image_channel_data_type(in) == CLK_FLOAT ? convert_int4(read_imagef(in, 1))
                                                            : read_imagei(in, 1);
  write_imagei(out, 0, texel);
}
// PY: unused, out = Image(np.zeros((1, 1, 1), "u1")), Image(np.zeros((1, 4), "i4"))
// PY: for dtype in "f4", "i1":
// PY:   expect(launch("either", Image(np.array([1, -2], dtype)), unused, out)[-1], [[-2, 0, 0, 1]])

kernel void halves(read_only image1d_t in, write_only image1d_t out) {
  write_imageh(out, 0, read_imageh(in, 0) * 2);
}
// PY: expect(launch("halves", Image(np.float16([[1.5, -3]])), Image(np.zeros((1, 4), "f4")))[1],
// PY:        [[3, -6, 0, 2]])
