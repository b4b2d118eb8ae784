// PTX's arithmetic on floats, doubles, halves and bfloat16.
#ifndef HIPGEN_PTX_FLOATS_H
#define HIPGEN_PTX_FLOATS_H

#include "formats.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../math/directed_rounding.h"

namespace hipgen_ptx {

namespace directed = hipgen::directed;

constexpr modifiers any_direction = _rz | _rm | _rp;

HIPGEN_PTX_INLINE directed::direction direction(modifiers m) {
  return m & _rz ? directed::rz : m & _rm ? directed::rd : directed::ru;
}

template <class T>
HIPGEN_PTX_INLINE T op_negate(modifiers m, T x) {
  return op_as<T>(op_bits(flushed(m, x)) ^ format<T>::sign);
}

template <class T>
HIPGEN_PTX_INLINE T op_magnitude(modifiers m, T x) {
  return op_as<T>(op_bits(flushed(m, x)) & format<T>::magnitude);
}

template <class T>
HIPGEN_PTX_INLINE T op_copy_sign(T from, T to) {
  return op_as<T>((op_bits(from) & format<T>::sign) | (op_bits(to) & format<T>::magnitude));
}

template <class T>
HIPGEN_PTX_INLINE T op_add(modifiers m, T a, T b) {
#pragma clang fp contract(off)
  const real<T> x = operand(m, a), y = operand(m, b);
  return result<T>(m, m & any_direction ? directed::multiply_add<real<T>>(x, 1, y, direction(m)) : x + y);
}

template <class T>
HIPGEN_PTX_INLINE T op_subtract(modifiers m, T a, T b) {
#pragma clang fp contract(off)
  const real<T> x = operand(m, a), y = operand(m, b);
  return result<T>(m, m & any_direction ? directed::multiply_add<real<T>>(x, 1, -y, direction(m)) : x - y);
}

template <class T>
HIPGEN_PTX_INLINE T product(modifiers m, T a, T b) {
#pragma clang fp contract(off)
  const real<T> x = operand(m, a), y = operand(m, b);
  return result<T>(m, m & any_direction ? directed::multiply(x, y, direction(m)) : x * y);
}

template <class T>
HIPGEN_PTX_INLINE T fused(modifiers m, T a, T b, T c) {
  const T x = operand(m, a), y = operand(m, b), z = operand(m, c);
  return finished(m, m & any_direction ? directed::multiply_add(x, y, z, direction(m)) : directed::fused(x, y, z));
}

// A float that lies halfway between two values of T may owe that to its own rounding. It then moves one step
// towards the true value, so that rounding it again gives what one rounding would.
template <class T>
HIPGEN_PTX_INLINE T fuse_narrow(modifiers m, T a, T b, T c) {
  const float x = operand(m, a), y = operand(m, b), z = operand(m, c);
  _u32 bits = op_bits(directed::fused(x, y, z));
  const _u32 below_halfway = (1u << (22 - format<T>::fraction_bits)) - 1;
  const float close = op_as<float>(bits);
  if (!(bits & below_halfway) && close != 0 && directed::is_finite(close)) {
    bits += _u32(directed::excess(x, y, z, close) * directed::sign(close));
  }
  return result<T>(m, op_as<float>(bits));
}

HIPGEN_PTX_INLINE _bf16 fused(modifiers m, _bf16 a, _bf16 b, _bf16 c) { return fuse_narrow(m, a, b, c); }

HIPGEN_PTX_INLINE _f16 fused(modifiers m, _f16 a, _f16 b, _f16 c) {
#ifdef __HIP_DEVICE_COMPILE__
  const _Float16 sum = __builtin_fmaf16(op_as<_Float16>(flushed(m, a).bits), op_as<_Float16>(flushed(m, b).bits),
                                        op_as<_Float16>(flushed(m, c).bits));
  return finished(m, __builtin_bit_cast(_f16, sum));
#else
  return fuse_narrow(m, a, b, c);
#endif
}

template <class T>
HIPGEN_PTX_INLINE T quotient(modifiers m, T a, T b) {
  const T x = operand(m, a), y = operand(m, b);
  return finished(m, m & any_direction ? directed::divide(x, y, direction(m)) : x / y);
}

// With .ftz, NVIDIA's GPUs round as if the exponent had no limit. So a result that is the least normal number
// becomes zero if the same operation, scaled by two, gives less than twice that.
template <class T, class Operation>
HIPGEN_PTX_INLINE T flushed_before_rounding(modifiers m, Operation operation) {
  const T rounded = operation(1);
  const bool is_tiny = m & _ftz && op_bits(op_magnitude(0, rounded)) == format<T>::least_normal &&
                       op_bits(op_magnitude(0, operation(2))) < 2 * format<T>::least_normal;
  return is_tiny ? op_copy_sign(rounded, T()) : rounded;
}

template <class T>
HIPGEN_PTX_INLINE T scaled(modifiers m, T x, int factor) {
  return factor == 1 ? x : op_add(m & _ftz, x, x);
}

#define HIPGEN_SCALED [=](int by) __attribute__((always_inline))

template <class T>
HIPGEN_PTX_INLINE T op_multiply(modifiers m, T a, T b) {
  return flushed_before_rounding<T>(m, HIPGEN_SCALED { return product(m, scaled(m, a, by), b); });
}

template <class T>
HIPGEN_PTX_INLINE T op_fuse(modifiers m, T a, T b, T c) {
  return flushed_before_rounding<T>(m, HIPGEN_SCALED { return fused(m, scaled(m, a, by), b, scaled(m, c, by)); });
}

template <class T>
HIPGEN_PTX_INLINE T op_divide(modifiers m, T a, T b) {
  return flushed_before_rounding<T>(m, HIPGEN_SCALED { return quotient(m, scaled(m, a, by), b); });
}
#undef HIPGEN_SCALED

template <class T>
HIPGEN_PTX_INLINE T op_root(modifiers m, T a) {
  const T x = operand(m, a);
  return finished(m, m & any_direction ? directed::square_root(x, direction(m)) : directed::root(x));
}

// The approximate instructions. AMD's own take subnormal numbers for zero, so they serve only with .ftz.

HIPGEN_PTX_INLINE float op_reciprocal(modifiers m, float x) {
  return m & _ftz ? flushed(m, __builtin_amdgcn_rcpf(flushed(m, x))) : 1 / x;
}

HIPGEN_PTX_INLINE float op_reciprocal_root(modifiers m, float x) {
  return m & _ftz ? __builtin_amdgcn_rsqf(flushed(m, x)) : rsqrtf(x);
}

HIPGEN_PTX_INLINE double op_reciprocal_root(modifiers m, double x) { return rsqrt(flushed(m, x)); }

// As on NVIDIA's GPUs, a divisor beyond 2^126 gives zero.
HIPGEN_PTX_INLINE float op_divide_quickly(modifiers m, float a, float b) {
  const float y = flushed(m, b), scale = __builtin_fabsf(y) < __FLT_MIN__ ? 16777216.0f : 1.0f;
  return flushed(m, flushed(m, a) * scale * op_reciprocal(_ftz, y * scale));
}

#define HIPGEN_APPROXIMATE(name, function)                 \
  template <class T>                                       \
  HIPGEN_PTX_INLINE T name(modifiers m, T x) {             \
    return result<T>(m, function(operand(m, x)));          \
  }
HIPGEN_APPROXIMATE(op_sine, __sinf)
HIPGEN_APPROXIMATE(op_cosine, __cosf)
HIPGEN_APPROXIMATE(op_logarithm, log2f)
HIPGEN_APPROXIMATE(op_power_of_two, exp2f)
HIPGEN_APPROXIMATE(op_tanh, tanhf)
#undef HIPGEN_APPROXIMATE

// `m` has _min or _max. Of two zeros, the negative one is the smaller.
template <class T>
HIPGEN_PTX_INLINE T op_extreme(modifiers m, T a, T b) {
  const bits_of<T> sign = m & _xorsign ? (op_bits(a) ^ op_bits(b)) & format<T>::sign : 0;
  a = m & _xorsign ? op_magnitude(m, a) : flushed(m, a);
  b = m & _xorsign ? op_magnitude(m, b) : flushed(m, b);
  const real<T> x = widened(a), y = widened(b);
  if (m & _NaN ? x != x || y != y : x != x && y != y) return not_a_number<T>();
  const bool is_less = x < y || (x == y && op_bits(a) & format<T>::sign);
  return op_as<T>(sign | op_bits(x != x ? b : y != y ? a : is_less == bool(m & _min) ? a : b));
}

template <class T>
HIPGEN_PTX_INLINE bool op_compare(modifiers m, T a, T b) {
  return holds(m, operand(m, a), operand(m, b));
}

template <class T>
HIPGEN_PTX_INLINE bool op_is_subnormal(T x) {
  return x != 0 && !(op_bits(x) & format<T>::infinity);
}

}  // namespace hipgen_ptx

#endif
#endif
