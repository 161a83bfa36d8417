// Everyday CUDA kernels that nobody tuned. vendor_launches.py gives their arguments.

#define KERNEL extern "C" __global__ void

constexpr unsigned kAllLanes = ~0u;

__device__ float warp_sum(float x) {
  for (int distance = 16; distance; distance /= 2)
    x += __shfl_xor_sync(kAllLanes, x, distance);
  return x;
}

__device__ float warp_max(float x) {
  for (int distance = 16; distance; distance /= 2)
    x = fmaxf(x, __shfl_xor_sync(kAllLanes, x, distance));
  return x;
}

KERNEL axpy(float a, const float4 *x, const float4 *y, float4 *out, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    float4 p = x[i], q = y[i];
    out[i] = make_float4(a * p.x + q.x, a * p.y + q.y, a * p.z + q.z, a * p.w + q.w);
  }
}

KERNEL gelu(const float *x, float *out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    float v = x[i];
    out[i] = 0.5f * v * (1 + tanhf(0.7978846f * (v + 0.044715f * v * v * v)));
  }
}

KERNEL block_sum(const float *x, float *total, int count) {
  __shared__ float partial[32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += x[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
      atomicAdd(total, sum);
  }
}

// A warp takes each row.
KERNEL warp_softmax(const float *x, float *out, int rows, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows)
    return;
  x += row * columns;
  out += row * columns;
  float most = -1e30f, sum = 0;
  for (int i = lane; i < columns; i += 32)
    most = fmaxf(most, x[i]);
  most = warp_max(most);
  for (int i = lane; i < columns; i += 32)
    sum += expf(x[i] - most);
  float scale = 1 / warp_sum(sum);
  for (int i = lane; i < columns; i += 32)
    out[i] = expf(x[i] - most) * scale;
}

KERNEL sparse_product(const int *starts, const int *columns, const float *values, const float *x,
                      float *y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int i = starts[row] + lane; i < starts[row + 1]; i += 32)
    sum += values[i] * x[columns[i]];
  sum = warp_sum(sum);
  if (lane == 0)
    y[row] = sum;
}

KERNEL block_scan(const unsigned *x, unsigned *out) {
  __shared__ unsigned totals[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned sum = x[i];
  for (int distance = 1; distance < 32; distance *= 2) {
    unsigned before = __shfl_up_sync(kAllLanes, sum, distance);
    if (lane >= distance)
      sum += before;
  }
  if (lane == 31)
    totals[warp] = sum;
  __syncthreads();
  for (int each = 0; each < warp; ++each)
    sum += totals[each];
  out[i] = sum;
}

// Each warp moves its positive numbers to the front of its part.
KERNEL compact(const float *x, float *out, int *counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  float v = x[i];
  unsigned kept = __ballot_sync(kAllLanes, v > 0);
  if (v > 0)
    out[i - lane + __popc(kept & ((1u << lane) - 1))] = v;
  if (lane == 0)
    counts[i / 32] = __popc(kept);
}

KERNEL histogram(const unsigned *x, unsigned *bins, int count) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&own[x[i] >> 24], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL transpose(const float *x, float *out, int side) {
  __shared__ float tile[32][33];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8)
    tile[y][threadIdx.x] = x[(top + y) * side + left + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(left + y) * side + top + threadIdx.x] = tile[threadIdx.x][y];
}

KERNEL heat_step(const float *x, float *out, int side) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < 1 || row < 1 || column >= side - 1 || row >= side - 1)
    return;
  int i = row * side + column;
  out[i] = x[i] + 0.2f * (x[i - 1] + x[i + 1] + x[i - side] + x[i + side] - 4 * x[i]);
}

KERNEL tiled_product(const float *a, const float *b, float *c, int side) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int start = 0; start < side; start += 16) {
    left[y][x] = a[row * side + start + x];
    right[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

KERNEL gravity(const float4 *bodies, float4 *forces, int count) {
  __shared__ float4 tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = bodies[i], force = make_float4(0, 0, 0, 0);
  for (int start = 0; start < count; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; ++j) {
      float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = tile[j].w * inverse * inverse * inverse;
      force.x += dx * pull;
      force.y += dy * pull;
      force.z += dz * pull;
    }
    __syncthreads();
  }
  forces[i] = force;
}
