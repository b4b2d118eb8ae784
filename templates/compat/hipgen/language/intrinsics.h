// Device functions of CUDA that HIP lacks.
#ifndef HIPGEN_INTRINSICS_H
#define HIPGEN_INTRINSICS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#include "address_spaces.h"

HIPGEN_FALLBACK [[noreturn]] __device__ inline void __trap() { __builtin_trap(); }
HIPGEN_FALLBACK __device__ inline void __brkpt() { __builtin_debugtrap(); }
HIPGEN_FALLBACK __device__ inline void __prof_trigger(int) {}
HIPGEN_FALLBACK __device__ inline float __tanhf(float x) { return tanhf(x); }
HIPGEN_FALLBACK __device__ inline double fdivide(double x, double y) { return x / y; }

// HIP's keeps a NaN.
HIPGEN_CORRECTED __device__ inline float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }

// CUDA promises between no time and twice the time, and at most a millisecond. One step is up to 64 clocks.
HIPGEN_FALLBACK __device__ inline void __nanosleep(unsigned nanoseconds) {
  const unsigned steps = (nanoseconds < 1000000u ? nanoseconds : 1000000u) / 64;
  for (unsigned step = 0; step < steps; ++step) __builtin_amdgcn_s_sleep(1);
}

// Nothing launches a grid early on AMD's GPUs, so the grid before this one has always ended.
HIPGEN_FALLBACK __device__ inline void cudaGridDependencySynchronize() {}
HIPGEN_FALLBACK __device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

// All threads of the block wait at it, so its number does not matter.
HIPGEN_FALLBACK __device__ inline void __barrier_sync(unsigned) { __syncthreads(); }
HIPGEN_FALLBACK __device__ inline int syncthreads_count(bool holds) { return __syncthreads_count(holds); }
HIPGEN_FALLBACK __device__ inline bool syncthreads_and(bool holds) { return __syncthreads_and(holds); }
HIPGEN_FALLBACK __device__ inline bool syncthreads_or(bool holds) { return __syncthreads_or(holds); }

namespace hipgen {

template <class T>
struct same {
  using type = T;
};

template <unsigned Alignment>
struct word_of : same<unsigned long long> {};
template <>
struct word_of<1> : same<unsigned char> {};
template <>
struct word_of<2> : same<unsigned short> {};
template <>
struct word_of<4> : same<unsigned> {};

// A value as the words that one atomic access can move.
template <class T>
struct words {
  using word = typename word_of<alignof(T)>::type;
  static constexpr unsigned count = sizeof(T) / sizeof(word);
  word parts[count];
};

// Relaxed atomic accesses go past the caches that are not coherent within their scope.
template <int Scope, class T>
__device__ inline T coherent_load(const T* address) {
  words<T> copy;
  const auto* from = reinterpret_cast<const typename words<T>::word*>(address);
  for (unsigned i = 0; i < copy.count; ++i)
    copy.parts[i] = __hip_atomic_load(from + i, __ATOMIC_RELAXED, Scope);
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &copy, sizeof(T));
  return value;
}

template <int Scope, class T>
__device__ inline void coherent_store(T* address, const T& value) {
  words<T> copy;
  __builtin_memcpy(&copy, &value, sizeof(T));
  auto* to = reinterpret_cast<typename words<T>::word*>(address);
  for (unsigned i = 0; i < copy.count; ++i)
    __hip_atomic_store(to + i, copy.parts[i], __ATOMIC_RELAXED, Scope);
}

}  // namespace hipgen

// Cache hints. Those that bypass a cache are used to see other blocks' writes, so they still do.
// The trailing pack ranks each below any other template of its name.
#define HIPGEN_LOAD(name, value)                        \
  template <class T, class... None>                     \
  __device__ inline T name(const T* address, None...) { \
    return value;                                       \
  }
HIPGEN_LOAD(__ldg, *address)
HIPGEN_LOAD(__ldca, *address)
HIPGEN_LOAD(__ldcs, *address)
HIPGEN_LOAD(__ldlu, *address)
HIPGEN_LOAD(__ldcg, hipgen::coherent_load<__HIP_MEMORY_SCOPE_AGENT>(address))
HIPGEN_LOAD(__ldcv, hipgen::coherent_load<__HIP_MEMORY_SCOPE_SYSTEM>(address))
#undef HIPGEN_LOAD

#define HIPGEN_STORE(name, action)                                                         \
  template <class T, class... None>                                                        \
  __device__ inline void name(T* address, typename hipgen::same<T>::type value, None...) { \
    action;                                                                                \
  }
HIPGEN_STORE(__stwb, *address = value)
HIPGEN_STORE(__stcs, *address = value)
HIPGEN_STORE(__stcg, hipgen::coherent_store<__HIP_MEMORY_SCOPE_AGENT>(address, value))
HIPGEN_STORE(__stwt, hipgen::coherent_store<__HIP_MEMORY_SCOPE_SYSTEM>(address, value))
#undef HIPGEN_STORE

#endif
#endif
