// Takes the place of <cuda_bf16.h>: HIP's bfloat16 where ROCm has it, and what that lacks.
#ifndef HIPGEN_BFLOAT16_H
#define HIPGEN_BFLOAT16_H

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA

#include <cuda_bf16.h>
#ifdef __cplusplus
typedef __nv_bfloat16 __hip_bfloat16;
typedef __nv_bfloat162 __hip_bfloat162;
typedef __nv_bfloat16_raw __hip_bfloat16_raw;
typedef __nv_bfloat162_raw __hip_bfloat162_raw;
#endif

#elif defined(__cplusplus)

#include <hip/hip_runtime.h>
// After the runtime, on which it relies.
#include <hip/hip_fp16.h>

// A member that serves __half(bfloat16), since HIP's __half is constructed from a _Float16.
#ifdef HIPGEN_AMD_COMPILER
#define HIPGEN_TO_HALF                                                                         \
  template <class T, typename std::enable_if<std::is_same<T, _Float16>::value, int>::type = 0> \
  HIPGEN_EVERYWHERE operator T() const {                                                       \
    return static_cast<T>(operator float());                                                   \
  }
#else
#define HIPGEN_TO_HALF
#endif

// HIP's type has conversions and operators from 6.2 on, and from 7 on only clang can read it. hipRTC lacks it.
#if defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_) ||                              \
    (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= 602 && !defined(__HIPCC_RTC__) && \
     (HIP_VERSION_MAJOR < 7 || defined(__clang__)))
#ifndef __HIP__
// It includes the warp functions, which a host compiler cannot read.
#define HIP_INCLUDE_HIP_AMD_DETAIL_WARP_FUNCTIONS_H
#endif
#include "bfloat16_members.h"
#else
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_
#include "bfloat16_fallback.h"
#endif
#undef HIPGEN_TO_HALF
#include "half_and_bfloat16.h"

#define HIPGEN_BFLOAT16 HIPGEN_FALLBACK HIPGEN_EVERYWHERE

HIPGEN_BFLOAT16 __hip_bfloat162 make_bfloat162(__hip_bfloat16 x, __hip_bfloat16 y) {
  return __halves2bfloat162(x, y);
}

HIPGEN_BFLOAT16 __hip_bfloat162 __floats2bfloat162_rn(float x, float y) {
  return __halves2bfloat162(__float2bfloat16(x), __float2bfloat16(y));
}

HIPGEN_BFLOAT16 __hip_bfloat162 __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }

#undef HIPGEN_BFLOAT16

#define HIPGEN_BFLOAT16_PARTS                                                                              \
  __hip_bfloat16, __hip_bfloat162, __bfloat162float, __float2bfloat16, __halves2bfloat162, __low2bfloat16, \
      __high2bfloat16

HIPGEN_NARROW_CONVERSIONS(bfloat16, __hip_bfloat16, __bfloat162float, __float2bfloat16)
HIPGEN_NARROW_COMPARISONS(HIPGEN_BFLOAT16_PARTS)
HIPGEN_NARROW_PAIR_OPERATORS(__hip_bfloat162)

#ifdef HIPGEN_AMD_COMPILER
#include "half.h"

HIPGEN_NARROW_ARITHMETIC(HIPGEN_BFLOAT16_PARTS)

#define HIPGEN_IN_FLOAT(...) HIPGEN_NARROW_BINARY(HIPGEN_FALLBACK, __VA_ARGS__)
HIPGEN_IN_FLOAT(__hmax, __hmax2, fmaxf(a, b), HIPGEN_BFLOAT16_PARTS)
HIPGEN_IN_FLOAT(__hmin, __hmin2, fminf(a, b), HIPGEN_BFLOAT16_PARTS)
#undef HIPGEN_IN_FLOAT
#endif

#endif
#endif
