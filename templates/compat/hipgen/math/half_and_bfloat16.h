// What half and bfloat16 have in common: functions that are computed in float and rounded once.
//
// The macros take a type's parts: the type, its pair, to float, from float, make a pair, its low and
// its high member.
#ifndef HIPGEN_NARROW_FLOAT_H
#define HIPGEN_NARROW_FLOAT_H

#include "directed_conversions.h"

// `test` is on the floats `a` and `b`. Several of HIP's comparisons mistake a NaN or a pair's second member.
#define HIPGEN_NARROW_COMPARISON(name, test, T, Pair, widen, narrow, join, low, high)                     \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE bool __h##name(T x, T y) {                                           \
    const float a = widen(x), b = widen(y);                                                               \
    return test;                                                                                          \
  }                                                                                                       \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE Pair __h##name##2(Pair x, Pair y) {                                  \
    return join(narrow(__h##name(low(x), low(y))), narrow(__h##name(high(x), high(y))));                  \
  }                                                                                                       \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE bool __hb##name##2(Pair x, Pair y) {                                 \
    return __h##name(low(x), low(y)) && __h##name(high(x), high(y));                                      \
  }                                                                                                       \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE unsigned __h##name##2_mask(Pair x, Pair y) {                          \
    return (__h##name(low(x), low(y)) ? 0xffffu : 0u) | (__h##name(high(x), high(y)) ? 0xffff0000u : 0u); \
  }

#define HIPGEN_NARROW_CLASSES(T, Pair, widen, narrow, join, low, high)                \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE bool __hisnan(T x) { return __hneu(x, x); }      \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE Pair __hisnan2(Pair x) { return __hneu2(x, x); } \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE int __hisinf(T x) {                              \
    return (widen(x) == __builtin_inff()) - (widen(x) == -__builtin_inff());          \
  }

#define HIPGEN_NARROW_COMPARISONS(...)                             \
  HIPGEN_NARROW_COMPARISON(eq, a == b, __VA_ARGS__)                \
  HIPGEN_NARROW_COMPARISON(ne, (a < b) || (a > b), __VA_ARGS__)    \
  HIPGEN_NARROW_COMPARISON(lt, a < b, __VA_ARGS__)                 \
  HIPGEN_NARROW_COMPARISON(le, a <= b, __VA_ARGS__)                \
  HIPGEN_NARROW_COMPARISON(gt, a > b, __VA_ARGS__)                 \
  HIPGEN_NARROW_COMPARISON(ge, a >= b, __VA_ARGS__)                \
  HIPGEN_NARROW_COMPARISON(equ, !(a < b) && !(a > b), __VA_ARGS__) \
  HIPGEN_NARROW_COMPARISON(neu, a != b, __VA_ARGS__)               \
  HIPGEN_NARROW_COMPARISON(ltu, !(a >= b), __VA_ARGS__)            \
  HIPGEN_NARROW_COMPARISON(leu, !(a > b), __VA_ARGS__)             \
  HIPGEN_NARROW_COMPARISON(gtu, !(a <= b), __VA_ARGS__)            \
  HIPGEN_NARROW_COMPARISON(geu, !(a < b), __VA_ARGS__)             \
  HIPGEN_NARROW_CLASSES(__VA_ARGS__)

// In CUDA each holds if it holds for both members, `!=` too.
#define HIPGEN_NARROW_PAIR_OPERATOR(Pair, sign, name) \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE bool operator sign(const Pair& a, const Pair& b) { return name(a, b); }
#define HIPGEN_NARROW_PAIR_OPERATORS(Pair)        \
  HIPGEN_NARROW_PAIR_OPERATOR(Pair, ==, __hbeq2)  \
  HIPGEN_NARROW_PAIR_OPERATOR(Pair, !=, __hbneu2) \
  HIPGEN_NARROW_PAIR_OPERATOR(Pair, <, __hblt2)   \
  HIPGEN_NARROW_PAIR_OPERATOR(Pair, <=, __hble2)  \
  HIPGEN_NARROW_PAIR_OPERATOR(Pair, >, __hbgt2)   \
  HIPGEN_NARROW_PAIR_OPERATOR(Pair, >=, __hbge2)

// `value` is the result for the floats `a` and `b`. The pair form applies it to both members.
#define HIPGEN_NARROW_BINARY(rank, name, pair_name, value, T, Pair, widen, narrow, join, low, high) \
  rank HIPGEN_EVERYWHERE T name(T x, T y) {                                                         \
    _Pragma("clang fp contract(off)") const float a = widen(x), b = widen(y);                       \
    return narrow(value);                                                                           \
  }                                                                                                 \
  rank HIPGEN_EVERYWHERE Pair pair_name(Pair x, Pair y) {                                           \
    return join(name(low(x), low(y)), name(high(x), high(y)));                                      \
  }

#define HIPGEN_NARROW_TANH(name, pair_name, T, Pair, widen, narrow, join, low, high) \
  HIPGEN_FALLBACK __device__ inline T name(T x) { return narrow(tanhf(widen(x))); }  \
  HIPGEN_FALLBACK __device__ inline Pair pair_name(Pair x) { return join(name(low(x)), name(high(x))); }

