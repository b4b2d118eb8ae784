// CUDA's integer functions on the four bytes or two halves of a 32-bit word.
#ifndef HIPGEN_SIMD_H
#define HIPGEN_SIMD_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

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

  template <class Operation>
  static HIPGEN_EVERYWHERE unsigned sum(unsigned a, unsigned b, Operation operation) {
    unsigned result = 0;
    for (int lane = 0; lane < Count; ++lane)
      result += static_cast<unsigned>(operation(at(a, lane), at(b, lane)));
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
#define HIPGEN_LANES(name, count, is_signed, combine, value)                           \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE unsigned name##count(unsigned x, unsigned y = 0) { \
    using lanes = hipgen::simd::lanes<count, is_signed>;                               \
    return lanes::combine(x, y, [](int a, int b) { return (void)b, value; });          \
  }
#define HIPGEN_SIMD(name, is_signed, combine, value) \
  HIPGEN_LANES(name, 2, is_signed, combine, value)   \
  HIPGEN_LANES(name, 4, is_signed, combine, value)
#define HIPGEN_EITHER_SIGN(name, combine, value) \
  HIPGEN_SIMD(name##s, true, combine, value)     \
  HIPGEN_SIMD(name##u, false, combine, value)
#define HIPGEN_ORDER(name, sign)                         \
  HIPGEN_EITHER_SIGN(__vcmp##name, each, -int(a sign b)) \
  HIPGEN_EITHER_SIGN(__vset##name, each, int(a sign b))

HIPGEN_SIMD(__vabs, true, each, a < 0 ? -a : a)
HIPGEN_SIMD(__vabsss, true, each, lanes::saturate(a < 0 ? -a : a))
HIPGEN_SIMD(__vneg, true, each, -a)
HIPGEN_SIMD(__vnegss, true, each, lanes::saturate(-a))
HIPGEN_SIMD(__vadd, false, each, a + b)
HIPGEN_SIMD(__vaddss, true, each, lanes::saturate(a + b))
HIPGEN_SIMD(__vaddus, false, each, lanes::saturate(a + b))
HIPGEN_SIMD(__vsub, false, each, a - b)
HIPGEN_SIMD(__vsubss, true, each, lanes::saturate(a - b))
HIPGEN_SIMD(__vsubus, false, each, lanes::saturate(a - b))
HIPGEN_SIMD(__vhaddu, false, each, (a + b) / 2)
HIPGEN_SIMD(__vcmpeq, false, each, -int(a == b))
HIPGEN_SIMD(__vcmpne, false, each, -int(a != b))
HIPGEN_SIMD(__vseteq, false, each, int(a == b))
HIPGEN_SIMD(__vsetne, false, each, int(a != b))
HIPGEN_EITHER_SIGN(__vavg, each, (a + b + (a + b < 0 ? -1 : 1)) / 2)
HIPGEN_EITHER_SIGN(__vmax, each, a > b ? a : b)
HIPGEN_EITHER_SIGN(__vmin, each, a < b ? a : b)
HIPGEN_EITHER_SIGN(__vabsdiff, each, a > b ? a - b : b - a)
HIPGEN_EITHER_SIGN(__vsad, sum, a > b ? a - b : b - a)
HIPGEN_ORDER(ge, >=)
HIPGEN_ORDER(gt, >)
HIPGEN_ORDER(le, <=)
HIPGEN_ORDER(lt, <)

#define HIPGEN_DOT_PRODUCTS(T, Bytes, Halves, is_signed)                                            \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp4a(T a, T b, T c) {                                       \
    return T(c + hipgen::simd::lanes<4, is_signed>::sum(a, b, [](int x, int y) { return x * y; })); \
  }                                                                                                 \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp4a(Bytes a, Bytes b, T c) {                               \
    return T(c + unsigned(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));                          \
  }                                                                                                 \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_lo(T a, T b, T c) {                                    \
    return T(c + hipgen::simd::halves_by_bytes<is_signed>(a, b, 0));                                \
  }                                                                                                 \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_hi(T a, T b, T c) {                                    \
    return T(c + hipgen::simd::halves_by_bytes<is_signed>(a, b, 2));                                \
  }                                                                                                 \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_lo(Halves a, Bytes b, T c) {                           \
    return T(c + unsigned(a.x * b.x + a.y * b.y));                                                  \
  }                                                                                                 \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T __dp2a_hi(Halves a, Bytes b, T c) {                           \
    return T(c + unsigned(a.x * b.z + a.y * b.w));                                                  \
  }
HIPGEN_DOT_PRODUCTS(int, char4, short2, true)
HIPGEN_DOT_PRODUCTS(unsigned, uchar4, ushort2, false)

#undef HIPGEN_DOT_PRODUCTS
#undef HIPGEN_ORDER
#undef HIPGEN_EITHER_SIGN
#undef HIPGEN_SIMD
#undef HIPGEN_LANES

#endif
#endif
