// bfloat16 where HIP's cannot be used. Each operation is done in float and rounded to nearest even.
#ifndef HIPGEN_BFLOAT16_FALLBACK_H
#define HIPGEN_BFLOAT16_FALLBACK_H

#include <hip/hip_runtime.h>
#include <math.h>

#include <type_traits>

#include "directed_conversions.h"

struct __hip_bfloat16_raw {
  unsigned short x;
};

struct alignas(4) __hip_bfloat162_raw {
  unsigned short x, y;
};

struct __hip_bfloat16 {
  __hip_bfloat16() = default;
  HIPGEN_EVERYWHERE constexpr __hip_bfloat16(__hip_bfloat16_raw raw) : bits(raw.x) {}
  HIPGEN_EVERYWHERE __hip_bfloat16(float x) : bits(round(x)) {}
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
  HIPGEN_EVERYWHERE __hip_bfloat16(T x) : bits(round(hipgen::conversion::odd_float(+x))) {}
  template <class T, typename std::enable_if<std::is_same<T, __half>::value, int>::type = 0>
  explicit HIPGEN_EVERYWHERE __hip_bfloat16(T x) : bits(round(__half2float(x))) {}

  HIPGEN_EVERYWHERE __hip_bfloat16& operator=(const __hip_bfloat16_raw& raw) {
    return *this = __hip_bfloat16(raw);
  }
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE volatile __hip_bfloat16& operator=(
      const volatile __hip_bfloat16_raw& raw) volatile {
    bits = raw.x;
    return *this;
  }

  HIPGEN_EVERYWHERE operator __hip_bfloat16_raw() const { return {bits}; }
  HIPGEN_EVERYWHERE operator float() const {
    const unsigned wide = static_cast<unsigned>(bits) << 16;
    float x;
    __builtin_memcpy(&x, &wide, sizeof x);
    return x;
  }
  HIPGEN_TO_HALF

 private:
  static HIPGEN_EVERYWHERE unsigned short round(float x) {
    unsigned wide;
    __builtin_memcpy(&wide, &x, sizeof x);
    return x != x ? 0x7fff : static_cast<unsigned short>((wide + 0x7fff + (wide >> 16 & 1)) >> 16);
  }

  unsigned short bits;
};

struct alignas(4) __hip_bfloat162 {
  __hip_bfloat162() = default;
  HIPGEN_EVERYWHERE constexpr __hip_bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) : x(low), y(high) {}
  HIPGEN_EVERYWHERE constexpr __hip_bfloat162(__hip_bfloat162_raw raw)
      : x(__hip_bfloat16_raw{raw.x}), y(__hip_bfloat16_raw{raw.y}) {}
#if HIP_VERSION_MAJOR >= 7
  // As in HIP's type, which decides how a pair is passed to a function that clang compiled.
  __hip_bfloat162(const __hip_bfloat162& other) : x(other.x), y(other.y) {}
  __hip_bfloat162& operator=(const __hip_bfloat162&) = default;
#endif

  HIPGEN_EVERYWHERE operator __hip_bfloat162_raw() const {
    return {x.operator __hip_bfloat16_raw().x, y.operator __hip_bfloat16_raw().x};
  }

  __hip_bfloat16 x, y;
};

#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#define HIPGEN_ONE __hip_bfloat16
#define HIPGEN_TWO __hip_bfloat162

HIPGEN_EVERYWHERE float __bfloat162float(HIPGEN_ONE a) { return a; }
HIPGEN_EVERYWHERE HIPGEN_ONE __float2bfloat16(float a) { return a; }
HIPGEN_EVERYWHERE HIPGEN_ONE __double2bfloat16(double a) { return a; }
HIPGEN_EVERYWHERE unsigned short __bfloat16_as_ushort(HIPGEN_ONE a) {
  return a.operator __hip_bfloat16_raw().x;
}
HIPGEN_EVERYWHERE short __bfloat16_as_short(HIPGEN_ONE a) {
  return static_cast<short>(__bfloat16_as_ushort(a));
}
HIPGEN_EVERYWHERE HIPGEN_ONE __ushort_as_bfloat16(unsigned short a) { return __hip_bfloat16_raw{a}; }
HIPGEN_EVERYWHERE HIPGEN_ONE __short_as_bfloat16(short a) {
  return __ushort_as_bfloat16(static_cast<unsigned short>(a));
}

HIPGEN_EVERYWHERE float2 __bfloat1622float2(HIPGEN_TWO a) { return make_float2(a.x, a.y); }
HIPGEN_EVERYWHERE HIPGEN_TWO __float22bfloat162_rn(float2 a) { return {float(a.x), float(a.y)}; }
HIPGEN_EVERYWHERE HIPGEN_TWO __bfloat162bfloat162(HIPGEN_ONE a) { return {a, a}; }
HIPGEN_EVERYWHERE HIPGEN_TWO __halves2bfloat162(HIPGEN_ONE a, HIPGEN_ONE b) { return {a, b}; }
HIPGEN_EVERYWHERE HIPGEN_ONE __low2bfloat16(HIPGEN_TWO a) { return a.x; }
HIPGEN_EVERYWHERE HIPGEN_ONE __high2bfloat16(HIPGEN_TWO a) { return a.y; }
HIPGEN_EVERYWHERE float __low2float(HIPGEN_TWO a) { return a.x; }
HIPGEN_EVERYWHERE float __high2float(HIPGEN_TWO a) { return a.y; }
HIPGEN_EVERYWHERE HIPGEN_TWO __low2bfloat162(HIPGEN_TWO a) { return {a.x, a.x}; }
HIPGEN_EVERYWHERE HIPGEN_TWO __high2bfloat162(HIPGEN_TWO a) { return {a.y, a.y}; }
HIPGEN_EVERYWHERE HIPGEN_TWO __lows2bfloat162(HIPGEN_TWO a, HIPGEN_TWO b) { return {a.x, b.x}; }
HIPGEN_EVERYWHERE HIPGEN_TWO __highs2bfloat162(HIPGEN_TWO a, HIPGEN_TWO b) { return {a.y, b.y}; }
HIPGEN_EVERYWHERE HIPGEN_TWO __lowhigh2highlow(HIPGEN_TWO a) { return {a.y, a.x}; }

