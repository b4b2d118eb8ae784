// CUDA's overloads of the Bessel functions for float. Without them the result would be a double.
#ifndef HIPGEN_BESSEL_H
#define HIPGEN_BESSEL_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <math.h>

#include <type_traits>

// They take nothing but a float, so that an integer still goes to the function for double.
#define HIPGEN_BESSEL(space, name, order, parameter)                                        \
  template <class T, typename std::enable_if<std::is_same<T, float>::value, int>::type = 0> \
  space float name(parameter) {                                                             \
    return name##f(order);                                                                  \
  }
#define HIPGEN_COMMA ,
HIPGEN_BESSEL(HIPGEN_EVERYWHERE, j0, x, T x)
HIPGEN_BESSEL(HIPGEN_EVERYWHERE, j1, x, T x)
HIPGEN_BESSEL(HIPGEN_EVERYWHERE, y0, x, T x)
HIPGEN_BESSEL(HIPGEN_EVERYWHERE, y1, x, T x)
HIPGEN_BESSEL(HIPGEN_EVERYWHERE, jn, n HIPGEN_COMMA x, int n HIPGEN_COMMA T x)
HIPGEN_BESSEL(HIPGEN_EVERYWHERE, yn, n HIPGEN_COMMA x, int n HIPGEN_COMMA T x)
HIPGEN_BESSEL(__device__ inline, cyl_bessel_i0, x, T x)
HIPGEN_BESSEL(__device__ inline, cyl_bessel_i1, x, T x)
#undef HIPGEN_COMMA
#undef HIPGEN_BESSEL

#endif
#endif
