// Integer intrinsics with CUDA's types and values. HIP's __popc is unsigned, so that a difference of two
// counts is never negative; its __ffs refuses a long; and the averages of ROCm 5 are wrong.
#ifndef HIPGEN_INTEGERS_H
#define HIPGEN_INTEGERS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#define HIPGEN_INTEGER HIPGEN_CORRECTED HIPGEN_EVERYWHERE

HIPGEN_INTEGER int __popc(unsigned x) { return __builtin_popcount(x); }
HIPGEN_INTEGER int __popcll(unsigned long long x) { return __builtin_popcountll(x); }

#define HIPGEN_FIRST_SET(T)                                                    \
  HIPGEN_INTEGER int __ffs(T x) { return __builtin_ffs(static_cast<int>(x)); } \
  HIPGEN_INTEGER int __ffsll(T x) { return __builtin_ffsll(static_cast<long long>(x)); }
HIPGEN_FIRST_SET(int)
HIPGEN_FIRST_SET(unsigned)
HIPGEN_FIRST_SET(long)
HIPGEN_FIRST_SET(unsigned long)
HIPGEN_FIRST_SET(long long)
HIPGEN_FIRST_SET(unsigned long long)
#undef HIPGEN_FIRST_SET

// The position of the set bit that is `offset` set bits above or below `base`, which counts as the first.
HIPGEN_INTEGER unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += step) {
    if ((mask >> position & 1) && (offset -= step) == 0) return position;
  }
  return ~0u;
}

HIPGEN_INTEGER unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

// HIP's overflows where the difference needs all 32 bits.
HIPGEN_INTEGER unsigned __sad(int x, int y, unsigned sum) {
  return unsigned(x > y ? x : y) - unsigned(x > y ? y : x) + sum;
}

// Not for the host, where a call with two halves would find only this one on ROCm 5.
HIPGEN_CORRECTED __device__ inline int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
HIPGEN_INTEGER int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
HIPGEN_INTEGER unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
HIPGEN_INTEGER unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#undef HIPGEN_INTEGER

#endif
#endif
