// Every lane leaves the loop through the sum, but its token keeps the sum in
// the loop, where the lanes run apart.
// REQUIRES: clang
// RUN: %clang-hlsl -O2 %s -o - | spv-compile -o %t.spv
// RUN: spv-translate --deserialize-spirv %t.spv | FileCheck %s
// CHECK: MaximallyReconvergesKHR

RWStructuredBuffer<int> result;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  for (uint round = 0;; ++round) {
    if (round >= i) {
      result[i] = __builtin_hlsl_wave_active_sum(result[i]);
      break;
    }
    result[i] = result[i] * 3 + 1;
  }
}
