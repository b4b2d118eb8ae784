// Operations on all bytes or halves of a word at once, with AMD's own instructions where the target has them.
#ifndef HIPGEN_SIMD_INSTRUCTIONS_H
#define HIPGEN_SIMD_INSTRUCTIONS_H

#include <type_traits>

#include "../platform.h"

#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx940__) ||         \
    defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__) || \
    defined(__gfx1011__) || defined(__gfx1012__) || defined(__gfx1030__) || defined(__gfx1031__) ||     \
    defined(__gfx1032__) || defined(__gfx1033__) || defined(__gfx1034__) || defined(__gfx1035__) ||     \
    defined(__gfx1036__) || defined(__gfx10_3_generic__)
#define HIPGEN_HAS_DOT4 1
#elif defined(__GFX11__) || defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx12_generic__)
#define HIPGEN_HAS_MIXED_DOT4 1
#endif

namespace hipgen {
namespace simd {

template <class Word, class Vector>
HIPGEN_EVERYWHERE Word word(const Vector& vector) {
  Word bits;
  __builtin_memcpy(&bits, static_cast<const void*>(&vector), sizeof bits);
  return bits;
}

template <int Bits>
struct whole_word {
  using signed_lane = typename std::conditional<Bits == 8, signed char, short>::type;
  using unsigned_lane = typename std::make_unsigned<signed_lane>::type;
  typedef signed_lane signed_lanes __attribute__((ext_vector_type(32 / Bits)));
  typedef unsigned_lane unsigned_lanes __attribute__((ext_vector_type(32 / Bits)));

  // The lowest and the highest bit of each lane.
  static constexpr unsigned ones = ~0u / ((1u << Bits) - 1), tops = ones << (Bits - 1);

  static HIPGEN_EVERYWHERE signed_lanes as_signed(unsigned x) { return __builtin_bit_cast(signed_lanes, x); }
  static HIPGEN_EVERYWHERE unsigned_lanes as_unsigned(unsigned x) {
    return __builtin_bit_cast(unsigned_lanes, x);
  }

  // Halves have instructions. Bytes are added without their highest bits, so that no carry leaves a lane.
  static HIPGEN_EVERYWHERE unsigned add(unsigned a, unsigned b) {
    if (Bits == 16) return __builtin_bit_cast(unsigned, as_unsigned(a) + as_unsigned(b));
    return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
  }

  static HIPGEN_EVERYWHERE unsigned subtract(unsigned a, unsigned b) {
    if (Bits == 16) return __builtin_bit_cast(unsigned, as_unsigned(a) - as_unsigned(b));
    return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops);
  }

  static HIPGEN_EVERYWHERE unsigned halved(unsigned x) { return (x & ~ones) >> 1; }

  // 1 or 0 in each lane.
  static HIPGEN_EVERYWHERE unsigned is_not_zero(unsigned x) {
    return (((x & ~tops) + ~tops) | x) >> (Bits - 1) & ones;
  }

  // Turns each lane that is 1 into all ones.
  static HIPGEN_EVERYWHERE unsigned filled(unsigned x) { return (x << Bits) - x; }

  // The sum of the unsigned lanes' distances.
  static HIPGEN_EVERYWHERE unsigned distance(unsigned a, unsigned b) {
#ifdef __HIP_DEVICE_COMPILE__
    return Bits == 8 ? __builtin_amdgcn_sad_u8(a, b, 0) : __builtin_amdgcn_sad_u16(a, b, 0);
#else
    unsigned sum = 0;
    for (int lane = 0; lane < 32 / Bits; ++lane)
      sum += __builtin_abs(as_unsigned(a)[lane] - as_unsigned(b)[lane]);
    return sum;
#endif
  }
};

template <class Bytes>
HIPGEN_EVERYWHERE unsigned sum_of_products(Bytes a, Bytes b) {
  return static_cast<unsigned>(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}

HIPGEN_EVERYWHERE int dot_product(int a, int b, int sum) {
#if defined(HIPGEN_HAS_DOT4)
  return __builtin_amdgcn_sdot4(a, b, sum, false);
#elif defined(HIPGEN_HAS_MIXED_DOT4)
  return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
#else
  return static_cast<int>(sum + sum_of_products(whole_word<8>::as_signed(a), whole_word<8>::as_signed(b)));
#endif
}

HIPGEN_EVERYWHERE unsigned dot_product(unsigned a, unsigned b, unsigned sum) {
#if defined(HIPGEN_HAS_DOT4) || defined(HIPGEN_HAS_MIXED_DOT4)
  return __builtin_amdgcn_udot4(a, b, sum, false);
#else
  return sum + sum_of_products(whole_word<8>::as_unsigned(a), whole_word<8>::as_unsigned(b));
#endif
}

}  // namespace simd
}  // namespace hipgen

#endif
