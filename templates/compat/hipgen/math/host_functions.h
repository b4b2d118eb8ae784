// Functions that nvcc also gives host code and HIP to device code only, and their overloads for float.
#ifndef HIPGEN_HOST_MATH_H
#define HIPGEN_HOST_MATH_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <math.h>
#include <string.h>

#include <type_traits>

namespace hipgen {

// sin(pi * (x + quarter_turns / 2)), exact where that is 0 or 1.
inline double sine_of_turns(double x, int quarter_turns) {
  if (!isfinite(x)) return x - x;
  const double within = fmod(x, 2.0), quarters = rint(2 * within), angle = M_PI * (within - quarters / 2);
  const int quadrant = static_cast<int>(quarters) + quarter_turns;
  const double magnitude = quadrant & 1 ? cos(angle) : sin(angle);
  return quadrant & 2 ? 0.0 - magnitude : magnitude;
}

// The x in [0, 28] at which the monotonic `function` has the value y, by bisection of its bits.
inline double inverse(double (*function)(double), double y) {
  const bool rises = function(1) > function(0);
  unsigned long long bits = 0;
  double x = 0;
  for (unsigned long long bit = 1ull << 62; bit != 0; bit >>= 1) {
    const unsigned long long more = bits | bit;
    double tried;
    memcpy(&tried, &more, sizeof tried);
    if (tried <= 28 && (rises ? function(tried) <= y : function(tried) >= y)) bits = more, x = tried;
  }
  return x;
}

inline double inverse_erfc(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
  if (y > 1) return -inverse_erfc(2 - y);
  return y < 0.5 ? inverse(::erfc, y) : inverse(::erf, 1 - y);
}

inline double inverse_erf(double y) {
  return copysign(fabs(y) < 0.5 ? inverse(::erf, fabs(y)) : inverse_erfc(1 - fabs(y)), y);
}

// exp(x * x) * erfc(x). Where the second factor would underflow, a continued fraction gives the product.
inline double scaled_erfc(double x) {
  if (!(x > 25)) return exp(x * x) * erfc(x);
  double fraction = x;
  for (int depth = 8; depth > 0; --depth) fraction = x + 0.5 * depth / fraction;
  return 1 / (sqrt(M_PI) * fraction);
}

}  // namespace hipgen

// Clang overloads on host and device, so these stand beside HIP's.
#define HIPGEN_ON_THE_HOST(name, value)                          \
  HIPGEN_FALLBACK inline double name(double x) { return value; } \
  HIPGEN_FALLBACK inline float name##f(float x) { return static_cast<float>(name(static_cast<double>(x))); }
HIPGEN_ON_THE_HOST(rsqrt, 1.0 / sqrt(x))
HIPGEN_ON_THE_HOST(rcbrt, 1.0 / cbrt(x))
HIPGEN_ON_THE_HOST(sinpi, hipgen::sine_of_turns(x, 0))
HIPGEN_ON_THE_HOST(cospi, hipgen::sine_of_turns(x, 1))
HIPGEN_ON_THE_HOST(erfinv, hipgen::inverse_erf(x))
HIPGEN_ON_THE_HOST(erfcinv, hipgen::inverse_erfc(x))
HIPGEN_ON_THE_HOST(erfcx, hipgen::scaled_erfc(x))
HIPGEN_ON_THE_HOST(normcdf, 0.5 * erfc(-x * sqrt(0.5)))
HIPGEN_ON_THE_HOST(normcdfinv, -sqrt(2.0) * hipgen::inverse_erfc(2 * x))
#undef HIPGEN_ON_THE_HOST

HIPGEN_FALLBACK inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x), *cosine = cospi(x);
}
HIPGEN_FALLBACK inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x), *cosine = cospif(x);
}

// Without these a float would be computed, and returned, as a double. Variadic, so that the project's
// own template of the name is preferred.
#define HIPGEN_FOR_FLOAT(name)                                                                               \
  template <class... T>                                                                                      \
  HIPGEN_EVERYWHERE typename std::enable_if<std::is_same<void(T...), void(float)>::value, float>::type name( \
      T... x) {                                                                                              \
    return name##f(x...);                                                                                    \
  }
HIPGEN_FOR_FLOAT(rsqrt)
HIPGEN_FOR_FLOAT(rcbrt)
HIPGEN_FOR_FLOAT(exp10)
HIPGEN_FOR_FLOAT(sinpi)
HIPGEN_FOR_FLOAT(cospi)
HIPGEN_FOR_FLOAT(erfinv)
HIPGEN_FOR_FLOAT(erfcinv)
HIPGEN_FOR_FLOAT(erfcx)
HIPGEN_FOR_FLOAT(normcdf)
HIPGEN_FOR_FLOAT(normcdfinv)
#undef HIPGEN_FOR_FLOAT

HIPGEN_FALLBACK HIPGEN_EVERYWHERE void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}
HIPGEN_FALLBACK HIPGEN_EVERYWHERE void sincospi(float x, float* sine, float* cosine) {
  sincospif(x, sine, cosine);
}

#endif
#endif