// `value` is the result for the fused `a`.
#define HIPGEN_NARROW_FUSED(rank, suffix, value, T, Pair, widen, narrow, join, low, high)           \
  rank __device__ inline T __hfma##suffix(T x, T y, T z) {                                          \
    const float a = widen(__hfma(x, y, z));                                                         \
    return narrow(value);                                                                           \
  }                                                                                                 \
  rank __device__ inline Pair __hfma2##suffix(Pair x, Pair y, Pair z) {                             \
    return join(__hfma##suffix(low(x), low(y), low(z)), __hfma##suffix(high(x), high(y), high(z))); \
  }

// The pairs are complex numbers, and the result is x * y + z.
#define HIPGEN_NARROW_COMPLEX(T, Pair, widen, narrow, join, low, high)              \
  HIPGEN_FALLBACK __device__ inline Pair __hcmadd(Pair x, Pair y, Pair z) {         \
    const Pair partial = __hfma2(join(low(x), low(x)), y, z);                       \
    return __hfma2(join(__hneg(high(x)), high(x)), join(high(y), low(y)), partial); \
  }

// From MI300 on, the instruction that adds a pair works in every kind of memory.
#if (defined(__gfx942__) || defined(__gfx950__)) && __clang_major__ >= 17
#define HIPGEN_ADD_PAIR(Pair, address, value) hipgen::add_pair_natively<Pair>(address, value)

namespace hipgen {

template <class Pair>
__device__ inline Pair add_pair_natively(Pair* address, Pair value) {
  typedef _Float16 halves __attribute__((ext_vector_type(2)));
  typedef short bfloats __attribute__((ext_vector_type(2)));
  unsigned bits;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof bits);
  if (std::is_same<Pair, __half2>::value) {
    bits = __builtin_bit_cast(unsigned,
                              __builtin_amdgcn_flat_atomic_fadd_v2f16(reinterpret_cast<halves*>(address),
                                                                      __builtin_bit_cast(halves, bits)));
  } else {
    bits = __builtin_bit_cast(unsigned,
                              __builtin_amdgcn_flat_atomic_fadd_v2bf16(reinterpret_cast<bfloats*>(address),
                                                                       __builtin_bit_cast(bfloats, bits)));
  }
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof bits);
  return value;
}

}  // namespace hipgen
#else
#define HIPGEN_ADD_PAIR(Pair, address, value) \
  hipgen::atomic_add_as<unsigned>(address, [=](Pair old) { return __hadd2(old, value); })
#endif

#define HIPGEN_NARROW_ATOMICS(T, Pair, ...)                                                           \
  HIPGEN_FALLBACK __device__ inline T atomicAdd(T* address, T value) {                                \
    return hipgen::atomic_add_as<unsigned short>(address, [=](T old) { return __hadd(old, value); }); \
  }                                                                                                   \
  HIPGEN_FALLBACK __device__ inline Pair atomicAdd(Pair* address, Pair value) {                       \
    return HIPGEN_ADD_PAIR(Pair, address, value);                                                     \
  }

// A NaN becomes zero.
#define HIPGEN_SATURATED(x) __builtin_fminf(__builtin_fmaxf(x, 0.0f), 1.0f)
#define HIPGEN_OR_NAN(choose) a != a || b != b ? a + b : choose(a, b)

#define HIPGEN_NARROW_ARITHMETIC(...)                                                                     \
  HIPGEN_NARROW_BINARY(HIPGEN_FALLBACK, __hadd_rn, __hadd2_rn, a + b, __VA_ARGS__)                        \
  HIPGEN_NARROW_BINARY(HIPGEN_FALLBACK, __hsub_rn, __hsub2_rn, a - b, __VA_ARGS__)                        \
  HIPGEN_NARROW_BINARY(HIPGEN_FALLBACK, __hmul_rn, __hmul2_rn, (a * b), __VA_ARGS__)                      \
  HIPGEN_NARROW_BINARY(HIPGEN_FALLBACK, __hmax_nan, __hmax2_nan, HIPGEN_OR_NAN(fmaxf), __VA_ARGS__)       \
  HIPGEN_NARROW_BINARY(HIPGEN_FALLBACK, __hmin_nan, __hmin2_nan, HIPGEN_OR_NAN(fminf), __VA_ARGS__)       \
  HIPGEN_NARROW_BINARY(HIPGEN_CORRECTED, __hadd_sat, __hadd2_sat, HIPGEN_SATURATED(a + b), __VA_ARGS__)   \
  HIPGEN_NARROW_BINARY(HIPGEN_CORRECTED, __hsub_sat, __hsub2_sat, HIPGEN_SATURATED(a - b), __VA_ARGS__)   \
  HIPGEN_NARROW_BINARY(HIPGEN_CORRECTED, __hmul_sat, __hmul2_sat, HIPGEN_SATURATED((a * b)), __VA_ARGS__) \
  HIPGEN_NARROW_FUSED(HIPGEN_CORRECTED, _sat, HIPGEN_SATURATED(a), __VA_ARGS__)                           \
  HIPGEN_NARROW_FUSED(HIPGEN_FALLBACK, _relu, a <= 0 ? 0.0f : a, __VA_ARGS__)                             \
  HIPGEN_NARROW_TANH(htanh, h2tanh, __VA_ARGS__)                                                          \
  HIPGEN_NARROW_TANH(htanh_approx, h2tanh_approx, __VA_ARGS__)                                            \
  HIPGEN_NARROW_COMPLEX(__VA_ARGS__)                                                                      \
  HIPGEN_NARROW_ATOMICS(__VA_ARGS__)

#endif
