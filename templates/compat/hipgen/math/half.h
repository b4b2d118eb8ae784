// Functions of <cuda_fp16.h> that HIP lacks or gets wrong, in all or in some of its versions.
#ifndef HIPGEN_HALF_H
#define HIPGEN_HALF_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_fp16.h>

#include "atomics.h"
#include "half_and_bfloat16.h"

#ifndef HIPRT_INF_FP16
#define HIPRT_INF_FP16 __ushort_as_half(0x7c00)
#define HIPRT_NAN_FP16 __ushort_as_half(0x7fff)
#define HIPRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define HIPRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define HIPRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define HIPRT_ZERO_FP16 __ushort_as_half(0x0000)
#define HIPRT_ONE_FP16 __ushort_as_half(0x3c00)
#endif

HIPGEN_FALLBACK __host__ __device__ inline __half __double2half(double x) {
  return __float2half(hipgen::float_rounded_to_odd(x));
}

// HIP's __half can be assigned a volatile __half_raw only on the host.
HIPGEN_EVERYWHERE __half_raw hipgen_read_half(const volatile __half_raw& raw) { return {{raw.data}}; }

#define HIPGEN_HALF_PARTS __half, __half2, __half2float, __float2half, __halves2half2, __low2half, __high2half

HIPGEN_NARROW_CONVERSIONS(half, __half, __half2float, __float2half)
HIPGEN_NARROW_COMPARISONS(HIPGEN_HALF_PARTS)
HIPGEN_NARROW_ARITHMETIC(HIPGEN_HALF_PARTS)

#define HIPGEN_ELEMENTWISE(name, T, operation)                                                  \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T name(T a, T b) {                                          \
    T##_raw result = a;                                                                         \
    result.data = __builtin_elementwise_##operation(result.data, static_cast<T##_raw>(b).data); \
    return result;                                                                              \
  }
HIPGEN_ELEMENTWISE(__hmax, __half, max)
HIPGEN_ELEMENTWISE(__hmin, __half, min)
HIPGEN_ELEMENTWISE(__hmax2, __half2, max)
HIPGEN_ELEMENTWISE(__hmin2, __half2, min)
#undef HIPGEN_ELEMENTWISE

#ifndef __HIP_NO_HALF_OPERATORS__
// HIP's hold for a NaN.
HIPGEN_CORRECTED HIPGEN_EVERYWHERE bool operator<=(const __half& a, const __half& b) { return __hle(a, b); }
HIPGEN_CORRECTED HIPGEN_EVERYWHERE bool operator>=(const __half& a, const __half& b) { return __hge(a, b); }
HIPGEN_NARROW_PAIR_OPERATORS(__half2)
#endif

#if HIP_VERSION_MAJOR < 7
#include "half_qualified.h"
#endif

#if HIP_VERSION_MAJOR < 6
#include "half_on_the_host.h"

// The device libraries of ROCm 5.2 lack the reciprocal, and give a NaN for every finite sine.
#define HIPGEN_IN_FLOAT(name, value)                                        \
  HIPGEN_CORRECTED __device__ inline __half h##name(__half x) {             \
    const float a = __half2float(x);                                        \
    return __float2half(value);                                             \
  }                                                                         \
  HIPGEN_CORRECTED __device__ inline __half2 h2##name(__half2 x) {          \
    return __halves2half2(h##name(__low2half(x)), h##name(__high2half(x))); \
  }
HIPGEN_IN_FLOAT(rcp, 1 / a)
HIPGEN_IN_FLOAT(sin, sinf(a))
#undef HIPGEN_IN_FLOAT
#endif

#else
#define hipgen_read_half(raw) (raw)
#endif
#endif
