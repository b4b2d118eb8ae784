// Conversions that round in a chosen direction. HIP's ignore the direction: for half always, and for
// float and double before ROCm 6.
#ifndef HIPGEN_CONVERSIONS_H
#define HIPGEN_CONVERSIONS_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)
#include <hip/hip_version.h>

#include <type_traits>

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

namespace conversion {

enum direction { rn, rd, ru, rz };

// The sign of x - close.
HIPGEN_EVERYWHERE int side(double x, double close) { return (x > close) - (x < close); }

// A double does not hold every 64-bit integer, but it holds both halves.
template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type>
HIPGEN_EVERYWHERE int side(Integer x, double close) {
  if (sizeof x < 8) return side(static_cast<double>(x), close);
  const Integer low = x & static_cast<Integer>(0xffffffffu);
  return side(static_cast<double>(low), close - static_cast<double>(x - low));
}

// Moves `result`, whose value is `value`, by one step if `x` lies beyond it in the given direction.
template <class T, class From>
HIPGEN_EVERYWHERE T directed(T result, double value, From x, direction to) {
  const int outwards = __builtin_copysign(1.0, value) < 0 ? -1 : 1;
  const int wanted = to == ru ? 1 : to == rd ? -1 : -outwards;
  if (to == rn || side(x, value) != wanted) return result;
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&result), sizeof result);
  bits += static_cast<unsigned long long>(wanted * outwards);
  __builtin_memcpy(static_cast<void*>(&result), &bits, sizeof result);
  return result;
}

HIPGEN_EVERYWHERE float odd_float(float x) { return x; }
HIPGEN_EVERYWHERE float odd_float(double x) { return float_rounded_to_odd(x); }

template <class Integer>
HIPGEN_EVERYWHERE float odd_float(Integer x) {
  const float nearest = static_cast<float>(x);
  if (sizeof x < 4) return nearest;
  const float inner = directed(nearest, nearest, x, rz);
  unsigned bits;
  __builtin_memcpy(&bits, &inner, sizeof bits);
  bits |= side(x, inner) != 0;
  float odd;
  __builtin_memcpy(&odd, &bits, sizeof odd);
  return odd;
}

// A float from which the narrow type is rounded as it would be from `x`. An integer that a float cannot
// hold is too large for a half in any case.
template <class From>
HIPGEN_EVERYWHERE float float_for_half(From x) {
  return static_cast<float>(x);
}

template <class From>
HIPGEN_EVERYWHERE float float_for_bfloat16(From x) {
  return odd_float(x);
}

// Rounding towards zero is left to the cast that follows.
HIPGEN_EVERYWHERE float whole(float x, direction to) {
  return to == rn ? __builtin_rintf(x) : to == rd ? __builtin_floorf(x) : to == ru ? __builtin_ceilf(x) : x;
}

HIPGEN_EVERYWHERE double whole(double x, direction to) {
  return to == rn ? __builtin_rint(x) : to == rd ? __builtin_floor(x) : to == ru ? __builtin_ceil(x) : x;
}

// Saturates. A NaN gives zero, or the top bit alone in 64 bits.
template <class Integer, class Real>
HIPGEN_EVERYWHERE Integer to_integer(Real x, direction to) {
  constexpr unsigned long long half_range = 1ull << (8 * sizeof(Integer) - 1);
  constexpr Integer lowest = static_cast<Integer>(std::is_signed<Integer>::value ? half_range : 0);
  constexpr Integer highest = static_cast<Integer>(~lowest);
  x = whole(x, to);
#ifdef __HIP_DEVICE_COMPILE__
  // The GPU's conversion to 32 bits does the same by itself. To the optimiser it is undefined out of range,
  // so the value is hidden from that.
  __asm("" : "+v"(x));
  if (sizeof(Integer) == 4) return static_cast<Integer>(x);
  if (sizeof(Integer) < 4) {
    const int wide = static_cast<int>(x);
    return wide < int(lowest) ? lowest : wide > int(highest) ? highest : static_cast<Integer>(wide);
  }
#endif
  if (x != x) return static_cast<Integer>(sizeof(Integer) == 8 ? half_range : 0);
  if (x <= static_cast<Real>(lowest)) return lowest;
  return x >= static_cast<Real>(highest) ? highest : static_cast<Integer>(x);
}

}  // namespace conversion
}  // namespace hipgen

