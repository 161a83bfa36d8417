"""OpenCL C for the compile-time benchmark."""

import itertools
import re
import subprocess
from pathlib import Path

# Each is a small kernel of an everyday kind. NAME is replaced, and N by a
# number that makes one copy differ from another.
KERNELS = {
    "saxpy": """
kernel void NAME(global float *y, global const float *x, float a, int n) {
  int i = get_global_id(0);
  if (i < n)
    y[i] = a * x[i] + y[i] * N;
}""",
    "matmul": """
kernel void NAME(global float *c, global const float *a, global const float *b,
                 int n) {
  int row = get_global_id(1), column = get_global_id(0);
  float sum = N;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}""",
    "reduction": """
kernel void NAME(global int *out, global const int *in, local int *part) {
  uint lane = get_local_id(0);
  part[lane] = in[get_global_id(0)] ^ N;
  for (uint step = get_local_size(0) / 2; step; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step)
      part[lane] += part[lane + step];
  }
  if (lane == 0)
    out[get_group_id(0)] = part[0];
}""",
    "stencil": """
kernel void NAME(global float *out, global const float *in, int width,
                 int height) {
  int x = get_global_id(0), y = get_global_id(1), at = y * width + x;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
    return;
  out[at] = in[at - 1] + in[at + 1] + in[at - width] + in[at + width] -
            N * in[at];
}""",
    "histogram": """
kernel void NAME(global uint *bins, global const uchar *data, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_inc(&bins[(data[i] + N) & 255]);
}""",
    "softmax": """
kernel void NAME(global float *out, global const float *in, int n) {
  size_t row = get_global_id(0) * n;
  float most = -N, sum = 0;
  for (int i = 0; i < n; ++i)
    most = fmax(most, in[row + i]);
  for (int i = 0; i < n; ++i)
    sum += exp(in[row + i] - most);
  for (int i = 0; i < n; ++i)
    out[row + i] = exp(in[row + i] - most) / sum;
}""",
    "blend": """
kernel void NAME(global float4 *out, global const float4 *below,
                 global const float4 *above) {
  size_t i = get_global_id(0);
  float4 top = above[i], mixed = top + below[i] * (N - top.w);
  mixed.w = 1;
  out[i] = clamp(mixed, 0.0f, 1.0f);
}""",
    "search": """
kernel void NAME(global int *out, global const int *sorted,
                 global const int *keys, int n) {
  int key = keys[get_global_id(0)] + N, low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] == key) {
      low = middle;
      break;
    }
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  out[get_global_id(0)] = low;
}""",
}


def small_kernel(kind: str, number: int = 0) -> str:
    source = KERNELS[kind].replace("NAME", f"{kind}{number}")
    return re.sub(r"\bN\b", str(number + 2), source)


def many_kernels(count: int) -> str:
    return "".join(map(small_kernel, itertools.cycle(KERNELS), range(count)))


def write_bitcode(path: Path, source: str) -> None:
    """The vectorizer makes i4 values of these kernels, which both peers refuse."""
    flags = "-x cl -cl-std=CL1.2 -target spir64 -O2 -fno-slp-vectorize -emit-llvm -c"
    command: list[str | Path] = ["clang-19", *flags.split(), "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)
