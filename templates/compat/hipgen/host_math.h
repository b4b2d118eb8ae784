// Functions that nvcc also gives host code, and HIP to device code only.
#ifndef HIPGEN_HOST_MATH_H
#define HIPGEN_HOST_MATH_H

#include "platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <math.h>

// Clang overloads on host and device, so these stand beside HIP's.
HIPGEN_FALLBACK inline float rsqrtf(float x) {
  return static_cast<float>(1.0 / sqrt(static_cast<double>(x)));
}
HIPGEN_FALLBACK inline double rsqrt(double x) { return 1.0 / sqrt(x); }
HIPGEN_FALLBACK inline float rsqrt(float x) { return rsqrtf(x); }
HIPGEN_FALLBACK inline float rcbrtf(float x) {
  return static_cast<float>(1.0 / cbrt(static_cast<double>(x)));
}
HIPGEN_FALLBACK inline double rcbrt(double x) { return 1.0 / cbrt(x); }
HIPGEN_FALLBACK inline double normcdf(double x) { return 0.5 * erfc(-x * sqrt(0.5)); }
HIPGEN_FALLBACK inline float normcdff(float x) { return static_cast<float>(normcdf(static_cast<double>(x))); }

#endif
#endif
