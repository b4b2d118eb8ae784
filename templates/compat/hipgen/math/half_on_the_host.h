// Arithmetic on halves in host code, which ROCm 5 has for device code only.
#ifndef HIPGEN_HALF_ON_THE_HOST_H
#define HIPGEN_HALF_ON_THE_HOST_H

#include <hip/hip_fp16.h>

#include "../platform.h"

#define HIPGEN_HOST HIPGEN_FALLBACK inline

HIPGEN_HOST unsigned short __half_as_ushort(__half x) { return static_cast<__half_raw>(x).x; }
HIPGEN_HOST short __half_as_short(__half x) { return static_cast<short>(__half_as_ushort(x)); }
HIPGEN_HOST __half __ushort_as_half(unsigned short bits) {
  __half_raw raw;
  raw.x = bits;
  return raw;
}
HIPGEN_HOST __half __short_as_half(short bits) { return __ushort_as_half(static_cast<unsigned short>(bits)); }
HIPGEN_HOST __half __habs(__half x) { return __ushort_as_half(__half_as_ushort(x) & 0x7fff); }
HIPGEN_HOST __half __hneg(__half x) { return __ushort_as_half(__half_as_ushort(x) ^ 0x8000); }

#define HIPGEN_FUNCTION(name, sign) \
  HIPGEN_HOST __half name(__half a, __half b) { return __float2half(__half2float(a) sign __half2float(b)); }
HIPGEN_FUNCTION(__hadd, +)
HIPGEN_FUNCTION(__hsub, -)
HIPGEN_FUNCTION(__hmul, *)
HIPGEN_FUNCTION(__hdiv, /)
#undef HIPGEN_FUNCTION

#ifndef __HIP_NO_HALF_OPERATORS__
#define HIPGEN_OPERATOR(name, sign, assigning)                                                           \
  HIPGEN_HOST __half operator sign(const __half& a, const __half& b) { return name(a, b); }              \
  HIPGEN_HOST __half& operator assigning(__half& a, const __half& b) { return a = name(a, b); }          \
  HIPGEN_HOST __half2& operator assigning(__half2& a, const __half2& b) {                                \
    return a = __halves2half2(name(__low2half(a), __low2half(b)), name(__high2half(a), __high2half(b))); \
  }
HIPGEN_OPERATOR(__hadd, +, +=)
HIPGEN_OPERATOR(__hsub, -, -=)
HIPGEN_OPERATOR(__hmul, *, *=)
HIPGEN_OPERATOR(__hdiv, /, /=)
#undef HIPGEN_OPERATOR

HIPGEN_HOST __half operator+(const __half& x) { return x; }
HIPGEN_HOST __half operator-(const __half& x) { return __hneg(x); }
HIPGEN_HOST bool operator==(const __half& a, const __half& b) { return __heq(a, b); }
HIPGEN_HOST bool operator!=(const __half& a, const __half& b) { return __hneu(a, b); }
HIPGEN_HOST bool operator<(const __half& a, const __half& b) { return __hlt(a, b); }
HIPGEN_HOST bool operator>(const __half& a, const __half& b) { return __hgt(a, b); }

#define HIPGEN_STEP(T, sign, assigning, one)                     \
  HIPGEN_HOST T& operator sign(T& x) { return x assigning one; } \
  HIPGEN_HOST T operator sign(T& x, int) {                       \
    const T old = x;                                             \
    x assigning one;                                             \
    return old;                                                  \
  }
HIPGEN_STEP(__half, ++, +=, __float2half(1))
HIPGEN_STEP(__half, --, -=, __float2half(1))
HIPGEN_STEP(__half2, ++, +=, __float2half2_rn(1))
HIPGEN_STEP(__half2, --, -=, __float2half2_rn(1))
#undef HIPGEN_STEP
#endif

#undef HIPGEN_HOST

#endif
