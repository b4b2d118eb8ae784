// CUDA's integer functions on the four bytes or two halves of a 32-bit word.
#ifndef HIPGEN_SIMD_H
#define HIPGEN_SIMD_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#include "simd_instructions.h"

namespace hipgen {
namespace simd {

template <int Count, bool Signed>
struct lanes {
  static constexpr int bits = 32 / Count;
  static constexpr int ones = (1 << bits) - 1;
  static constexpr int lowest = Signed ? -(1 << (bits - 1)) : 0;
  static constexpr int highest = lowest + ones;

  static HIPGEN_EVERYWHERE int at(unsigned word, int lane) {
    const int value = static_cast<int>(word >> (lane * bits)) & ones;
    return value > highest ? value - ones - 1 : value;
  }

  static HIPGEN_EVERYWHERE int saturate(int value) {
    return value < lowest ? lowest : value > highest ? highest : value;
  }

  template <class Operation>
  static HIPGEN_EVERYWHERE unsigned each(unsigned a, unsigned b, Operation operation) {
    unsigned result = 0;
    for (int lane = 0; lane < Count; ++lane) {
      result |= static_cast<unsigned>(operation(at(a, lane), at(b, lane)) & ones) << (lane * bits);
    }
    return result;
  }
};

// The two halves of `a` times two bytes of `b`, from byte `first` on.
template <bool Signed>
HIPGEN_EVERYWHERE unsigned halves_by_bytes(unsigned a, unsigned b, int first) {
  using halves = lanes<2, Signed>;
  using bytes = lanes<4, Signed>;
  return static_cast<unsigned>(halves::at(a, 0) * bytes::at(b, first) +
                               halves::at(a, 1) * bytes::at(b, first + 1));
}

}  // namespace simd
}  // namespace hipgen

// `value` is one lane's result, from that lane's `a` and `b`.
#define HIPGEN_LANES(name, count, is_signed, value)                                    \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE unsigned name##count(unsigned x, unsigned y = 0) { \
    using lanes = hipgen::simd::lanes<count, is_signed>;                               \
    return lanes::each(x, y, [](int a, int b) { return (void)b, value; });             \
  }
#define HIPGEN_SIMD(name, is_signed, value) \
  HIPGEN_LANES(name, 2, is_signed, value)   \
  HIPGEN_LANES(name, 4, is_signed, value)
#define HIPGEN_EITHER_SIGN(name, value) \
  HIPGEN_SIMD(name##s, true, value)     \
  HIPGEN_SIMD(name##u, false, value)
#define HIPGEN_ORDER(name, sign)                   \
  HIPGEN_EITHER_SIGN(__vcmp##name, -int(a sign b)) \
  HIPGEN_EITHER_SIGN(__vset##name, int(a sign b))

HIPGEN_SIMD(__vabs, true, a < 0 ? -a : a)
HIPGEN_SIMD(__vabsss, true, lanes::saturate(a < 0 ? -a : a))
HIPGEN_SIMD(__vneg, true, -a)
HIPGEN_SIMD(__vnegss, true, lanes::saturate(-a))
HIPGEN_SIMD(__vavgs, true, (a + b + (a + b < 0 ? -1 : 1)) / 2)
HIPGEN_EITHER_SIGN(__vabsdiff, a > b ? a - b : b - a)
HIPGEN_ORDER(ge, >=)
HIPGEN_ORDER(gt, >)
HIPGEN_ORDER(le, <=)
HIPGEN_ORDER(lt, <)

// These work on the whole word at once.
#define HIPGEN_WORD(name, count, bits, value)                                      \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE unsigned name##count(unsigned a, unsigned b) { \
    using lanes = hipgen::simd::whole_word<bits>;                                  \
    return value;                                                                  \
  }
#define HIPGEN_WORDS(name, value) HIPGEN_WORD(name, 2, 16, value) HIPGEN_WORD(name, 4, 8, value)
#define HIPGEN_ELEMENTWISE(name, kind, operation) \
  HIPGEN_WORDS(                                   \
      name, __builtin_bit_cast(unsigned, __builtin_elementwise_##operation(lanes::kind(a), lanes::kind(b))))

HIPGEN_WORDS(__vadd, lanes::add(a, b))
HIPGEN_WORDS(__vsub, lanes::subtract(a, b))
HIPGEN_WORDS(__vhaddu, (a & b) + lanes::halved(a ^ b))
HIPGEN_WORDS(__vavgu, (a | b) - lanes::halved(a ^ b))
HIPGEN_WORDS(__vsetne, lanes::is_not_zero(a ^ b))
HIPGEN_WORDS(__vseteq, lanes::is_not_zero(a ^ b) ^ lanes::ones)
HIPGEN_WORDS(__vcmpne, lanes::filled(lanes::is_not_zero(a ^ b)))
HIPGEN_WORDS(__vcmpeq, ~lanes::filled(lanes::is_not_zero(a ^ b)))
HIPGEN_WORDS(__vsadu, lanes::distance(a, b))
HIPGEN_WORDS(__vsads, lanes::distance(a ^ lanes::tops, b ^ lanes::tops))
HIPGEN_ELEMENTWISE(__vaddss, as_signed, add_sat)
HIPGEN_ELEMENTWISE(__vaddus, as_unsigned, add_sat)
HIPGEN_ELEMENTWISE(__vsubss, as_signed, sub_sat)
HIPGEN_ELEMENTWISE(__vsubus, as_unsigned, sub_sat)
HIPGEN_ELEMENTWISE(__vmaxs, as_signed, max)
HIPGEN_ELEMENTWISE(__vmaxu, as_unsigned, max)
HIPGEN_ELEMENTWISE(__vmins, as_signed, min)
HIPGEN_ELEMENTWISE(__vminu, as_unsigned, min)

#define HIPGEN_DOT_PRODUCTS(T, Bytes, Halves, is_signed)                                                   \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp4a(T a, T b, T c) { return hipgen::simd::dot_product(a, b, c); } \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp4a(Bytes a, Bytes b, T c) {                                      \
    return __dp4a(hipgen::simd::word<T>(a), hipgen::simd::word<T>(b), c);                                  \
  }                                                                                                        \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_lo(T a, T b, T c) {                                           \
    return T(c + hipgen::simd::halves_by_bytes<is_signed>(a, b, 0));                                       \
  }                                                                                                        \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_hi(T a, T b, T c) {                                           \
    return T(c + hipgen::simd::halves_by_bytes<is_signed>(a, b, 2));                                       \
  }                                                                                                        \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_lo(Halves a, Bytes b, T c) {                                  \
    return __dp2a_lo(hipgen::simd::word<T>(a), hipgen::simd::word<T>(b), c);                               \
  }                                                                                                        \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_hi(Halves a, Bytes b, T c) {                                  \
    return __dp2a_hi(hipgen::simd::word<T>(a), hipgen::simd::word<T>(b), c);                               \
  }
HIPGEN_DOT_PRODUCTS(int, char4, short2, true)
HIPGEN_DOT_PRODUCTS(unsigned, uchar4, ushort2, false)

#undef HIPGEN_DOT_PRODUCTS
#undef HIPGEN_ELEMENTWISE
#undef HIPGEN_WORDS
#undef HIPGEN_WORD
#undef HIPGEN_ORDER
#undef HIPGEN_EITHER_SIGN
#undef HIPGEN_SIMD
#undef HIPGEN_LANES

#endif
#endif
