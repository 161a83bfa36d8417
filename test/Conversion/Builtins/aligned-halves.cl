// REQUIRES: clang, spirv-tools
// RUN: %clang-cl -O0 %s -o - | spv-compile --validate | spirv-dis - | FileCheck %s

// The array gets the alignment that the store takes for granted.
// CHECK: OpDecorate [[ARRAY:%[0-9]+]] Alignment 16
// CHECK: [[ARRAY]] = OpVariable %_ptr_Function__arr_ushort
short first(void) {
  short halves[16];
  vstorea_half8((float8)1, 1, (private half *)halves);
  return halves[8];
}
