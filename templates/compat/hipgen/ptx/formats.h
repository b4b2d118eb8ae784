// PTX's floating-point formats. Halves and bfloat16 are computed as floats, and rounded once more.
#ifndef HIPGEN_PTX_FORMATS_H
#define HIPGEN_PTX_FORMATS_H

#include "registers.h"

#ifdef HIPGEN_AMD_COMPILER
namespace hipgen_ptx {

template <class T>
struct format {
  using word = bits_of<T>;
  static constexpr int fraction_bits =
      sizeof(T) == 8 ? 52 : sizeof(T) == 4 ? 23 : std::is_same<T, _f16>::value ? 10 : 7;
  static constexpr word sign = word(1) << (width<T>() - 1), magnitude = sign - 1;
  static constexpr word least_normal = word(1) << fraction_bits, infinity = sign - least_normal;
};

template <class T>
using real = typename std::conditional<sizeof(T) == 8, double, float>::type;

HIPGEN_PTX_INLINE double widened(double x) { return x; }
HIPGEN_PTX_INLINE float widened(float x) { return x; }
HIPGEN_PTX_INLINE float widened(_f16 x) { return float(__builtin_bit_cast(_Float16, x)); }
HIPGEN_PTX_INLINE float widened(_bf16 x) { return op_as<float>(_u32(x.bits) << 16); }

// The second argument only chooses the format.
HIPGEN_PTX_INLINE double nearest(double x, double) { return x; }
HIPGEN_PTX_INLINE float nearest(float x, float) { return x; }
HIPGEN_PTX_INLINE _f16 nearest(float x, _f16) { return __builtin_bit_cast(_f16, _Float16(x)); }
HIPGEN_PTX_INLINE _bf16 nearest(float x, _bf16) {
  const _u32 bits = op_bits(x);
  return {_u16(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
}

template <class T>
HIPGEN_PTX_INLINE T not_a_number() {
  return op_as<T>(format<T>::magnitude);
}

template <class T>
HIPGEN_PTX_INLINE T flushed(modifiers m, T x) {
  return m & _ftz && !(op_bits(x) & format<T>::infinity) ? op_as<T>(op_bits(x) & format<T>::sign) : x;
}

template <class T>
HIPGEN_PTX_INLINE real<T> operand(modifiers m, T x) {
  return widened(flushed(m, x));
}

// Applies .ftz, .sat and .relu to a rounded result.
template <class T>
HIPGEN_PTX_INLINE T finished(modifiers m, T x) {
  x = flushed(m, x);
  const real<T> value = widened(x);
  if (m & _sat) return value >= 1 ? nearest(real<T>(1), T()) : value > 0 ? x : T();
  return m & _relu && value <= 0 ? T() : x;
}

template <class T>
HIPGEN_PTX_INLINE T result(modifiers m, real<T> x) {
  return finished(m, nearest(x, T()));
}

}  // namespace hipgen_ptx

#endif
#endif
