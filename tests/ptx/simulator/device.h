// What the PTX headers use of AMD's compiler and device library, beyond what tests/warp/simulator has.
#pragma once

#include <hip/hip_runtime.h>
#include <math.h>
#include <stdint.h>

#define __constant__
#define __noinline__
#define __forceinline__ inline

// Lanes take turns, so every access is atomic.
enum {
  __HIP_MEMORY_SCOPE_SINGLETHREAD,
  __HIP_MEMORY_SCOPE_WORKGROUP,
  __HIP_MEMORY_SCOPE_AGENT,
  __HIP_MEMORY_SCOPE_SYSTEM
};
#define __hip_atomic_load(address, order, scope) __atomic_load_n(address, order)
#define __hip_atomic_store(address, value, order, scope) __atomic_store_n(address, value, order)
#define __hip_atomic_exchange(address, value, order, scope) __atomic_exchange_n(address, value, order)
#define __hip_atomic_fetch_add(address, value, order, scope) __atomic_fetch_add(address, value, order)
#define __hip_atomic_fetch_and(address, value, order, scope) __atomic_fetch_and(address, value, order)
#define __hip_atomic_fetch_or(address, value, order, scope) __atomic_fetch_or(address, value, order)
#define __hip_atomic_fetch_xor(address, value, order, scope) __atomic_fetch_xor(address, value, order)
#define __hip_atomic_compare_exchange_strong(address, expected, value, order, otherwise, scope) \
  __atomic_compare_exchange_n(address, expected, value, false, order, otherwise)

template <class T>
T __hip_atomic_fetch_min(T* address, T value, int order, int) {
  return __atomic_exchange_n(address, value < *address ? value : *address, order);
}

template <class T>
T __hip_atomic_fetch_max(T* address, T value, int order, int) {
  return __atomic_exchange_n(address, value > *address ? value : *address, order);
}

// AMD's instructions take subnormal numbers for zero.
inline float normal_or_zero(float x) { return fabsf(x) < __FLT_MIN__ ? copysignf(0, x) : x; }
inline float __builtin_amdgcn_rcpf(float x) { return normal_or_zero(1 / normal_or_zero(x)); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return float(rsqrt(x)); }
inline float __builtin_amdgcn_rsqf(float x) { return rsqrtf(normal_or_zero(x)); }
#define __sinf sinf
#define __cosf cosf

inline int __syncthreads_count(int holds) {
  static int count;
  count += holds != 0;
  __syncthreads();
  const int total = count;
  __syncthreads();
  count = 0;
  __syncthreads();
  return total;
}
inline int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
inline int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }

// Of language/intrinsics.h, only this is used.
#define HIPGEN_INTRINSICS_H
inline void __nanosleep(unsigned) {}

// The host has one address space. Shared memory is the thread-local data, and local memory is the lane's stack.
// An address there is the distance from a fixed place near it.
#define HIPGEN_ADDRESS_SPACES_H
static thread_local char among_shared;
inline char* among_local() {
  static char* of_threads[1024];
  char*& place = of_threads[threadIdx.x];
  return place = place ? place : static_cast<char*>(__builtin_frame_address(0));
}
inline size_t __cvta_generic_to_shared(const void* address) { return uint32_t((char*)address - &among_shared); }
inline size_t __cvta_generic_to_local(const void* address) { return uint32_t((char*)address - among_local()); }
inline void* __cvta_shared_to_generic(size_t offset) { return &among_shared + int32_t(offset); }
inline void* __cvta_local_to_generic(size_t offset) { return among_local() + int32_t(offset); }
inline void* __cvta_global_to_generic(size_t address) { return (void*)address; }
inline bool __isShared(const void* address) { return labs((char*)address - &among_shared) < 8192; }
inline bool __isLocal(const void* address) { return labs((char*)address - among_local()) < 8192; }
inline bool __isGlobal(const void* address) { return !__isShared(address) && !__isLocal(address); }

// A waiting lane must make way for the others, which only the device's side of this header does.
#define __HIP_DEVICE_COMPILE__ 1
#include <hipgen/std/barrier_word.h>
#undef __HIP_DEVICE_COMPILE__

// What math/fp8_conversions.h takes from HIP's headers for halves and bfloat16.
#define HIPGEN_BFLOAT16_H
#include <hipgen/math/directed_conversions.h>
template <class T>
struct Two {
  T x, y;
};
struct __half_raw {
  unsigned short x;
};
struct __hip_bfloat16_raw {
  unsigned short x;
};
using float2 = Two<float>;
using double2 = Two<double>;
using __half2_raw = Two<__half_raw>;
using __hip_bfloat162_raw = Two<__hip_bfloat16_raw>;
inline float __half2float(__half x) { return __builtin_bit_cast(_Float16, x); }
inline __half __float2half(float x) { return __builtin_bit_cast(__half, _Float16(x)); }
