// Each builtin comes back under the symbol and the types that clang gave it.
// Where SPIR-V cannot tell two overloads apart, this calls the one we choose.
// REQUIRES: clang

// DEFINE: %{std} =
// DEFINE: %{triple} = spir64
// DEFINE: %{list} = sed -E -f %S/Inputs/declarations.sed
// DEFINE: %{compare} = %clang -x cl -target %{triple} -cl-std=CL%{std} -O0 -S -emit-llvm %s -o %t.ll && \
// DEFINE:   spv-compile %t.ll -O0 --target-env=spv1.6 -o %t.spv && spv-translate --deserialize-spirv %t.spv | \
// DEFINE:   spv-opt --convert-spv-to-llvm=builtins=opencl%{std} | spv-translate --mlir-to-llvmir -o %t.back.ll && \
// DEFINE:   opt -passes=verify -disable-output %t.back.ll && \
// DEFINE:   %{list} %t.ll | sort > %t.clang && %{list} %t.back.ll | sort > %t.ours && \
// DEFINE:   grep -q _Z4acosf %t.ours && diff %t.clang %t.ours

// REDEFINE: %{std} = 1.2
// RUN: %{compare}
// REDEFINE: %{std} = 2.0
// RUN: %{compare}
// REDEFINE: %{triple} = spir
// RUN: %{compare}

// The third form has no such oracle, but must lead to the same builtins.
// RUN: spv-translate --deserialize-spirv %t.spv | spv-opt --convert-spv-to-llvm=builtins=spirv \
// RUN:   | spv-translate --mlir-to-llvmir -o %t.spirv.ll
// RUN: %{list} %t.spirv.ll | not grep -v -e __spirv_ -e __translate_sampler_initializer
// RUN: spv-compile %t.spirv.ll -O0 --target-env=spv1.6 | spv-translate --deserialize-spirv \
// RUN:   | spv-opt --convert-spv-to-llvm=builtins=opencl2.0 | spv-translate --mlir-to-llvmir \
// RUN:   | %{list} | sort | diff %t.clang -

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define KEEP(call) { volatile __typeof__(call) kept = call; }
#define F1(f) KEEP(f(x)) KEEP(f(x3)) KEEP(f(d)) KEEP(f(h4))
#define F2(f) KEEP(f(x, x)) KEEP(f(x3, x3)) KEEP(f(d, d)) KEEP(f(h4, h4))
#define F3(f) KEEP(f(x, x, x)) KEEP(f(x3, x3, x3)) KEEP(f(h4, h4, h4))
#define FAST(f) KEEP(half_##f(x)) KEEP(native_##f(x3))

void floats(float x, float3 x3, double d, half4 h4, int i, int3 i3,
            global float3 *global3, global int3 *ints) {
  F1(acos) F1(acosh) F1(acospi) F1(asin) F1(asinh) F1(asinpi) F1(atan) F1(atanh)
  F1(atanpi) F1(cbrt) F1(ceil) F1(cos) F1(cosh) F1(cospi) F1(erf) F1(erfc)
  F1(exp) F1(exp2) F1(exp10) F1(expm1) F1(fabs) F1(floor) F1(ilogb) F1(lgamma)
  F1(log) F1(log2) F1(log10) F1(log1p) F1(logb) F1(rint) F1(round) F1(rsqrt)
  F1(sin) F1(sinh) F1(sinpi) F1(sqrt) F1(tan) F1(tanh) F1(tanpi) F1(tgamma)
  F1(trunc) F1(degrees) F1(radians) F1(sign) F1(length) F1(normalize)
  F1(isnan) F1(isinf) F1(isfinite) F1(isnormal) F1(signbit)
  F2(atan2) F2(atan2pi) F2(copysign) F2(fdim) F2(fmax) F2(fmin) F2(fmod)
  F2(hypot) F2(maxmag) F2(minmag) F2(nextafter) F2(pow) F2(powr) F2(remainder)
  F2(max) F2(min) F2(step) F2(distance)
  F3(fma) F3(mad) F3(clamp) F3(mix) F3(smoothstep) F3(bitselect)
  FAST(cos) FAST(exp) FAST(exp2) FAST(exp10) FAST(log) FAST(log2) FAST(log10)
  FAST(recip) FAST(rsqrt) FAST(sin) FAST(sqrt) FAST(tan)
  KEEP(half_divide(x, x)) KEEP(half_powr(x, x)) KEEP(native_divide(x, x))
  KEEP(native_powr(x, x)) KEEP(fast_length(x3)) KEEP(fast_normalize(x3))
  KEEP(fast_distance(x3, x3)) KEEP(cross(x3, x3)) KEEP(dot(x3, x3))
  KEEP(ldexp(x3, i3)) KEEP(pown(x, i)) KEEP(rootn(x, i)) KEEP(nan((uint)i))
  KEEP(select(x3, x3, i3)) KEEP(shuffle(h4, (ushort2)i)) KEEP(shuffle2(h4, h4, (ushort4)i))
  KEEP(fract(x3, global3)) KEEP(modf(x, &x)) KEEP(sincos(d, &d))
  KEEP(frexp(x3, ints)) KEEP(lgamma_r(x, &i)) KEEP(remquo(x3, x3, &i3))
}

