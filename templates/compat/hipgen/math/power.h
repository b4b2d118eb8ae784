// CUDA computes pow(float, int) in double, as C++11 asks. HIP has kept the older overload for float.
#ifndef HIPGEN_POWER_H
#define HIPGEN_POWER_H

#include <hip/hip_runtime.h>

#include "../platform.h"

HIPGEN_CORRECTED __device__ inline double pow(float base, int exponent) {
  const double wide = base;
  return __builtin_constant_p(exponent) && exponent == 2 ? wide * wide : pow(wide, exponent);
}

namespace std {
using ::pow;
}

#endif
