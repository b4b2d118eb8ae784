// Valid CUDA that uses each part of the layer for device code. It is compiled, not run.
#include "device_launch_parameters.h"
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include <algorithm>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <type_traits>

#if !defined(__CUDACC__) || !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 || CUDART_VERSION < 12000
#error "not the branch of a current CUDA"
#endif
#if !defined(__DRIVER_TYPES_H__) || !defined(__CUDA_RUNTIME_H__) || !defined(__CUDA_FP16_H__) || !defined(CUDART_VERSION)
#error "a guard of an included header is missing"
#endif
#if defined(CUSPARSEAPI) || defined(CUBLAS_API_H_) || defined(_CUFFT_H_)
#error "a guard of a header that is not included is there"
#endif

#if CUDART_VERSION < 9000
#define __shfl_sync(mask, value, lane) __shfl(value, lane)
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* address, double value) { return no_such_function(); }
#endif

// CUDA lacks these two, and HIP has them.
__device__ static float atomicMax(float* address, float value) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(address), __float_as_int(value)));
}
__device__ inline cuComplex operator*(cuComplex a, cuComplex b) { return cuCmulf(a, b); }

__device__ unsigned low_bits(unsigned value, unsigned count) {
#if __CUDA_ARCH__ >= 500
  unsigned result;
  asm("mov.u32 %0, %%smid; bfe.u32 %0, %1, 0, %2;" : "=r"(result) : "r"(value), "r"(count));
  return result;
#else
  return value & ((1u << count) - 1);
#endif
}

__global__ void registers(unsigned* out) {
  unsigned lane, below, block;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("mov.u32 %0, %%ctaid.x;" : "=r"(block));
  asm("vabsdiff4.u32.u32.u32.add"
      " %0, %1, %2, %3;"
      : "=r"(block)
      : "r"(lane), "r"(below), "r"(block));
  asm volatile("membar.gl;" ::: "memory");
  auto thread = threadIdx.x;
  static_assert(std::is_same<decltype(thread), unsigned>::value, "a coordinate is a plain number");
  const cuda::std::array<unsigned, 2> limits{{1, ::cuda::std::numeric_limits<unsigned>::max()}};
  block = min(block, limits[1]);
  const dim3 shape = blockDim;
  out[min(threadIdx.x, 3)] = low_bits(lane + below + block + shape.x + gridDim.x * blockDim.x, thread);
  if (thread > 1024) asm("trap;");
}

struct Tile {
  int warpSize;
  __device__ int lanes() const { return warpSize; }
};

template <int Threads, int Blocks>
struct Shape {
  static constexpr int threads = Threads;
};

template <int Threads>
__global__ void __launch_bounds__(Threads, 4) hints(float4* data, const __grid_constant__ Tile tile, long long* wide) {
  __stcg(data, __ldcg(data + 1));
  __stwt(&data->x, __ldcv(&data->y) + __ldca(&data->z) + __ldlu(&data->w) + CUDART_PI_F + CUDART_INF_F);
  __nanosleep(100);
  atomicMax(&data->x, tile.lanes() + __shfl_sync(~0u, warpSize, 0));
  atomicMax(wide, 5ll);
  atomicAdd_block(&data->y, 1);
  atomicInc_system(reinterpret_cast<unsigned*>(wide), 7);
  *wide = __dp4a(int(*wide), 3, 0) + __vsubss4(unsigned(*wide), 1) + __isShared(data) + umin(1, 2);
}

__global__ void narrow(half* h, half2* h2, nv_bfloat16* b, nv_bfloat162* b2, cuComplex* z) {
  atomicAdd(h, __hmax(h[1], __double2half(0.1)));
  atomicAdd(h2, __hmin2(h2[1], __ldg(h2 + 2)));
  atomicAdd(b, __hfma(b[1], __float2bfloat16_rn(2.f), hexp(b[2])) * b[3]);
  atomicAdd(b2, __hmul2(__floats2bfloat162_rn(1.f, float(b[4])), __ldg(b2 + 1)));
  h[2] = __hmul_rn(h[0], h[1]);
  b[5] = b[6] < b[7] ? __hmax(b[6], b[7]) : -b[6];
  z[0] = z[1] * make_cuComplex(1, 2);
}

__global__ void paint(cudaSurfaceObject_t surface) {
  surf2Dwrite(surf2Dread<float>(surface, 0, 0), surface, 4, 0, cudaBoundaryModeTrap);
}

__constant__ float table[4];
__device__ int launches;

using namespace std;

int launch(float4* data, long long* wide, size_t count, int limit) {
  static_assert(is_same<decltype(min(count, long(limit))), size_t>::value, "mixed operands are converted");
  static_assert(is_same<decltype(::max(1.f, 2.0)), double>::value, "a float is not cut off");
  const unsigned narrowed[] = {count};
  hints<64> << <max(1, limit), 64 >> > (data, Tile{32}, wide);
  cudaMemcpyToSymbolAsync(table, data, sizeof table);
  cudaMemcpyToSymbol(launches, &limit, sizeof limit);
  struct cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, hints<64>);
  cudaFuncSetAttribute(hints<64>, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxShared);
  cudaLaunchKernel(registers, 1, 1, nullptr);
  cudaLaunchCooperativeKernel(registers, 1, 1, nullptr);
  return narrowed[0] + strlen("x") + rsqrtf(4.f);
}

// Names that HIP's headers take, and spellings that only nvcc accepts.
const unsigned MASK1 = 0x55555555;
__device__ unsigned __lanemask_lt() { return MASK1; }

template <class T>
__global__ void __launch_bounds__(0) loosely(T* out, struct float2 pair) {
  const uint3 thread = threadIdx;
#pragma unroll
  *out = thread.x + pair.x + __lanemask_lt() + atomicOr((long long*)out, 1ll);
}
void launch_loosely(int* out) { loosely<<<{2, 3}, make_uint3(32, 1, 1)>>>(out, {1, 2}); }

#define ROUNDED(mode) __fadd_##mode
#define QUALIFIERS __device__ __forceinline__
template <class T>
QUALIFIERS T max(T a, T b) { return ROUNDED(rd)(a, b); }

struct Counter {
  __host__ __device__ Counter();
  __device__ int operator()(int step) const;
};
Counter::Counter() {}
int Counter::operator()(int by) const { return by + threadIdx.x; }

__global__ void brighten(unsigned char* pixel) { *pixel = (::min(*pixel, 200) + ::min(200u, *pixel)) % 7; }
