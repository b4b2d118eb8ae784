// Atomic functions of CUDA that HIP lacks.
#ifndef HIPGEN_ATOMICS_H
#define HIPGEN_ATOMICS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

namespace hipgen {

// Replaces *address by change(*address), and gives the old value.
template <int Scope, class Word, class Change>
__device__ inline Word atomic_update(Word* address, Change change) {
  Word old = __hip_atomic_load(address, __ATOMIC_RELAXED, Scope);
  while (!__hip_atomic_compare_exchange_strong(address, &old, change(old), __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                               Scope)) {
  }
  return old;
}

// For the half and bfloat16 types. `Word` is the unsigned integer of their size.
template <class Word, class T, class Add>
__device__ inline T atomic_add_as(T* address, Add add) {
  static_assert(sizeof(Word) == sizeof(T), "the word holds exactly one value");
  T value;
  const Word old = atomic_update<__HIP_MEMORY_SCOPE_AGENT>(reinterpret_cast<Word*>(address), [&](Word bits) {
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    value = add(value);
    __builtin_memcpy(&bits, &value, sizeof(T));
    return bits;
  });
  __builtin_memcpy(static_cast<void*>(&value), &old, sizeof(T));
  return value;
}

}  // namespace hipgen

#define HIPGEN_FOR_LONG_LONG(name, builtin)                                                        \
  HIPGEN_FALLBACK __device__ inline long long name(long long* address, long long value) {          \
    return builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);                    \
  }                                                                                                \
  HIPGEN_FALLBACK __device__ inline long long name##_system(long long* address, long long value) { \
    return builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);                   \
  }
HIPGEN_FOR_LONG_LONG(atomicMin, __hip_atomic_fetch_min)
HIPGEN_FOR_LONG_LONG(atomicMax, __hip_atomic_fetch_max)
HIPGEN_FOR_LONG_LONG(atomicAnd, __hip_atomic_fetch_and)
HIPGEN_FOR_LONG_LONG(atomicOr, __hip_atomic_fetch_or)
HIPGEN_FOR_LONG_LONG(atomicXor, __hip_atomic_fetch_xor)
#undef HIPGEN_FOR_LONG_LONG

// As in CUDA, each member is atomic by itself.
#define HIPGEN_FOR_VECTORS(name)                                                                       \
  HIPGEN_FALLBACK __device__ inline float2 name(float2* address, float2 value) {                       \
    float* members = reinterpret_cast<float*>(address);                                                \
    return make_float2(name(members, value.x), name(members + 1, value.y));                            \
  }                                                                                                    \
  HIPGEN_FALLBACK __device__ inline float4 name(float4* address, float4 value) {                       \
    float* members = reinterpret_cast<float*>(address);                                                \
    return make_float4(name(members, value.x), name(members + 1, value.y), name(members + 2, value.z), \
                       name(members + 3, value.w));                                                    \
  }
HIPGEN_FOR_VECTORS(atomicAdd)
HIPGEN_FOR_VECTORS(atomicAdd_system)
#undef HIPGEN_FOR_VECTORS

// What is atomic for the device is atomic for a block.
#define HIPGEN_FOR_A_BLOCK(name)                                                                \
  template <class... Arguments>                                                                 \
  __device__ inline auto name##_block(Arguments... arguments) -> decltype(name(arguments...)) { \
    return name(arguments...);                                                                  \
  }
HIPGEN_FOR_A_BLOCK(atomicAdd)
HIPGEN_FOR_A_BLOCK(atomicSub)
HIPGEN_FOR_A_BLOCK(atomicExch)
HIPGEN_FOR_A_BLOCK(atomicMin)
HIPGEN_FOR_A_BLOCK(atomicMax)
HIPGEN_FOR_A_BLOCK(atomicInc)
HIPGEN_FOR_A_BLOCK(atomicDec)
HIPGEN_FOR_A_BLOCK(atomicCAS)
HIPGEN_FOR_A_BLOCK(atomicAnd)
HIPGEN_FOR_A_BLOCK(atomicOr)
HIPGEN_FOR_A_BLOCK(atomicXor)
#undef HIPGEN_FOR_A_BLOCK

HIPGEN_FALLBACK __device__ inline unsigned atomicInc_system(unsigned* address, unsigned limit) {
  return hipgen::atomic_update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

HIPGEN_FALLBACK __device__ inline unsigned atomicDec_system(unsigned* address, unsigned limit) {
  return hipgen::atomic_update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

HIPGEN_FALLBACK __device__ inline unsigned short atomicCAS(unsigned short* address, unsigned short expected,
                                                           unsigned short value) {
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                       __HIP_MEMORY_SCOPE_AGENT);
  return expected;
}

#endif
#endif
