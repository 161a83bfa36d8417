// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check

constant sampler_t linear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void blend(read_only image2d_t in, write_only image2d_t out) {
  float4 between = read_imagef(in, linear, (float2)(1.0f, 0.5f));
  write_imagef(out, (int2)(0, 0), between);
  write_imagef(out, (int2)(1, 0), read_imagef(in, (int2)(2, 1)));
  write_imagef(out, (int2)(2, 0),
               (float4)(get_image_width(in), get_image_dim(in).y,
                        get_image_channel_order(in) == CLK_RGBA,
                        get_image_channel_data_type(in) == CLK_FLOAT));
}
// PY: texels = np.arange(24, dtype="f4").reshape(2, 3, 4)
// PY: _, out = launch("blend", Image(texels), Image(np.zeros((1, 3, 4), "f4")))
// PY: expect(out[0], [[2, 3, 4, 5], texels[1, 2], [3, 2, 1, 1]])