#define I1(f) KEEP(f(c)) KEEP(f(us)) KEEP(f(i8)) KEEP(f(ul2))
#define I2(f) KEEP(f(c, c)) KEEP(f(us, us)) KEEP(f(i8, i8)) KEEP(f(ul2, ul2))
#define I3(f) KEEP(f(c, c, c)) KEEP(f(i8, i8, i8)) KEEP(f(ul2, ul2, ul2))

void integers(char c, ushort us, int8 i8, ulong2 ul2, uint u, float2 x2) {
  I1(abs) I2(abs_diff) I2(add_sat) I2(sub_sat) I2(hadd) I2(rhadd) I2(max) I2(min)
  I2(mul_hi) I3(clamp) I3(mad_hi) I3(mad_sat)
  KEEP(clz(c)) KEEP(popcount(i8)) KEEP(rotate(i8, i8)) KEEP(mul24(i8, i8))
  KEEP(mad24(u, u, u)) KEEP(upsample(c, (uchar)c)) KEEP(upsample(us, us))
  KEEP(convert_char_sat(us)) KEEP(convert_ushort8_sat(i8)) KEEP(convert_short8_sat(i8))
  KEEP(convert_uchar_sat(u)) KEEP(convert_int2_sat_rtp(x2)) KEEP(convert_ulong2_rte(x2))
  KEEP(convert_float2_rtz(ul2)) KEEP(convert_half2_rtn(x2))
}

void memory(global int *g, local long *l, constant float *k, global half *h,
            global float4 *far, local float4 *near, size_t n) {
  KEEP(vload4(n, g)) KEEP(vload3(n, l)) KEEP(vload2(n, k))
  KEEP(vload_half(n, h)) KEEP(vload_half8(n, h)) KEEP(vloada_half3(n, h))
  vstore16((int16)n, n, g);
  vstore_half(*k, n, h);
  vstore_half_rtz(*k, n, h);
  vstore_half4(*far, n, h);
  vstorea_half2_rtp((double2)n, n, h);
  prefetch(far, n);
  event_t event = async_work_group_strided_copy(near, far, n, n, 0);
  event = async_work_group_strided_copy(far, near, n, n, event);
  wait_group_events(1, &event);
  printf("%d", *g);
  KEEP(get_global_id(0)) KEEP(get_local_id(1)) KEEP(get_group_id(2))
  KEEP(get_global_size(0)) KEEP(get_local_size(0)) KEEP(get_num_groups(0))
  KEEP(get_global_offset(0)) KEEP(get_work_dim())
}

void images(read_only image1d_buffer_t line, read_only image2d_array_t layers,
            read_only image3d_t volume, write_only image2d_t out, sampler_t s) {
  const sampler_t linear = CLK_FILTER_LINEAR;
  write_imagef(out, (int2)0, read_imagef(line, 0));
  write_imagei(out, (int2)0, read_imagei(layers, s, (int4)0));
  write_imageh(out, (int2)0, read_imageh(volume, linear, (float4)0));
  write_imageui(out, (int2)0, read_imageui(volume, (int4)0));
  KEEP(get_image_width(line)) KEEP(get_image_channel_order(out))
  KEEP(get_image_width(volume)) KEEP(get_image_height(volume)) KEEP(get_image_depth(volume))
  KEEP(get_image_width(layers)) KEEP(get_image_height(layers)) KEEP(get_image_array_size(layers))
  KEEP(get_image_channel_data_type(out))
}

#if __OPENCL_C_VERSION__ < 200

void atomics(global int *g, local uint *u, global long *l) {
  atomic_add(g, 1), atomic_sub(g, 1), atomic_inc(g), atomic_dec(g), atomic_xchg(g, 1);
  atomic_and(g, 1), atomic_or(g, 1), atomic_xor(g, 1), atomic_cmpxchg(g, 1, 2);
  atomic_min(g, 1), atomic_max(u, 1u), atom_add(l, 1l), atom_min((global ulong *)l, 1ul);
  barrier(CLK_LOCAL_MEM_FENCE);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
}

#else

#define HOW memory_order_relaxed, memory_scope_device

