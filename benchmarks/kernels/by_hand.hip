// The kernels of cuda.cu, written for HIP: with AMD's own instructions where HIP has no function, and with
// the same results, so a reduction still spans 32 lanes.
#include <hip/hip_runtime.h>
// After the runtime, on which they rely.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define KERNEL extern "C" __global__ void

typedef signed char bytes __attribute__((ext_vector_type(4)));
typedef short halfwords __attribute__((ext_vector_type(2)));

KERNEL __launch_bounds__(256) saxpy(float* y, const float* x, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = fmaxf(a * x[i] + y[i], 0.0f);
}

static __device__ int dot(int a, int b, int c) {
#ifdef __GFX11__
  return __builtin_amdgcn_sudot4(true, a, true, b, c, false);
#else
  return __builtin_amdgcn_sdot4(a, b, c, false);
#endif
}

KERNEL dot_product_signed(int* out, const int2* a, const int2* b) {
  const int i = threadIdx.x;
  out[i] = dot(a[i].y, b[i].y, dot(a[i].x, b[i].x, out[i]));
}

KERNEL dot_product_unsigned(unsigned* out, const unsigned* a, const unsigned* b) {
  const int i = threadIdx.x;
  out[i] = __builtin_amdgcn_udot4(a[i], b[i], out[i], false);
}

KERNEL byte_differences(unsigned* out, const unsigned* a, const unsigned* b) {
  out[threadIdx.x] = __builtin_amdgcn_sad_u8(a[threadIdx.x], b[threadIdx.x], 0);
}

KERNEL byte_subtraction(bytes* out, const bytes* a, const bytes* b) {
  out[threadIdx.x] = __builtin_elementwise_sub_sat(a[threadIdx.x], b[threadIdx.x]);
}

KERNEL halfword_maximum(halfwords* out, const halfwords* a, const halfwords* b) {
  out[threadIdx.x] = __builtin_elementwise_max(a[threadIdx.x] + b[threadIdx.x], out[threadIdx.x]);
}

KERNEL alignment_score(int* out, const int4* in) {
  const int4 cell = in[threadIdx.x];
  out[threadIdx.x] = max(max(max(cell.x + cell.y, cell.z), cell.w), max(out[threadIdx.x], 0));
}

template <class T>
static __device__ T sum_of_32(T sum) {
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance, 32);
  return sum;
}

KERNEL integer_reduction(int* data) { data[threadIdx.x] = sum_of_32(data[threadIdx.x]); }

KERNEL shuffle_reduction(float* data) {
  float sum = data[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down(sum, distance, 32);
  data[threadIdx.x] = sum;
}

KERNEL shuffle_scan(int* data) {
  int sum = data[threadIdx.x];
  for (int distance = 1; distance < 32; distance *= 2) {
    const int earlier = __shfl_up(sum, distance, 32);
    if (threadIdx.x % 32 >= distance) sum += earlier;
  }
  data[threadIdx.x] = sum;
}

KERNEL tile_reduction(float* data) { data[threadIdx.x] = sum_of_32(data[threadIdx.x]); }

KERNEL compaction(int* out, const int* in) {
  const int value = in[threadIdx.x];
  const unsigned kept = __ballot(value > 0) >> (threadIdx.x % warpSize & 32);
  if (value > 0) out[__popc(kept & ((1u << threadIdx.x % 32) - 1))] = value;
}

// Not unsafeAtomicAdd, which loses the sum in managed and in the host's memory.
KERNEL float_histogram(float* bins, const int* keys, const float* weights) {
  atomicAdd(bins + keys[threadIdx.x], weights[threadIdx.x]);
}

KERNEL shared_histogram(float* out, const int* keys, const float* weights) {
  __shared__ float bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(bins + keys[threadIdx.x], weights[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

KERNEL half_histogram(_Float16_2* bins, const int* keys, const _Float16_2* weights) {
  _Float16_2* const bin = bins + keys[threadIdx.x];
#ifdef __gfx942__
  __builtin_amdgcn_flat_atomic_fadd_v2f16(bin, weights[threadIdx.x]);
#else
  const _Float16_2 weight = weights[threadIdx.x];
  unsigned old = __builtin_bit_cast(unsigned, *bin), assumed;
  do {
    assumed = old;
    const _Float16_2 sum = __builtin_bit_cast(_Float16_2, assumed) + weight;
    old = atomicCAS(reinterpret_cast<unsigned*>(bin), assumed, __builtin_bit_cast(unsigned, sum));
  } while (old != assumed);
#endif
}

KERNEL half_activation(_Float16_2* y, const _Float16_2* x, const _Float16_2* w) {
  const int i = threadIdx.x;
  y[i] = __builtin_elementwise_max(__builtin_elementwise_fma(x[i], w[i], y[i]), _Float16_2(0));
}

KERNEL half_quantization(int* out, __half* x, const int* in) {
  out[threadIdx.x] = __float2int_rn(__half2float(x[threadIdx.x]));
  x[threadIdx.x] = __int2half_rn(in[threadIdx.x]);
}

KERNEL bfloat16_scaling(__hip_bfloat162* x, float scale) {
  const float2 wide = __bfloat1622float2(x[threadIdx.x]);
  x[threadIdx.x] = __float22bfloat162_rn(make_float2(wide.x * scale, wide.y * scale));
}
