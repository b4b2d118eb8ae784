// CUDA's operations that round once, by themselves. HIP's may be fused with a neighbour into a
// multiply-add, and its __fsqrt_rn and __frsqrt_rn are approximations.
#ifndef HIPGEN_ROUNDING_H
#define HIPGEN_ROUNDING_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#define HIPGEN_ROUNDED(name, T, sign) \
  __device__ inline T hipgen_##name(T a, T b) { _Pragma("clang fp contract(off)") return a sign b; }
__device__ inline float hipgen_fsqrt_rn(float x) { return sqrtf(x); }
HIPGEN_CORRECTED __device__ inline float __frsqrt_rn(float x) { return 1 / sqrt(static_cast<double>(x)); }

#elif defined(__CUDACC__)

#define HIPGEN_ROUNDED(name, T, sign) \
  __device__ inline T hipgen_##name(T a, T b) { return __##name(a, b); }
__device__ inline float hipgen_fsqrt_rn(float x) { return __fsqrt_rn(x); }

#endif

#ifdef HIPGEN_ROUNDED
HIPGEN_ROUNDED(fadd_rn, float, +)
HIPGEN_ROUNDED(fsub_rn, float, -)
HIPGEN_ROUNDED(fmul_rn, float, *)
HIPGEN_ROUNDED(dadd_rn, double, +)
HIPGEN_ROUNDED(dsub_rn, double, -)
HIPGEN_ROUNDED(dmul_rn, double, *)
#undef HIPGEN_ROUNDED
#endif

#endif
