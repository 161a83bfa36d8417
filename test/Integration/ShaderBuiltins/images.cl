// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-for vulkan
// RUN: %check-kernel %t.spv %s
// RUN: %clang-cl -cl-std=CL2.0 -O0 -g %s -o - | %compile-for vulkan -g
// RUN: %check-kernel %t.spv %s

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

constant sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

kernel void literals(read_only image2d_t in, global float4 *out) {
  out[0] = read_imagef(in, plain, (int2)(2, 1));
  out[1] = read_imagef(in, border, (int2)(-1, 1));
  out[2] = read_imagef(in, border, (float2)(2.0f, 0.99f));
  out[3] = read_imagef(in, linear, (float2)(1.0f, 0.5f));
  out[4] = read_imagef(in, tiled, (float2)(1.5f, -0.25f));
  out[5] = (float4)(get_image_width(in), get_image_dim(in).y,
                    get_image_channel_order(in) == CLK_RGBA,
                    get_image_channel_data_type(in) == CLK_FLOAT);
}
// PY: t = np.arange(24, dtype="f4").reshape(2, 3, 4)
// PY: expect(launch("literals", Image(t), np.zeros((6, 4), "f4"))[1],
// PY:        [t[1, 2], [0] * 4, t[0, 2], [2, 3, 4, 5], t[1, 1], [3, 2, 1, 1]], atol=1e-5)

kernel void sample(read_only image1d_t in, sampler_t sampler, global float *x) {
  x[get_global_id(0)] = read_imagef(in, sampler, x[get_global_id(0)]).x;
}
// PY: row = np.arange(49, dtype="f4")
// PY: for sampler, x, want in [
// PY:     ("nearest", row, row),  # Every edge between texels falls on its own side.
// PY:     ("linear,clamp", [1.25, 49], [0.75, 24]),
// PY:     ("normalized,mirrored-repeat", [0.5, 1.01], [24, 48])]:
// PY:   _, got = launch("sample", Image(row), f"sampler={sampler}", np.float32(x), group_size=len(x))
// PY:   expect(got, want, atol=1e-3)

kernel void reads(read_only image1d_buffer_t buffer, read_only image1d_array_t rows,
                  read_only image2d_array_t layers, read_only image3d_t volume,
                  read_only image2d_depth_t depth, global int *out) {
  out[0] = read_imagei(buffer, 5).x;
  out[1] = read_imageui(rows, border, (int2)(3, 1)).x;
  out[2] = read_imagef(layers, linear, (float4)(2, 1.5f, 0.9f, 0)).x * 2 + 0.5f;
  out[3] = read_imagei(volume, border, (float4)(3.5f, 2, 1, 0)).x;
  out[4] = read_imagef(depth, (int2)(1, 2));
  out[5] = read_imageui(rows, border, (int2)(4, 0)).w;
  out[6] = get_image_width(buffer) + 100 * get_image_array_size(rows);
  out[7] = get_image_depth(volume) + 100 * get_image_array_size(layers);
}
// PY: n = np.arange(24)
// PY: images = [np.int8(-n), np.uint16(n + 40000).reshape(6, 4), np.float32(n).reshape(2, 3, 4),
// PY:           np.int16(-n).reshape(2, 3, 4), np.float32(n).reshape(6, 4)]
// PY: expect(launch("reads", *map(Image, images), np.zeros(8, "i4"))[-1],
// PY:        [-5, 40007, 35, -23, 9, 1, 624, 202])

kernel void writes(write_only image1d_buffer_t buffer, write_only image2d_array_t layers,
                   write_only image3d_t volume, read_write image2d_t both) {
  write_imagei(buffer, 1, (int4)(-3, 0, 0, 0));
  write_imagef(layers, (int4)(1, 0, 1, 0), (float4)(0.2f, 1, 0, 0));
  write_imageui(volume, (int4)(0, 1, 1, 0), (uint4)(get_image_height(volume)));
  write_imagef(both, (int2)(1, 0), 2 * read_imagef(both, (int2)(0, 0)));
}
// PY: buffer, layers, volume, both = launch(
// PY:     "writes", Image(np.int16([1, 1])), Image(np.zeros((2, 1, 2, 2), "u1"), normalized=True),
// PY:     Image(np.zeros((2, 2, 1), "u4")), Image(np.float16([[1.5, 0]])))
// PY: expect(buffer, [1, -3])
// PY: expect(layers.ravel(), [0] * 6 + [51, 255])
// PY: expect(volume.ravel(), [0, 0, 0, 2])
// PY: expect(both, [[1.5, 3]])

// The optimizer turns these into choices between handles.
kernel void choose(read_only image1d_t a, read_only image1d_t b, sampler_t s, global float *out) {
  int id = get_global_id(0);
  if (id & 1)
    out[id] = id & 2 ? read_imagef(a, s, 2.0f).x : read_imagef(a, linear, 2.0f).x;
  else
    out[id] = id & 2 ? read_imagef(b, s, 2.0f).x : read_imagef(b, linear, 2.0f).x;
}
// PY: expect(launch("choose", Image(row), Image(-row), "sampler=nearest", np.zeros(4, "f4"),
// PY:               group_size=4)[-1], [-1.5, 1.5, -2, 2], atol=1e-3)
