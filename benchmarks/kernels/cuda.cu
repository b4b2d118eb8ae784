// Small kernels as CUDA programs have them. by_hand.hip has each as a careful port to HIP would have it.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
#define FULL 0xffffffffu

namespace cg = cooperative_groups;

KERNEL __launch_bounds__(256) saxpy(float* y, const float* x, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = fmaxf(a * __ldg(x + i) + y[i], 0.0f);
}

KERNEL dot_product_signed(int* out, const int2* a, const int2* b) {
  const int i = threadIdx.x;
  out[i] = __dp4a(a[i].y, b[i].y, __dp4a(a[i].x, b[i].x, out[i]));
}

KERNEL dot_product_unsigned(unsigned* out, const uchar4* a, const uchar4* b) {
  const int i = threadIdx.x;
  out[i] = __dp4a(a[i], b[i], out[i]);
}

KERNEL byte_differences(unsigned* out, const unsigned* a, const unsigned* b) {
  out[threadIdx.x] = __vsadu4(a[threadIdx.x], b[threadIdx.x]);
}

KERNEL byte_subtraction(unsigned* out, const unsigned* a, const unsigned* b) {
  out[threadIdx.x] = __vsubss4(a[threadIdx.x], b[threadIdx.x]);
}

KERNEL halfword_maximum(unsigned* out, const unsigned* a, const unsigned* b) {
  out[threadIdx.x] = __vmaxs2(__vadd2(a[threadIdx.x], b[threadIdx.x]), out[threadIdx.x]);
}

KERNEL alignment_score(int* out, const int4* in) {
  const int4 cell = in[threadIdx.x];
  out[threadIdx.x] = __vimax3_s32_relu(__viaddmax_s32(cell.x, cell.y, cell.z), cell.w, out[threadIdx.x]);
}

KERNEL integer_reduction(int* data) { data[threadIdx.x] = __reduce_add_sync(FULL, data[threadIdx.x]); }

KERNEL shuffle_reduction(float* data) {
  float sum = data[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(FULL, sum, distance);
  data[threadIdx.x] = sum;
}

KERNEL shuffle_scan(int* data) {
  int sum = data[threadIdx.x];
  for (int distance = 1; distance < 32; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL, sum, distance);
    if (threadIdx.x % 32 >= distance) sum += earlier;
  }
  data[threadIdx.x] = sum;
}

KERNEL tile_reduction(float* data) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  data[threadIdx.x] = cg::reduce(tile, data[threadIdx.x], cg::plus<float>());
}

KERNEL compaction(int* out, const int* in) {
  const int value = in[threadIdx.x];
  const unsigned kept = __ballot_sync(FULL, value > 0);
  if (value > 0) out[__popc(kept & ((1u << threadIdx.x % 32) - 1))] = value;
}

KERNEL float_histogram(float* bins, const int* keys, const float* weights) {
  atomicAdd(bins + keys[threadIdx.x], weights[threadIdx.x]);
}

KERNEL shared_histogram(float* out, const int* keys, const float* weights) {
  __shared__ float bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd_block(bins + keys[threadIdx.x], weights[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

KERNEL half_histogram(__half2* bins, const int* keys, const __half2* weights) {
  atomicAdd(bins + keys[threadIdx.x], weights[threadIdx.x]);
}

KERNEL half_activation(__half2* y, const __half2* x, const __half2* w) {
  const int i = threadIdx.x;
  y[i] = __hmax2(__hfma2(x[i], w[i], y[i]), __float2half2_rn(0));
}

KERNEL half_quantization(int* out, __half* x, const int* in) {
  out[threadIdx.x] = __half2int_rn(x[threadIdx.x]);
  x[threadIdx.x] = __int2half_rn(in[threadIdx.x]);
}

KERNEL bfloat16_scaling(__nv_bfloat162* x, float scale) {
  const float2 wide = __bfloat1622float2(x[threadIdx.x]);
  x[threadIdx.x] = __floats2bfloat162_rn(wide.x * scale, wide.y * scale);
}
