// PTX's instructions on integers and bits.
#ifndef HIPGEN_PTX_INTEGERS_H
#define HIPGEN_PTX_INTEGERS_H

#include "registers.h"

#ifdef HIPGEN_AMD_COMPILER
namespace hipgen_ptx {

template <class T>
HIPGEN_PTX_INLINE T op_product(modifiers m, T a, T b) {
  using Wide = typename std::conditional<std::is_signed<T>::value, _s64, _u64>::type;
  using Widest = typename std::conditional<std::is_signed<T>::value, __int128, unsigned __int128>::type;
  using Whole = typename std::conditional<sizeof(T) == 8, Widest, Wide>::type;
  return m & _hi ? T(Whole(a) * Whole(b) >> width<T>()) : T(_u64(a) * _u64(b));
}

template <class T>
HIPGEN_PTX_INLINE T op_product24(modifiers m, T a, T b) {
  const _s64 whole = _s64(T(_u32(a) << 8) >> 8) * _s64(T(_u32(b) << 8) >> 8);
  return T(m & _hi ? whole >> 16 : whole);
}

template <class T>
HIPGEN_PTX_INLINE T op_sum(modifiers m, T a, T b) {
  return m & _sat ? op_saturate<T>(_s64(a) + _s64(b)) : T(_u64(a) + _u64(b));
}

// PTX defines no result for a zero divisor. These are the ones that NVIDIA's GPUs give.
template <class T>
HIPGEN_PTX_INLINE T op_quotient(T a, T b) {
  return b == 0 ? T(-1) : std::is_signed<T>::value && b == T(-1) ? T(0 - _u64(a)) : T(a / b);
}

template <class T>
HIPGEN_PTX_INLINE T op_remainder(T a, T b) {
  return b == 0 ? T(-1) : std::is_signed<T>::value && b == T(-1) ? T(0) : T(a % b);
}

template <class T>
HIPGEN_PTX_INLINE T op_distance(T a, T b) {
  return T(a < b ? _u64(b) - _u64(a) : _u64(a) - _u64(b));
}

template <class T>
HIPGEN_PTX_INLINE T op_rectify(modifiers m, T x) {
  return m & _relu && x <= 0 ? T(0) : x;
}

template <class T>
HIPGEN_PTX_INLINE bool op_compare_integers(modifiers m, T a, T b) {
  return holds(m, a, b);
}

template <class T>
HIPGEN_PTX_INLINE T op_shift_left(T x, _u32 by) {
  return by < width<T>() ? T(_u64(x) << by) : T(0);
}

template <class T>
HIPGEN_PTX_INLINE T op_shift_right(T x, _u32 by) {
  return T(by < width<T>() ? x >> by : x >> (width<T>() - 1) >> 1);
}

HIPGEN_PTX_INLINE _u32 op_shift_amount(modifiers m, _u32 by) { return m & _clamp ? (by < 32 ? by : 32) : by & 31; }

HIPGEN_PTX_INLINE _u32 op_funnel_left(modifiers m, _u32 low, _u32 high, _u32 by) {
  by = op_shift_amount(m, by);
  return by == 0 ? high : by == 32 ? low : high << by | low >> (32 - by);
}

HIPGEN_PTX_INLINE _u32 op_funnel_right(modifiers m, _u32 low, _u32 high, _u32 by) {
  by = op_shift_amount(m, by);
  return by == 0 ? low : by == 32 ? high : low >> by | high << (32 - by);
}

template <class T>
HIPGEN_PTX_INLINE _u32 op_leading_zeros(T x) {
  return x == 0 ? width<T>() : _u32(sizeof(T) == 8 ? __builtin_clzll(x) : __builtin_clz(_u32(x)));
}

template <class T>
HIPGEN_PTX_INLINE _u32 op_highest_bit(modifiers m, T x) {
  const bits_of<T> bits = op_bits(T(x > 0 || x == 0 ? x : ~x));
  return bits == 0 ? ~0u : m & _shiftamt ? op_leading_zeros(bits) : width<T>() - 1 - op_leading_zeros(bits);
}

template <class T>
HIPGEN_PTX_INLINE T op_reverse(T x) {
#ifdef __clang__
  return T(sizeof(T) == 8 ? __builtin_bitreverse64(x) : __builtin_bitreverse32(_u32(x)));
#else
  T reversed = 0;
  for (unsigned bit = 0; bit < width<T>(); ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
#endif
}

// The place of the set bit that is number `offset`, counted up or down from `base`.
HIPGEN_PTX_INLINE _u32 op_nth_set_bit(_u32 mask, _u32 base, _s32 offset) {
  if (op_bits(offset) == 1u << 31) return 0;  // as on NVIDIA's GPUs
  if (offset == 0) return base < 32 && mask >> base & 1 ? base : ~0u;
  _u32 left = op_bits(op_distance(offset, 0));
  for (_u32 place = base; place < 32; place += offset > 0 ? 1 : ~0u) {
    if (mask >> place & 1 && --left == 0) return place;
  }
  return ~0u;
}

template <class T>
HIPGEN_PTX_INLINE T low_bits(_u32 count) {
  return T(op_shift_left(T(1), count) - 1);
}

// The 32-bit forms read the low byte of a place or a length. The 64-bit forms read all of it.
template <class T>
HIPGEN_PTX_INLINE _u32 field_bound(_u32 bound) {
  return sizeof(T) == 8 ? bound : bound & 0xff;
}

template <class T>
HIPGEN_PTX_INLINE T op_extract_field(T x, _u32 place, _u32 length) {
  const T shifted = op_shift_right(x, field_bound<T>(place));
  length = field_bound<T>(length);
  if (!std::is_signed<T>::value) return T(op_bits(shifted) & low_bits<bits_of<T>>(length));
  const _u32 spare = length < width<T>() ? width<T>() - length : 0;
  return op_shift_right(op_shift_left(shifted, spare), spare);
}

template <class T>
HIPGEN_PTX_INLINE T op_insert_field(T field, T into, _u32 place, _u32 length) {
  const T mask = op_shift_left(low_bits<T>(field_bound<T>(length)), field_bound<T>(place));
  return (into & ~mask) | (op_shift_left(field, field_bound<T>(place)) & mask);
}

template <class T>
HIPGEN_PTX_INLINE T op_extend(modifiers m, T x, _u32 length) {
  return op_extract_field(x, 0, op_shift_amount(m, length));
}

HIPGEN_PTX_INLINE _u32 op_bit_mask(modifiers m, _u32 place, _u32 length) {
  return op_shift_left(low_bits<_u32>(op_shift_amount(m, length)), op_shift_amount(m, place));
}

HIPGEN_PTX_INLINE _u32 bit_select(_u32 chooser, _u32 ones, _u32 zeros) {
  return (chooser & ones) | (~chooser & zeros);
}

// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
HIPGEN_PTX_INLINE _u32 op_look_up(_u32 a, _u32 b, _u32 c, _u32 table) {
  _u32 by_c[4];
  for (int row = 0; row < 4; ++row) {
    by_c[row] = bit_select(c, 0 - (table >> (2 * row + 1) & 1), 0 - (table >> 2 * row & 1));
  }
  return bit_select(a, bit_select(b, by_c[3], by_c[2]), bit_select(b, by_c[1], by_c[0]));
}

// Each byte of `places` names one of the eight bytes.
HIPGEN_PTX_INLINE _u32 pick_bytes(_u32 low, _u32 high, _u32 places) {
#ifdef __HIP_DEVICE_COMPILE__
  return __builtin_amdgcn_perm(high, low, places);
#else
  _u32 picked = 0;
  for (int at = 0; at < 32; at += 8) picked |= _u32(_u8((_u64(high) << 32 | low) >> 8 * _u8(places >> at))) << at;
  return picked;
#endif
}

// The top bit of a nibble asks for the sign of the byte in all of its bits.
HIPGEN_PTX_INLINE _u32 op_permute(_u32 low, _u32 high, _u32 nibbles) {
  const _u32 pairs = (nibbles & 0xff) | (nibbles & 0xff00) << 8, spread = pairs | pairs << 4;
  const _u32 picked = pick_bytes(low, high, spread & 0x07070707);
  return bit_select((spread >> 3 & 0x01010101) * 0xff, (picked >> 7 & 0x01010101) * 0xff, picked);
}

// A mode of prmt is four sets of nibbles, of which the third operand chooses one.
HIPGEN_PTX_INLINE _u32 op_permute_in_mode(_u64 mode, _u32 low, _u32 high, _u32 choice) {
  return op_permute(low, high, _u32(mode >> 16 * (choice & 3)));
}

template <class T>
HIPGEN_PTX_INLINE _u32 piece(T x, _u32 index, _u32 bits) {
  return _u32(op_extract_field(x, index * bits, bits));
}

template <class A, class B>
HIPGEN_PTX_INLINE _u32 op_dot4(A a, B b, _u32 sum) {
  for (_u32 i = 0; i < 4; ++i) sum += piece(a, i, 8) * piece(b, i, 8);
  return sum;
}

template <class A, class B>
HIPGEN_PTX_INLINE _u32 op_dot2(modifiers m, A a, B b, _u32 sum) {
  for (_u32 i = 0; i < 2; ++i) sum += piece(a, i, 16) * piece(b, m & _hi ? i + 2 : i, 8);
  return sum;
}

// Saturates two numbers to `Bits` each, and shifts them into `rest` from below.
template <int Bits, bool Signed>
HIPGEN_PTX_INLINE _u32 op_pack_saturated(_s32 high, _s32 low, _u32 rest = 0) {
  const _s32 top = (1 << (Bits - Signed)) - 1, bottom = Signed ? ~top : 0;
  const _u32 mask = low_bits<_u32>(Bits);
  return op_shift_left(rest, 2 * Bits) | (_u32(clamped(high, bottom, top)) & mask) << Bits |
         (_u32(clamped(low, bottom, top)) & mask);
}

}  // namespace hipgen_ptx

#endif
#endif
