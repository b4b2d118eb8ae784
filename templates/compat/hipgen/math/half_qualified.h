// Lets a qualified call such as ::hlog(x) find the functions of half.
//
// Before ROCm 7 they stand in an unnamed namespace, which such a call searches only if the global namespace
// has no function of the name. Those of bfloat16 are global, so each gets a global one for half that
// forwards.
#ifndef HIPGEN_HALF_QUALIFIED_H
#define HIPGEN_HALF_QUALIFIED_H

#include <hip/hip_fp16.h>

#include "../platform.h"

#define HIPGEN_FORWARD(Result, name, parameters, arguments) \
  HIPGEN_FALLBACK __device__ inline Result name parameters { return name arguments; }
#define HIPGEN_UNARY(one, two)                 \
  HIPGEN_FORWARD(__half, one, (__half x), (x)) \
  HIPGEN_FORWARD(__half2, two, (__half2 x), (x))
#define HIPGEN_BINARY(one, two)                             \
  HIPGEN_FORWARD(__half, one, (__half x, __half y), (x, y)) \
  HIPGEN_FORWARD(__half2, two, (__half2 x, __half2 y), (x, y))

HIPGEN_UNARY(hceil, h2ceil)
HIPGEN_UNARY(hfloor, h2floor)
HIPGEN_UNARY(hrint, h2rint)
HIPGEN_UNARY(htrunc, h2trunc)
HIPGEN_UNARY(hsin, h2sin)
HIPGEN_UNARY(hcos, h2cos)
HIPGEN_UNARY(hexp, h2exp)
HIPGEN_UNARY(hexp2, h2exp2)
HIPGEN_UNARY(hexp10, h2exp10)
HIPGEN_UNARY(hlog, h2log)
HIPGEN_UNARY(hlog2, h2log2)
HIPGEN_UNARY(hlog10, h2log10)
HIPGEN_UNARY(hrcp, h2rcp)
HIPGEN_UNARY(hrsqrt, h2rsqrt)
HIPGEN_UNARY(hsqrt, h2sqrt)
HIPGEN_UNARY(__habs, __habs2)
HIPGEN_UNARY(__hneg, __hneg2)
HIPGEN_BINARY(__hadd, __hadd2)
HIPGEN_BINARY(__hsub, __hsub2)
HIPGEN_BINARY(__hmul, __hmul2)
HIPGEN_BINARY(__hdiv, __h2div)
HIPGEN_FORWARD(__half, __hfma, (__half x, __half y, __half z), (x, y, z))
HIPGEN_FORWARD(__half2, __hfma2, (__half2 x, __half2 y, __half2 z), (x, y, z))
HIPGEN_FORWARD(short, __half_as_short, (__half x), (x))
HIPGEN_FORWARD(unsigned short, __half_as_ushort, (__half x), (x))
HIPGEN_FORWARD(__half, __short_as_half, (short x), (x))
HIPGEN_FORWARD(__half, __ushort_as_half, (unsigned short x), (x))
HIPGEN_FORWARD(float, __low2float, (__half2 x), (x))
HIPGEN_FORWARD(float, __high2float, (__half2 x), (x))
HIPGEN_FORWARD(__half2, __lowhigh2highlow, (__half2 x), (x))

#undef HIPGEN_BINARY
#undef HIPGEN_UNARY
#undef HIPGEN_FORWARD

#endif
