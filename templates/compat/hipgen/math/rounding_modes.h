// The functions that take a cudaRoundMode as an argument, and the other name of the rounded multiply-add.
#ifndef HIPGEN_ROUNDING_MODES_H
#define HIPGEN_ROUNDING_MODES_H

#include "../platform.h"

#ifndef HIPGEN_ON_NVIDIA
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
#endif

#ifdef HIPGEN_AMD_COMPILER
#include "directed_conversions.h"
#include "directed_rounding.h"
#include "unfused_operations.h"

#define HIPGEN_IN_MODE(nearest, name, ...)                \
  (mode == cudaRoundNearest  ? nearest##_rn(__VA_ARGS__)  \
   : mode == cudaRoundZero   ? __##name##_rz(__VA_ARGS__) \
   : mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__) \
                             : __##name##_rd(__VA_ARGS__))

#define HIPGEN_OPERATION(name)                                                                               \
  HIPGEN_FALLBACK __device__ inline double name(double a, double b, cudaRoundMode mode = cudaRoundNearest) { \
    return HIPGEN_IN_MODE(hipgen_##name, name, a, b);                                                        \
  }
HIPGEN_OPERATION(dadd)
HIPGEN_OPERATION(dsub)
HIPGEN_OPERATION(dmul)

HIPGEN_FALLBACK __device__ inline double fma(double a, double b, double c, cudaRoundMode mode) {
  return HIPGEN_IN_MODE(__fma, fma, a, b, c);
}

#define HIPGEN_CONVERSION(To, name, From, usual)                                  \
  HIPGEN_FALLBACK __device__ inline To name(From x, cudaRoundMode mode = usual) { \
    return HIPGEN_IN_MODE(__##name, name, x);                                     \
  }
HIPGEN_CONVERSION(int, double2int, double, cudaRoundZero)
HIPGEN_CONVERSION(unsigned, double2uint, double, cudaRoundZero)
HIPGEN_CONVERSION(long long, double2ll, double, cudaRoundZero)
HIPGEN_CONVERSION(unsigned long long, double2ull, double, cudaRoundZero)
HIPGEN_CONVERSION(double, ll2double, long long, cudaRoundNearest)
HIPGEN_CONVERSION(double, ull2double, unsigned long long, cudaRoundNearest)

// These are exact in every mode.
HIPGEN_FALLBACK __device__ inline double int2double(int x, cudaRoundMode = cudaRoundNearest) { return x; }
HIPGEN_FALLBACK __device__ inline double uint2double(unsigned x, cudaRoundMode = cudaRoundNearest) {
  return x;
}
HIPGEN_FALLBACK __device__ inline double float2double(float x, cudaRoundMode = cudaRoundNearest) { return x; }

#define HIPGEN_IEEE(to)                                                                 \
  HIPGEN_FALLBACK __device__ inline float __fmaf_ieee_##to(float a, float b, float c) { \
    return __fmaf_##to(a, b, c);                                                        \
  }
HIPGEN_IEEE(rn)
HIPGEN_IEEE(rd)
HIPGEN_IEEE(ru)
HIPGEN_IEEE(rz)

#undef HIPGEN_IEEE
#undef HIPGEN_CONVERSION
#undef HIPGEN_OPERATION
#undef HIPGEN_IN_MODE

#endif
#endif
