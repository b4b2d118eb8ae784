/* HIP squares the parts of a complex number as they are, which in float overflows from 2e19 and
   underflows below 1e-19. CUDA scales them first. For C and C++. */
#ifndef HIPGEN_COMPLEX_SCALED_H
#define HIPGEN_COMPLEX_SCALED_H

#include <hip/hip_runtime.h>
#include <math.h>

#include "../platform.h"

#define HIPGEN_SCALED(f, Real, Complex)                                                  \
  static HIPGEN_EVERYWHERE Real hipgen_cabs##f(Complex z) { return hypot##f(z.x, z.y); } \
  static HIPGEN_EVERYWHERE Complex hipgen_cdiv##f(Complex a, Complex b) {                \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                \
    const Real ax = a.x * scale, ay = a.y * scale, bx = b.x * scale, by = b.y * scale;   \
    const Real norm = 1 / (bx * bx + by * by);                                           \
    return make_##Complex((ax * bx + ay * by) * norm, (ay * bx - ax * by) * norm);       \
  }
HIPGEN_SCALED(f, float, float2)
HIPGEN_SCALED(, double, double2)
#undef HIPGEN_SCALED

#endif
