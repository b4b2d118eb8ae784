// clock() and clock64() in device code.
//
// The cycle counter of gfx11 has 20 bits, so a loop that waits for a million cycles would never end. The
// steady counter has 64 bits and counts at 100 MHz. Scaled, it counts like a GPU at 2.5 GHz.
#ifndef HIPGEN_CLOCKS_H
#define HIPGEN_CLOCKS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>
#include <time.h>

#ifdef __GFX11__
__device__ inline long long clock64() HIPGEN_CORRECTED { return wall_clock64() * 25; }
#endif

// HIP's has another result type.
__device__ inline clock_t clock() HIPGEN_CORRECTED { return clock64(); }

#endif
#endif
