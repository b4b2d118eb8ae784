// Arithmetic that rounds down, up or towards zero, which HIP lacks.
//
// Each function takes the result rounded to nearest, finds exactly on which side of it the true value
// lies, and steps to the neighbour if the direction asks for that. Fast-math options defeat this.
#ifndef HIPGEN_DIRECTED_ROUNDING_H
#define HIPGEN_DIRECTED_ROUNDING_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>
#include <math.h>

namespace hipgen {
namespace directed {

enum direction { rd, ru, rz };

HIPGEN_EVERYWHERE int sign(double x) { return (x > 0) - (x < 0); }

// Leaves the rounded sum in `a`, and what the rounding lost in `b`.
HIPGEN_EVERYWHERE void add_exactly(double& a, double& b) {
#pragma clang fp contract(off)
  const double sum = a + b, b_part = sum - a;
  b = (a - (sum - b_part)) + (b - b_part);
  a = sum;
}

// The sign of a * b + c - close, for finite values. The product of two floats is exact in double.
HIPGEN_EVERYWHERE int excess(float a, float b, float c, float close) {
  double sum = double(a) * b, lost = c;
  add_exactly(sum, lost);
  return sum != close ? sign(sum - close) : sign(lost);
}

// `close` is the rounded a * b + c, or c is zero and `close` is near the product.
HIPGEN_EVERYWHERE int excess(double a, double b, double c, double close) {
#pragma clang fp contract(off)
  if (a == 0 || b == 0) return sign(c - close);

  // Scaled so that the product is about one, nothing overflows or underflows.
  int a_exponent, b_exponent, c_exponent;
  a = frexp(a, &a_exponent);
  b = frexp(b, &b_exponent);
  c = frexp(c, &c_exponent);
  const int scale = a_exponent + b_exponent, negligible = 200;
  const int gap = c_exponent - scale;
  if (c != 0 && gap > negligible) return sign(a * b);

  double terms[] = {fma(a, b, -(a * b)), a * b, ldexp(c, gap < -negligible ? -negligible : gap),
                    -ldexp(close, -scale)};
  // Afterwards the terms have the same sum, and each outweighs all before it unless it is zero.
  for (int next = 2; next < 4; ++next) {
    for (int i = 0; i < next; ++i) add_exactly(terms[next], terms[i]);
  }
  int result = 0;
  for (const double term : terms) result = term != 0 ? sign(term) : result;
  return result;
}

// `side` is the sign of the true value minus `nearest`.
template <class T>
HIPGEN_EVERYWHERE T step(T nearest, int side, direction to) {
  const int wanted = to == ru ? 1 : to == rd ? -1 : -sign(nearest);
  if (side == 0 || side != wanted) return nearest;
  const T beyond = side * T(INFINITY);
  const T next = sizeof(T) == sizeof(float) ? T(nextafterf(float(nearest), float(beyond)))
                                            : T(nextafter(double(nearest), double(beyond)));
  return next == 0 ? 0 * nearest : next;  // ROCm 5 drops the sign of this zero.
}

template <class T>
HIPGEN_EVERYWHERE bool is_finite(T x) {
  return __builtin_isfinite(x);
}

HIPGEN_EVERYWHERE float fused(float a, float b, float c) { return fmaf(a, b, c); }
HIPGEN_EVERYWHERE double fused(double a, double b, double c) { return fma(a, b, c); }
HIPGEN_EVERYWHERE float root(float x) { return sqrtf(x); }
HIPGEN_EVERYWHERE double root(double x) { return sqrt(x); }

template <class T>
HIPGEN_EVERYWHERE T multiply_add(T a, T b, T c, direction to) {
  const T nearest = fused(a, b, c);
  if (!is_finite(a) || !is_finite(b) || !is_finite(c)) return nearest;
  const int side = is_finite(nearest) ? excess(a, b, c, nearest) : -sign(nearest);
  if (side == 0 && nearest == 0 && to == rd) {
    // Rounding down, an exact zero is positive only if both of its terms are.
    const bool negative_product = bool(__builtin_signbit(a)) != bool(__builtin_signbit(b));
    return negative_product || __builtin_signbit(c) ? T(-0.0) : T(0);
  }
  return step(nearest, side, to);
}

template <class T>
HIPGEN_EVERYWHERE T multiply(T a, T b, direction to) {
  return multiply_add(a, b, to == rd ? T(0) : T(-0.0), to);  // the zero that changes no sign
}

template <class T>
HIPGEN_EVERYWHERE T divide(T a, T b, direction to) {
  const T nearest = a / b;
  if (!is_finite(a) || !is_finite(b) || b == 0) return nearest;
  return step(nearest, is_finite(nearest) ? -excess(nearest, b, T(0), a) * sign(b) : -sign(nearest), to);
}

template <class T>
HIPGEN_EVERYWHERE T square_root(T x, direction to) {
  const T nearest = root(x);
  return is_finite(nearest) ? step(nearest, -excess(nearest, nearest, T(0), x), to) : nearest;
}

}  // namespace directed
}  // namespace hipgen

#define HIPGEN_DIRECTED(T, name, parameters, operation, ...) \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T name parameters { return hipgen::directed::operation<T>(__VA_ARGS__); }
#define HIPGEN_ROUND(T, letter, fused, to)                                                           \
  HIPGEN_DIRECTED(T, __##letter##add_##to, (T a, T b), multiply_add, a, 1, b, hipgen::directed::to)  \
  HIPGEN_DIRECTED(T, __##letter##sub_##to, (T a, T b), multiply_add, a, 1, -b, hipgen::directed::to) \
  HIPGEN_DIRECTED(T, __##letter##mul_##to, (T a, T b), multiply, a, b, hipgen::directed::to)         \
  HIPGEN_DIRECTED(T, __##letter##div_##to, (T a, T b), divide, a, b, hipgen::directed::to)           \
  HIPGEN_DIRECTED(T, __##letter##rcp_##to, (T x), divide, 1, x, hipgen::directed::to)                \
  HIPGEN_DIRECTED(T, __##letter##sqrt_##to, (T x), square_root, x, hipgen::directed::to)             \
  HIPGEN_DIRECTED(T, __##fused##_##to, (T a, T b, T c), multiply_add, a, b, c, hipgen::directed::to)
HIPGEN_ROUND(float, f, fmaf, rd)
HIPGEN_ROUND(float, f, fmaf, ru)
HIPGEN_ROUND(float, f, fmaf, rz)
HIPGEN_ROUND(double, d, fma, rd)
HIPGEN_ROUND(double, d, fma, ru)
HIPGEN_ROUND(double, d, fma, rz)
#undef HIPGEN_ROUND
#undef HIPGEN_DIRECTED

#endif
#endif