void atomics(atomic_int *i, atomic_ulong *u, atomic_float *f, atomic_flag *flag, int *old) {
  atomic_fetch_add_explicit(i, 1, HOW), atomic_fetch_sub_explicit(i, 1, HOW);
  atomic_fetch_and_explicit(i, 1, HOW), atomic_fetch_or_explicit(i, 1, HOW);
  atomic_fetch_xor_explicit(i, 1, HOW), atomic_fetch_min_explicit(i, 1, HOW);
  atomic_fetch_max_explicit(u, 1ul, HOW), atomic_exchange_explicit(f, 1.0f, HOW);
  atomic_store_explicit(f, atomic_load_explicit(f, HOW), HOW);
  atomic_compare_exchange_strong_explicit(i, old, 1, memory_order_relaxed, HOW);
  atomic_flag_test_and_set_explicit(flag, HOW), atomic_flag_clear_explicit(flag, HOW);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
  KEEP(to_global(old)) KEEP(to_local(old)) KEEP(to_private(old)) KEEP(get_fence(old))
}

void groups(int i, uint u, float x, uint4 mask, size_t n) {
  KEEP(work_group_all(i)) KEEP(sub_group_any(i)) KEEP(work_group_broadcast(x, n, n))
  KEEP(work_group_reduce_add(i)) KEEP(work_group_scan_exclusive_min(u))
  KEEP(sub_group_scan_inclusive_max(x)) KEEP(sub_group_broadcast(i, u))
  KEEP(sub_group_elect()) KEEP(sub_group_non_uniform_all(i))
  KEEP(sub_group_non_uniform_all_equal(x)) KEEP(sub_group_non_uniform_broadcast(x, u))
  KEEP(sub_group_broadcast_first(i)) KEEP(sub_group_ballot(i))
  KEEP(sub_group_inverse_ballot(mask)) KEEP(sub_group_ballot_bit_extract(mask, u))
  KEEP(sub_group_ballot_bit_count(mask)) KEEP(sub_group_ballot_inclusive_scan(mask))
  KEEP(sub_group_ballot_exclusive_scan(mask)) KEEP(sub_group_ballot_find_lsb(mask))
  KEEP(sub_group_ballot_find_msb(mask)) KEEP(sub_group_shuffle(x, u))
  KEEP(sub_group_shuffle_xor(i, u)) KEEP(sub_group_shuffle_up(i, u))
  KEEP(sub_group_shuffle_down(i, u)) KEEP(sub_group_rotate(i, i))
  KEEP(sub_group_clustered_rotate(i, i, 2u)) KEEP(sub_group_non_uniform_reduce_mul(x))
  KEEP(sub_group_non_uniform_scan_exclusive_xor(i))
  KEEP(sub_group_non_uniform_reduce_logical_and(i)) KEEP(sub_group_clustered_reduce_max(u, 2u))
  KEEP(get_sub_group_size()) KEEP(get_max_sub_group_size()) KEEP(get_num_sub_groups())
  KEEP(get_enqueued_num_sub_groups()) KEEP(get_sub_group_id()) KEEP(get_sub_group_local_id())
  KEEP(get_sub_group_eq_mask()) KEEP(get_global_linear_id()) KEEP(get_local_linear_id())
  KEEP(get_enqueued_local_size(0)) KEEP(ctz(i))
  KEEP(dot((char4)i, (uchar4)i)) KEEP(dot_acc_sat((uchar4)i, (uchar4)i, u))
  KEEP(dot_4x8packed_ss_int(u, u)) KEEP(dot_acc_sat_4x8packed_su_int(u, u, i))
}

void extended_images(read_write image2d_depth_t depth, read_only image2d_array_msaa_t samples,
                     read_only image2d_t levels, sampler_t s, float2 at) {
  write_imagef(depth, (int2)0, read_imagef(depth, (int2)1));
  KEEP(read_imagef(samples, (int4)0, 1)) KEEP(get_image_num_samples(samples))
  KEEP(read_imagef(levels, s, at, at.x)) KEEP(read_imagef(levels, s, at, at, at))
  KEEP(get_image_num_mip_levels(levels))
}

kernel void queues(read_only pipe int in, write_only pipe int out, global int *p) {
  reserve_id_t id = work_group_reserve_read_pipe(in, 1);
  *p = read_pipe(in, id, 0, p) + write_pipe(out, p) + is_valid_reserve_id(id) +
       get_pipe_num_packets(in) + get_pipe_max_packets(out);
  commit_read_pipe(in, id);
  sub_group_commit_write_pipe(out, reserve_write_pipe(out, 1));

  queue_t queue = get_default_queue();
  clk_event_t event = create_user_event();
  size_t sizes[2] = {1, 1};
  ndrange_t line = ndrange_1D(0, 1, 1), square = ndrange_2D(sizes, sizes, sizes);
  enqueue_kernel(queue, 0, line, 1, &event, &event, ^{ *p = 1; });
  enqueue_kernel(queue, 0, square, 1, &event, &event, ^(local void *l) { *p = 2; }, 4u);
  *p = get_kernel_work_group_size(^{ *p = 3; }) + is_valid_event(event) +
       get_kernel_sub_group_count_for_ndrange(line, ^{ *p = 4; });
  enqueue_marker(queue, 1, &event, &event);
  set_user_event_status(event, 0);
  capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, p);
  retain_event(event);
  release_event(event);
}

#endif
