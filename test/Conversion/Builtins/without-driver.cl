// The families that the CPU driver lacks are validated instead.
// REQUIRES: clang, spirv-tools

// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | spv-compile -o %t.spv
// RUN: spirv-val %t.spv
// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o - | spv-compile -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// CHECK: OpReadPipe %uint {{.*}} %uint_4 %uint_4
// CHECK: OpGroupReserveWritePipePackets {{%[^ ]+}} %uint_2
// CHECK: OpIsValidReserveId
// CHECK: OpReservedWritePipe
// CHECK: OpGroupCommitWritePipe
// CHECK: OpGetNumPipePackets
int pipes(read_only pipe int in, write_only pipe int out) {
  int x;
  read_pipe(in, &x);
  reserve_id_t id = work_group_reserve_write_pipe(out, 2);
  if (is_valid_reserve_id(id))
    write_pipe(out, id, 1, &x);
  work_group_commit_write_pipe(out, id);
  return get_pipe_num_packets(in);
}

// CHECK: OpGetDefaultQueue
// CHECK: OpBuildNDRange
// CHECK: OpCreateUserEvent
// CHECK: OpEnqueueKernel
// CHECK: OpEnqueueMarker
// CHECK: OpReleaseEvent
// CHECK: OpGetKernelWorkGroupSize
int enqueue(global int *data, size_t n) {
  size_t sizes[] = {n, n, 1, 1};
  queue_t queue = get_default_queue();
  ndrange_t range = ndrange_2D(sizes, sizes + 2);
  clk_event_t start = create_user_event(), done;
  enqueue_kernel(
      queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 1, &start, &done,
      ^(local void *scratch) { *data = *(local int *)scratch; }, 64);
  enqueue_marker(queue, 1, &done, 0);
  release_event(done);
  return get_kernel_work_group_size(^{ *data = 1; });
}

// CHECK: OpGroupNonUniformBallot %v4uint %uint_3
// CHECK: OpGroupNonUniformBallotBitCount %uint %uint_3 ExclusiveScan
// CHECK: OpGroupNonUniformUMin %uint %uint_3 ClusteredReduce {{.*}} %uint_4
// CHECK: OpGroupNonUniformLogicalXor %bool %uint_3 InclusiveScan
// CHECK: OpGroupNonUniformShuffleUp
// CHECK: OpGroupNonUniformElect
uint non_uniform(uint x) {
  x = sub_group_ballot_exclusive_scan(sub_group_ballot(x));
  x = sub_group_clustered_reduce_min(x, 4);
  x = sub_group_non_uniform_scan_inclusive_logical_xor(x);
  x = sub_group_shuffle_up(x, 1);
  return x + sub_group_elect();
}

// CHECK: OpGenericCastToPtrExplicit {{.*}} Workgroup
// CHECK: OpGenericPtrMemSemantics
// CHECK: OpAtomicFlagTestAndSet %bool
int generic_pointers(int *p, atomic_flag *flag) {
  int sum = *to_local(p);
  sum += get_fence(p);
  return sum + atomic_flag_test_and_set(flag);
}

// CHECK: OpImageSampleExplicitLod %v4float
// CHECK: OpImageQuerySizeLod %v3uint
float depth(read_only image2d_array_depth_t image, sampler_t sampler) {
  float texel = read_imagef(image, sampler, (float4)0);
  return texel + get_image_array_size(image);
}

#define BUILTIN __attribute__((overloadable))
int BUILTIN dot(char4, uchar4);
uint BUILTIN dot_acc_sat_4x8packed_uu_uint(uint, uint, uint);
uint BUILTIN bitfield_insert(uint, uint, uint, uint);
int BUILTIN bitfield_extract_signed(uint, uint, uint);
ulong BUILTIN clock_read_device(void);

// CHECK: OpSUDot %uint
// CHECK: OpUDotAccSat %uint {{.*}} PackedVectorFormat4x8Bit
// CHECK: OpBitFieldInsert
// CHECK: OpBitFieldSExtract
// CHECK: OpReadClockKHR %ulong %uint_1
ulong extensions(char4 a, uchar4 b, uint x) {
  x = dot_acc_sat_4x8packed_uu_uint(x, x, dot(a, b));
  x = bitfield_extract_signed(bitfield_insert(x, 5u, 4u, 3u), 2u, 8u);
  return x + clock_read_device();
}
