// What half and bfloat16 have in common: functions that are computed in float and rounded once.
#ifndef HIPGEN_NARROW_FLOAT_H
#define HIPGEN_NARROW_FLOAT_H

#include "platform.h"

namespace hipgen {

// Rounding this again, to fewer bits, gives what rounding `x` directly would.
HIPGEN_EVERYWHERE float float_rounded_to_odd(double x) {
  float nearest = static_cast<float>(x);
  if (x != x || static_cast<double>(nearest) == x) return nearest;
  unsigned bits;
  __builtin_memcpy(&bits, &nearest, sizeof bits);
  const bool rounded_away = x > 0 ? nearest > x : nearest < x;
  bits = (bits - rounded_away) | 1u;
  __builtin_memcpy(&nearest, &bits, sizeof bits);
  return nearest;
}

}  // namespace hipgen

// `value` is the result for the floats `a` and `b`. The pair form applies it to both members.
#define HIPGEN_NARROW_BINARY(name, pair_name, value, T, Pair, widen, narrow, join, low, high) \
  HIPGEN_FALLBACK __device__ inline T name(T x, T y) {                                        \
    _Pragma("clang fp contract(off)") const float a = widen(x), b = widen(y);                 \
    return narrow(value);                                                                     \
  }                                                                                           \
  HIPGEN_FALLBACK __device__ inline Pair pair_name(Pair x, Pair y) {                          \
    return join(name(low(x), low(y)), name(high(x), high(y)));                                \
  }

#define HIPGEN_NARROW_MASK(name, test, T, Pair, widen, narrow, join, low, high) \
  HIPGEN_FALLBACK __device__ inline unsigned name(Pair x, Pair y) {             \
    return (widen(low(x)) test widen(low(y)) ? 0xffffu : 0u) |                  \
           (widen(high(x)) test widen(high(y)) ? 0xffff0000u : 0u);             \
  }

#define HIPGEN_NARROW_OTHERS(T, Pair, widen, narrow, join, low, high)                                   \
  HIPGEN_FALLBACK __device__ inline T htanh(T x) { return narrow(tanhf(widen(x))); }                    \
  HIPGEN_FALLBACK __device__ inline Pair h2tanh(Pair x) { return join(htanh(low(x)), htanh(high(x))); } \
  HIPGEN_FALLBACK __device__ inline T __hfma_relu(T a, T b, T c) {                                      \
    const T result = __hfma(a, b, c);                                                                   \
    return widen(result) < 0 ? narrow(0.0f) : result;                                                   \
  }                                                                                                     \
  HIPGEN_FALLBACK __device__ inline Pair __hfma2_relu(Pair a, Pair b, Pair c) {                         \
    return join(__hfma_relu(low(a), low(b), low(c)), __hfma_relu(high(a), high(b), high(c)));           \
  }                                                                                                     \
  HIPGEN_FALLBACK __device__ inline T atomicAdd(T* address, T value) {                                  \
    return hipgen::atomic_add_as<unsigned short>(address, [=](T old) { return __hadd(old, value); });   \
  }                                                                                                     \
  HIPGEN_FALLBACK __device__ inline Pair atomicAdd(Pair* address, Pair value) {                         \
    return hipgen::atomic_add_as<unsigned>(address, [=](Pair old) { return __hadd2(old, value); });     \
  }

// The arguments: the type, its pair, to float, from float, make a pair, its low and its high member.
#define HIPGEN_NARROW_FLOAT_FUNCTIONS(...)                                                           \
  HIPGEN_NARROW_BINARY(__hadd_rn, __hadd2_rn, a + b, __VA_ARGS__)                                    \
  HIPGEN_NARROW_BINARY(__hsub_rn, __hsub2_rn, a - b, __VA_ARGS__)                                    \
  HIPGEN_NARROW_BINARY(__hmul_rn, __hmul2_rn, a* b, __VA_ARGS__)                                     \
  HIPGEN_NARROW_BINARY(__hmax, __hmax2, fmaxf(a, b), __VA_ARGS__)                                    \
  HIPGEN_NARROW_BINARY(__hmin, __hmin2, fminf(a, b), __VA_ARGS__)                                    \
  HIPGEN_NARROW_BINARY(__hmax_nan, __hmax2_nan, a != a || b != b ? a + b : fmaxf(a, b), __VA_ARGS__) \
  HIPGEN_NARROW_BINARY(__hmin_nan, __hmin2_nan, a != a || b != b ? a + b : fminf(a, b), __VA_ARGS__) \
  HIPGEN_NARROW_MASK(__heq2_mask, ==, __VA_ARGS__)                                                   \
  HIPGEN_NARROW_MASK(__hge2_mask, >=, __VA_ARGS__)                                                   \
  HIPGEN_NARROW_MASK(__hgt2_mask, >, __VA_ARGS__)                                                    \
  HIPGEN_NARROW_MASK(__hle2_mask, <=, __VA_ARGS__)                                                   \
  HIPGEN_NARROW_MASK(__hlt2_mask, <, __VA_ARGS__)                                                    \
  HIPGEN_NARROW_OTHERS(__VA_ARGS__)

#endif
