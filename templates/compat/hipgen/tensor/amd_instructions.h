// AMD's matrix instructions, each of which multiplies 16 lines by 16 lines, `steps` deep.
//
// `multiply(first, second, sums)` spreads the lines of `first` over the registers of the sums, and gives line
// n of `second` to the lanes whose number is n modulo 16.
#ifndef HIPGEN_TENSOR_AMD_INSTRUCTIONS_H
#define HIPGEN_TENSOR_AMD_INSTRUCTIONS_H

#include "elements.h"

#if defined(HIPGEN_PORTABLE_MATRICES)
#elif defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
#define HIPGEN_MFMA 1
#elif defined(__GFX11__)
#define HIPGEN_WMMA 11
#elif defined(__gfx1200__) || defined(__gfx1201__)
#define HIPGEN_WMMA 12
#endif

namespace hipgen {
namespace tensor {

// No steps means that there is no instruction for these elements.
template <class First, class Second, class = void>
struct amd_instruction {
  static constexpr int steps = 0;
};

template <class T, int Count>
struct vector_type {
  typedef T type __attribute__((vector_size(Count * sizeof(T))));
};

template <class T, class Words>
HIPGEN_WARP_INLINE typename vector_type<T, sizeof(Words) / sizeof(T)>::type as_vector(const Words& words) {
  return same_bits<typename vector_type<T, sizeof(Words) / sizeof(T)>::type>(words);
}

#define HIPGEN_MULTIPLY(depth, call)                                                   \
  static constexpr int steps = depth;                                                  \
  template <class Words, class Sums>                                                   \
  HIPGEN_WARP_INLINE static Sums multiply(const Words& a, const Words& b, Sums sums) { \
    return __builtin_amdgcn_##call;                                                    \
  }

#if defined(HIPGEN_MFMA)

template <>
struct amd_instruction<f16, f16> {
  HIPGEN_MULTIPLY(2, mfma_f32_16x16x16f16(as_vector<_Float16>(a), as_vector<_Float16>(b), sums, 0, 0, 0))
};

#ifndef __gfx908__
template <>
struct amd_instruction<bf16, bf16> {
  HIPGEN_MULTIPLY(2, mfma_f32_16x16x16bf16_1k(as_vector<short>(a), as_vector<short>(b), sums, 0, 0, 0))
};
#endif

template <>
struct amd_instruction<tf32, tf32> {
  HIPGEN_MULTIPLY(1, mfma_f32_16x16x4f32(tf32::get(a[0], 0), tf32::get(b[0], 0), sums, 0, 0, 0))
};

template <>
struct amd_instruction<s8, s8> {
#if defined(__gfx908__) || defined(__gfx90a__)
  HIPGEN_MULTIPLY(1, mfma_i32_16x16x16i8(a[0], b[0], sums, 0, 0, 0))
#else
  HIPGEN_MULTIPLY(2, mfma_i32_16x16x32_i8(same_bits<long>(a), same_bits<long>(b), sums, 0, 0, 0))
#endif
};

#elif defined(HIPGEN_WMMA)

#if HIPGEN_WMMA == 11
#define HIPGEN_MULTIPLY_ON_RDNA(depth, name, ...) HIPGEN_MULTIPLY(depth, wmma_##name##_w32(__VA_ARGS__))
#else
#define HIPGEN_MULTIPLY_ON_RDNA(depth, name, ...) HIPGEN_MULTIPLY(depth, wmma_##name##_w32_gfx12(__VA_ARGS__))
#endif

template <>
struct amd_instruction<f16, f16> {
  HIPGEN_MULTIPLY_ON_RDNA(2, f32_16x16x16_f16, as_vector<_Float16>(a), as_vector<_Float16>(b), sums)
};

template <>
struct amd_instruction<bf16, bf16> {
  HIPGEN_MULTIPLY_ON_RDNA(2, f32_16x16x16_bf16, as_vector<short>(a), as_vector<short>(b), sums)
};

template <class First, class Second>
struct amd_instruction<
    First, Second,
    typename std::enable_if<First::bits == 8 && std::is_same<typename First::sum, int>::value>::type> {
  static constexpr bool a_is_signed = std::is_same<First, s8>::value,
                        b_is_signed = std::is_same<Second, s8>::value;
  HIPGEN_MULTIPLY_ON_RDNA(1, i32_16x16x16_iu8, a_is_signed, as_vector<int>(a), b_is_signed, as_vector<int>(b),
                          sums, false)
};

#undef HIPGEN_MULTIPLY_ON_RDNA
#endif

#undef HIPGEN_MULTIPLY

}  // namespace tensor
}  // namespace hipgen

#endif