#define HIPGEN_ARITHMETIC(name, pair_name, sign)                                                            \
  HIPGEN_EVERYWHERE HIPGEN_ONE name(HIPGEN_ONE a, HIPGEN_ONE b) { return float(a) sign float(b); }          \
  HIPGEN_EVERYWHERE HIPGEN_TWO pair_name(HIPGEN_TWO a, HIPGEN_TWO b) {                                      \
    return {name(a.x, b.x), name(a.y, b.y)};                                                                \
  }                                                                                                         \
  HIPGEN_EVERYWHERE HIPGEN_ONE operator sign(HIPGEN_ONE a, HIPGEN_ONE b) { return name(a, b); }             \
  HIPGEN_EVERYWHERE HIPGEN_TWO operator sign(HIPGEN_TWO a, HIPGEN_TWO b) { return pair_name(a, b); }        \
  HIPGEN_EVERYWHERE HIPGEN_ONE& operator sign## = (HIPGEN_ONE & a, HIPGEN_ONE b) { return a = name(a, b); } \
  HIPGEN_EVERYWHERE HIPGEN_TWO& operator sign## = (HIPGEN_TWO & a, HIPGEN_TWO b) {                          \
    return a = pair_name(a, b);                                                                             \
  }
HIPGEN_ARITHMETIC(__hadd, __hadd2, +)
HIPGEN_ARITHMETIC(__hsub, __hsub2, -)
HIPGEN_ARITHMETIC(__hmul, __hmul2, *)
HIPGEN_ARITHMETIC(__hdiv, __h2div, /)

// The product is exact in double.
HIPGEN_EVERYWHERE HIPGEN_ONE __hfma(HIPGEN_ONE a, HIPGEN_ONE b, HIPGEN_ONE c) {
  return double(float(a)) * float(b) + float(c);
}
HIPGEN_EVERYWHERE HIPGEN_TWO __hfma2(HIPGEN_TWO a, HIPGEN_TWO b, HIPGEN_TWO c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

#define HIPGEN_FUNCTION(name, pair_name, value)     \
  HIPGEN_EVERYWHERE HIPGEN_ONE name(HIPGEN_ONE x) { \
    const float a = x;                              \
    return value;                                   \
  }                                                 \
  HIPGEN_EVERYWHERE HIPGEN_TWO pair_name(HIPGEN_TWO a) { return {name(a.x), name(a.y)}; }
HIPGEN_FUNCTION(__hneg, __hneg2, -a)
HIPGEN_FUNCTION(__habs, __habs2, fabsf(a))
HIPGEN_FUNCTION(hceil, h2ceil, ceilf(a))
HIPGEN_FUNCTION(hfloor, h2floor, floorf(a))
HIPGEN_FUNCTION(htrunc, h2trunc, truncf(a))
HIPGEN_FUNCTION(hrint, h2rint, rintf(a))
HIPGEN_FUNCTION(hsin, h2sin, sinf(a))
HIPGEN_FUNCTION(hcos, h2cos, cosf(a))
HIPGEN_FUNCTION(hexp, h2exp, expf(a))
HIPGEN_FUNCTION(hexp2, h2exp2, exp2f(a))
HIPGEN_FUNCTION(hexp10, h2exp10, powf(10.0f, a))
HIPGEN_FUNCTION(hlog, h2log, logf(a))
HIPGEN_FUNCTION(hlog2, h2log2, log2f(a))
HIPGEN_FUNCTION(hlog10, h2log10, log10f(a))
HIPGEN_FUNCTION(hsqrt, h2sqrt, sqrtf(a))
HIPGEN_FUNCTION(hrsqrt, h2rsqrt, 1.0f / sqrtf(a))
HIPGEN_FUNCTION(hrcp, h2rcp, 1.0f / a)

HIPGEN_EVERYWHERE HIPGEN_ONE operator+(HIPGEN_ONE a) { return a; }
HIPGEN_EVERYWHERE HIPGEN_TWO operator+(HIPGEN_TWO a) { return a; }
HIPGEN_EVERYWHERE HIPGEN_ONE operator-(HIPGEN_ONE a) { return __hneg(a); }
HIPGEN_EVERYWHERE HIPGEN_TWO operator-(HIPGEN_TWO a) { return __hneg2(a); }

#define HIPGEN_STEP(T, sign, name, one)                                 \
  HIPGEN_EVERYWHERE T& operator sign(T& a) { return a = name(a, one); } \
  HIPGEN_EVERYWHERE T operator sign(T& a, int) {                        \
    const T old = a;                                                    \
    sign a;                                                             \
    return old;                                                         \
  }
HIPGEN_STEP(HIPGEN_ONE, ++, __hadd, HIPGEN_ONE(1))
HIPGEN_STEP(HIPGEN_ONE, --, __hsub, HIPGEN_ONE(1))
HIPGEN_STEP(HIPGEN_TWO, ++, __hadd2, HIPGEN_TWO(1, 1))
HIPGEN_STEP(HIPGEN_TWO, --, __hsub2, HIPGEN_TWO(1, 1))

#undef HIPGEN_STEP
#undef HIPGEN_FUNCTION
#undef HIPGEN_ARITHMETIC
#undef HIPGEN_TWO
#undef HIPGEN_ONE

#endif