#define HIPGEN_DIRECTIONS(define, ...) define(rd, __VA_ARGS__) define(ru, __VA_ARGS__) define(rz, __VA_ARGS__)

#define HIPGEN_TO_NARROW(to, from, From, name, T, widen, narrow)                             \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE T __##from##2##name##_##to(From x) {                    \
    const T nearest = narrow(hipgen::conversion::float_for_##name(x));                       \
    return hipgen::conversion::directed(nearest, widen(nearest), x, hipgen::conversion::to); \
  }

#define HIPGEN_TO_INTEGER(to, integer, Integer, name, T, widen, narrow)               \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE Integer __##name##2##integer##_##to(T x) {       \
    return hipgen::conversion::to_integer<Integer>(widen(x), hipgen::conversion::to); \
  }

#define HIPGEN_BOTH_WAYS(...)                      \
  HIPGEN_TO_NARROW(rn, __VA_ARGS__)                \
  HIPGEN_TO_INTEGER(rn, __VA_ARGS__)               \
  HIPGEN_DIRECTIONS(HIPGEN_TO_NARROW, __VA_ARGS__) \
  HIPGEN_DIRECTIONS(HIPGEN_TO_INTEGER, __VA_ARGS__)

// The arguments: the type as function names have it, the type, to float, from float.
#define HIPGEN_NARROW_CONVERSIONS(...)                           \
  HIPGEN_TO_NARROW(rn, float, float, __VA_ARGS__)                \
  HIPGEN_DIRECTIONS(HIPGEN_TO_NARROW, float, float, __VA_ARGS__) \
  HIPGEN_TO_INTEGER(rz, char, signed char, __VA_ARGS__)          \
  HIPGEN_TO_INTEGER(rz, uchar, unsigned char, __VA_ARGS__)       \
  HIPGEN_BOTH_WAYS(short, short, __VA_ARGS__)                    \
  HIPGEN_BOTH_WAYS(ushort, unsigned short, __VA_ARGS__)          \
  HIPGEN_BOTH_WAYS(int, int, __VA_ARGS__)                        \
  HIPGEN_BOTH_WAYS(uint, unsigned, __VA_ARGS__)                  \
  HIPGEN_BOTH_WAYS(ll, long long, __VA_ARGS__)                   \
  HIPGEN_BOTH_WAYS(ull, unsigned long long, __VA_ARGS__)

#ifdef HIPGEN_AMD_COMPILER
// The hardware saturates only at 32 bits.
#define HIPGEN_TO_WIDE(integer, Integer, Real)            \
  HIPGEN_TO_INTEGER(rn, integer, Integer, Real, Real, , ) \
  HIPGEN_DIRECTIONS(HIPGEN_TO_INTEGER, integer, Integer, Real, Real, , )
HIPGEN_TO_WIDE(ll, long long, float)
HIPGEN_TO_WIDE(ll, long long, double)
HIPGEN_TO_WIDE(ull, unsigned long long, float)
HIPGEN_TO_WIDE(ull, unsigned long long, double)
#undef HIPGEN_TO_WIDE
#endif

#if defined(HIPGEN_AMD_COMPILER) && HIP_VERSION_MAJOR < 6
#define HIPGEN_TO_REAL(to, from, From, Real)                                          \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE Real __##from##2##Real##_##to(From x) {          \
    const Real nearest = static_cast<Real>(x);                                        \
    return hipgen::conversion::directed(nearest, nearest, x, hipgen::conversion::to); \
  }
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, double, double, float)
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, int, int, float)
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, uint, unsigned, float)
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, ll, long long, float)
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, ull, unsigned long long, float)
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, ll, long long, double)
HIPGEN_DIRECTIONS(HIPGEN_TO_REAL, ull, unsigned long long, double)
#undef HIPGEN_TO_REAL

// HIP's takes an int.
HIPGEN_CORRECTED HIPGEN_EVERYWHERE double __uint2double_rn(unsigned x) { return x; }
#endif

#endif
#endif
