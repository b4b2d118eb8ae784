// CUDA's DPX functions: a minimum or maximum, combined with an addition or with a limit at zero.
#ifndef HIPGEN_DPX_H
#define HIPGEN_DPX_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER

namespace hipgen {
namespace dpx {

// `Word` holds one number, or two of 16 bits. The compiler has instructions for vectors of those.
template <class Word, class Number>
struct format {
  using word = Word;
  typedef Number numbers __attribute__((ext_vector_type(sizeof(Word) / sizeof(Number))));

  static HIPGEN_EVERYWHERE numbers split(Word x) { return __builtin_bit_cast(numbers, x); }
  static HIPGEN_EVERYWHERE Word join(numbers x) { return __builtin_bit_cast(Word, x); }

  static HIPGEN_EVERYWHERE Word larger(Word a, Word b) {
    return join(__builtin_elementwise_max(split(a), split(b)));
  }
  static HIPGEN_EVERYWHERE Word smaller(Word a, Word b) {
    return join(__builtin_elementwise_min(split(a), split(b)));
  }

  // Each number wraps around by itself.
  static HIPGEN_EVERYWHERE Word sum(Word a, Word b) {
    typedef unsigned short halves __attribute__((ext_vector_type(2)));
    if (sizeof(Number) == sizeof(Word)) return static_cast<Word>(unsigned(a) + unsigned(b));
    return __builtin_bit_cast(Word, __builtin_bit_cast(halves, a) + __builtin_bit_cast(halves, b));
  }
};

using s32 = format<int, int>;
using u32 = format<unsigned, unsigned>;
using s16x2 = format<unsigned, short>;
using u16x2 = format<unsigned, unsigned short>;

}  // namespace dpx
}  // namespace hipgen

#define HIPGEN_DPX HIPGEN_FALLBACK HIPGEN_EVERYWHERE
#define HIPGEN_DPX_OF_THREE(name, T, value) \
  HIPGEN_DPX T name(T a, T b, T c) { return value; }

#define HIPGEN_DPX_ANY_SIGN(which, choose, kind, T)                                  \
  HIPGEN_DPX_OF_THREE(__vi##which##3_##kind, T,                                      \
                      hipgen::dpx::kind::choose(hipgen::dpx::kind::choose(a, b), c)) \
  HIPGEN_DPX_OF_THREE(__viadd##which##_##kind, T, hipgen::dpx::kind::choose(hipgen::dpx::kind::sum(a, b), c))

#define HIPGEN_DPX_SIGNED(which, choose, kind, T)                                   \
  HIPGEN_DPX_ANY_SIGN(which, choose, kind, T)                                       \
  HIPGEN_DPX T __vi##which##_##kind##_relu(T a, T b) {                              \
    return hipgen::dpx::kind::larger(hipgen::dpx::kind::choose(a, b), 0);           \
  }                                                                                 \
  HIPGEN_DPX_OF_THREE(__vi##which##3_##kind##_relu, T,                              \
                      hipgen::dpx::kind::larger(__vi##which##3_##kind(a, b, c), 0)) \
  HIPGEN_DPX_OF_THREE(__viadd##which##_##kind##_relu, T,                            \
                      hipgen::dpx::kind::larger(__viadd##which##_##kind(a, b, c), 0))

// These also tell whether the first operand was chosen.
#define HIPGEN_DPX_TELLING(which, choose, sign, T)                                                 \
  HIPGEN_DPX T __vib##which##_##sign##32(T a, T b, bool* is_first) {                               \
    const T chosen = hipgen::dpx::sign##32 ::choose(a, b);                                         \
    *is_first = chosen == a;                                                                       \
    return chosen;                                                                                 \
  }                                                                                                \
  HIPGEN_DPX unsigned __vib##which##_##sign##16x2(unsigned a, unsigned b, bool* high, bool* low) { \
    const unsigned chosen = hipgen::dpx::sign##16x2 ::choose(a, b);                                \
    *high = (chosen ^ a) >> 16 == 0;                                                               \
    *low = (chosen ^ a) << 16 == 0;                                                                \
    return chosen;                                                                                 \
  }

#define HIPGEN_DPX_FAMILY(which, choose)              \
  HIPGEN_DPX_SIGNED(which, choose, s32, int)          \
  HIPGEN_DPX_SIGNED(which, choose, s16x2, unsigned)   \
  HIPGEN_DPX_ANY_SIGN(which, choose, u32, unsigned)   \
  HIPGEN_DPX_ANY_SIGN(which, choose, u16x2, unsigned) \
  HIPGEN_DPX_TELLING(which, choose, s, int)           \
  HIPGEN_DPX_TELLING(which, choose, u, unsigned)
HIPGEN_DPX_FAMILY(max, larger)
HIPGEN_DPX_FAMILY(min, smaller)

#undef HIPGEN_DPX_FAMILY
#undef HIPGEN_DPX_TELLING
#undef HIPGEN_DPX_SIGNED
#undef HIPGEN_DPX_ANY_SIGN
#undef HIPGEN_DPX_OF_THREE
#undef HIPGEN_DPX

#endif
#endif
