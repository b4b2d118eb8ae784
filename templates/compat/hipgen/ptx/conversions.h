// PTX's cvt between floating-point formats and integers.
#ifndef HIPGEN_PTX_CONVERSIONS_H
#define HIPGEN_PTX_CONVERSIONS_H

#include "formats.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../math/directed_conversions.h"

namespace hipgen_ptx {

namespace conversion = hipgen::conversion;

HIPGEN_PTX_INLINE conversion::direction rounding(modifiers m) {
  return m & (_rz | _rzi)   ? conversion::rz
         : m & (_rm | _rmi) ? conversion::rd
         : m & (_rp | _rpi) ? conversion::ru
                            : conversion::rn;
}

// In cvt, .ftz applies to floats alone, and not even to those that become halves.
template <class T>
HIPGEN_PTX_INLINE modifiers as_applies_to(modifiers m) {
  return sizeof(T) == 4 ? m : m & ~_ftz;
}

template <class To, class From>
HIPGEN_PTX_INLINE To op_to_integer(modifiers m, From from) {
  const real<From> x = operand(as_applies_to<From>(m), from);
  if (x != x) return sizeof(To) == 8 || sizeof(From) == 8 ? To(1ull << (width<To>() - 1)) : To(0);
  return conversion::to_integer<To>(x, rounding(m));
}

template <class To, class Number>
HIPGEN_PTX_INLINE To op_from_number(modifiers m, Number x) {
  To close = nearest(sizeof(To) == 2 ? conversion::odd_float(x) : real<To>(x), To());
  close = conversion::directed(close, widened(close), x, rounding(m));
  const bool is_infinite = (op_bits(close) & format<To>::magnitude) == format<To>::infinity;
  return finished(as_applies_to<To>(m), m & _satfinite && is_infinite ? op_as<To>(op_bits(close) - 1) : close);
}

template <class To, class From>
HIPGEN_PTX_INLINE To op_convert(modifiers m, From from) {
  return op_from_number<To>(m, operand(sizeof(To) == 2 ? 0 : as_applies_to<From>(m), from));
}

template <class T>
HIPGEN_PTX_INLINE T op_round_to_whole(modifiers m, T from) {
  const real<T> x = operand(as_applies_to<T>(m), from);
  return result<T>(m & _sat, m & _rzi ? conversion::whole(x, x < 0 ? conversion::ru : conversion::rd)
                                      : conversion::whole(x, rounding(m)));
}

// A tf32 is a float whose low 13 bits are zero.
HIPGEN_PTX_INLINE _u32 op_to_tf32(modifiers m, float x) {
  const _u32 bits = op_bits(x), dropped = 0x1fff;
  if (x != x) return m & _rna ? bits & ~dropped : 0x7fffe000;
  if (m & _relu && x <= 0) return 0;
  const _u32 step = m & _rna ? 0x1000 : m & _rz ? 0 : 0xfff + (bits >> 13 & 1), rounded = (bits + step) & ~dropped;
  const bool is_infinite = (rounded & format<float>::magnitude) == format<float>::infinity;
  return m & _satfinite && is_infinite ? rounded - (dropped + 1) : rounded;
}

}  // namespace hipgen_ptx

#endif
#endif
