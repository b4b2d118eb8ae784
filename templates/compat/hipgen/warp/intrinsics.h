// CUDA's warp intrinsics, with warps of 32 lanes whatever the width of the wave.
//
// Translation renames __shfl_sync to hipgen_shfl_sync and so on, which leaves HIP's functions of
// the same names to hand-written HIP. They are global so that a project's own overloads join them.
#ifndef HIPGEN_WARP_H
#define HIPGEN_WARP_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include "nvidia_platform.h"
#elif defined(HIPGEN_AMD_COMPILER)
#include "algorithms.h"

constexpr int hipgen_warp_size = HIPGEN_WARP_THREADS;

HIPGEN_WARP_INLINE hipgen::lane_mask hipgen_activemask() { return hipgen::warp::active(); }

HIPGEN_WARP_INLINE void hipgen_syncwarp(hipgen::warp::members = ~0u) { hipgen::warp::sync(); }

// Votes

HIPGEN_WARP_INLINE hipgen::lane_mask hipgen_ballot_sync(hipgen::warp::members mask, int predicate) {
  return hipgen::warp::ballot(predicate != 0) & mask;
}

HIPGEN_WARP_INLINE int hipgen_any_sync(hipgen::warp::members mask, int predicate) {
  return hipgen_ballot_sync(mask, predicate) != 0;
}

HIPGEN_WARP_INLINE int hipgen_all_sync(hipgen::warp::members mask, int predicate) {
  return hipgen_ballot_sync(mask, !predicate) == 0;
}

HIPGEN_WARP_INLINE int hipgen_uni_sync(hipgen::warp::members mask, int predicate) {
  const hipgen::lane_mask ayes = hipgen_ballot_sync(mask, predicate);
  const hipgen::lane_mask noes = hipgen_ballot_sync(mask, !predicate);
  return ayes == 0 || noes == 0;
}

HIPGEN_WARP_INLINE hipgen::lane_mask hipgen_ballot(int predicate) {
  return hipgen_ballot_sync(~0u, predicate);
}

HIPGEN_WARP_INLINE int hipgen_any(int predicate) { return hipgen_any_sync(~0u, predicate); }
HIPGEN_WARP_INLINE int hipgen_all(int predicate) { return hipgen_all_sync(~0u, predicate); }

// Shuffles and matches

namespace hipgen {
namespace warp {

// One declaration for each of CUDA's overloads, so that other arguments convert as they do there.
// Small classes stand for half, bfloat16 and their pairs, whose headers need not be included.
__device__ int as_operand(int);
__device__ unsigned as_operand(unsigned);
__device__ long as_operand(long);
__device__ unsigned long as_operand(unsigned long);
__device__ long long as_operand(long long);
__device__ unsigned long long as_operand(unsigned long long);
__device__ float as_operand(float);
__device__ double as_operand(double);
template <class T>
__device__
    typename std::enable_if<std::is_class<T>::value && sizeof(T) <= 4, T>::type as_operand(T);

template <class T>
using operand = decltype(as_operand(*static_cast<const T*>(nullptr)));

// Code that is ready for HIP passes masks of 64 bits, and has its own overloads for them.
template <class Mask>
using if_wide_mask = typename std::enable_if<std::is_integral<Mask>::value && sizeof(Mask) == 8>::type;

}  // namespace warp
}  // namespace hipgen

// Values come by reference because lanes that nobody reads may pass an uninitialised variable.
// Given one by value, clang concludes that those lanes do not exist and removes the test for them.
// The mask has no part in a shuffle: reading a lane outside it is undefined in CUDA.
#define HIPGEN_SHUFFLE(name, algorithm, Distance)                                                  \
  template <class T, class Operand = hipgen::warp::operand<T>>                                     \
  HIPGEN_WARP_INLINE Operand name(const T& value, Distance distance,                               \
                                  int width = hipgen_warp_size) {                                  \
    return hipgen::warp::algorithm(Operand(value), distance, width);                               \
  }                                                                                                \
  template <class T, class Operand = hipgen::warp::operand<T>>                                     \
  HIPGEN_WARP_INLINE Operand name##_sync(hipgen::warp::members, const T& value, Distance distance, \
                                         int width = hipgen_warp_size) {                           \
    return hipgen::warp::algorithm(Operand(value), distance, width);                               \
  }                                                                                                \
  template <class Mask, class T, class Operand = hipgen::warp::operand<T>,                         \
            class = hipgen::warp::if_wide_mask<Mask>>                                              \
  HIPGEN_WARP_INLINE Operand name##_sync(Mask, const T& value, Distance distance,                  \
                                         int width = hipgen_warp_size) {                           \
    return hipgen::warp::algorithm(Operand(value), distance, width);                               \
  }
HIPGEN_SHUFFLE(hipgen_shfl, shuffle, int)
HIPGEN_SHUFFLE(hipgen_shfl_up, shuffle_up, unsigned)
HIPGEN_SHUFFLE(hipgen_shfl_down, shuffle_down, unsigned)
HIPGEN_SHUFFLE(hipgen_shfl_xor, shuffle_xor, int)
#undef HIPGEN_SHUFFLE

template <class T, class Operand = hipgen::warp::operand<T>>
HIPGEN_WARP_INLINE hipgen::lane_mask hipgen_match_any_sync(hipgen::warp::members mask, T value) {
  return hipgen::warp::match_any(mask, Operand(value));
}

template <class T, class Operand = hipgen::warp::operand<T>>
HIPGEN_WARP_INLINE hipgen::lane_mask hipgen_match_all_sync(hipgen::warp::members mask, T value,
                                                           int* all_equal) {
  const hipgen::lane_mask lanes = hipgen::warp::match_all(mask, Operand(value));
  *all_equal = lanes != 0;
  return lanes;
}

// Reductions. Signed sums are taken as unsigned, because CUDA's wrap around.

#define HIPGEN_REDUCTION(name, T, op, Operand)                                                 \
  HIPGEN_WARP_INLINE T name(hipgen::warp::members mask, T value) {                             \
    return T(hipgen::warp::reduce_running(Operand(value), hipgen::warp::op<Operand>(), mask)); \
  }
HIPGEN_REDUCTION(hipgen_reduce_add_sync, int, plus, unsigned)
HIPGEN_REDUCTION(hipgen_reduce_min_sync, int, less, int)
HIPGEN_REDUCTION(hipgen_reduce_max_sync, int, greater, int)
HIPGEN_REDUCTION(hipgen_reduce_add_sync, unsigned, plus, unsigned)
HIPGEN_REDUCTION(hipgen_reduce_min_sync, unsigned, less, unsigned)
HIPGEN_REDUCTION(hipgen_reduce_max_sync, unsigned, greater, unsigned)
HIPGEN_REDUCTION(hipgen_reduce_and_sync, unsigned, bit_and, unsigned)
HIPGEN_REDUCTION(hipgen_reduce_or_sync, unsigned, bit_or, unsigned)
HIPGEN_REDUCTION(hipgen_reduce_xor_sync, unsigned, bit_xor, unsigned)
#undef HIPGEN_REDUCTION

#elif defined(__cplusplus)
// CUDA declares warpSize for host compilers too, which lets them parse a header's device code.
const int hipgen_warp_size = 32;
#endif

#endif
