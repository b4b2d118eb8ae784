// PTX's mma.sync, ldmatrix, stmatrix and movmatrix. Registers are raw bits, in the order of PTX's operands.
#ifndef HIPGEN_TENSOR_INSTRUCTIONS_H
#define HIPGEN_TENSOR_INSTRUCTIONS_H

#include "../platform.h"

#if defined(HIPGEN_AMD_COMPILER) && !defined(HIPGEN_ON_NVIDIA)

#include "product.h"

namespace hipgen {
namespace tensor {

template <int M, int N, int K, class D, class A, class B, class C, unsigned Options>
struct mma_form {
  using shape = tiling<M / 8, N / 8, K / (4 * A::per_word)>;
  using a = registers<shape::left_words, typename A::word>;
  using b = registers<shape::right_words, typename B::word>;
  using c = packed<C, shape::sums>;
  using d = packed<D, shape::sums>;

  HIPGEN_WARP_INLINE static d run(const a& left, const b& right, const c& start) {
    return multiply_and_add<D, A, B, C, Options, shape>(left, right, start, Options & satfinite);
  }
};

// Volta's form makes four products at once, each in a quad of the warp's lower half and the quad 16 lanes
// above it.
template <class D, class C, unsigned Options>
struct mma_form<8, 8, 4, D, f16, f16, C, Options> {
  using a = registers<2>;
  using b = registers<2>;
  using c = packed<C, 8>;
  using d = packed<D, 8>;

  HIPGEN_WARP_INLINE static unsigned holder(unsigned line) {
    return line / 4 * 16 + (lane() & 12) + line % 4;
  }

  // Element `index` of the four or eight that lane `source` holds.
  template <class Element, class Words>
  HIPGEN_WARP_INLINE static float read(const Words& words, unsigned source, unsigned index) {
    unsigned word = 0;
    HIPGEN_FOR_EACH(at, int(sizeof words / sizeof word)) {
      const unsigned theirs = read_lane(words[at], source);
      if (unsigned(at) == index / Element::per_word) word = theirs;
    }
    return Element::get(word, index % Element::per_word);
  }

  // A lane holds a whole line of an operand, or else one element of each of four lines.
  HIPGEN_WARP_INLINE static float operand(const a& words, bool holds_lines, unsigned line, unsigned depth) {
    return holds_lines ? read<f16>(words, holder(line), depth)
                       : read<f16>(words, holder((line & 4) + depth), line % 4);
  }

  // A lane holds a whole row of sums that are halves. For floats, bit 1 of its number and of the index change
  // places.
  HIPGEN_WARP_INLINE static d run(const a& left, const b& right, const c& start) {
    static_assert(D::bits >= C::bits, "PTX has no such form");
    constexpr unsigned swapped = D::bits == 32 ? 2 : 0;
    registers<8, float> sums = unpack<C, 8>(start);
    HIPGEN_FOR_EACH(index, 8) {
      const unsigned row = lane() / 16 * 4 + (lane_in_quad() & ~swapped) + (index & swapped);
      const unsigned column = (index & ~swapped) + (lane() & swapped);
      float sum = 0;
      HIPGEN_FOR_EACH(depth, 4) {
        sum = multiply_add(operand(left, !(Options & a_col), row, depth),
                           operand(right, !(Options & b_row), column, depth), sum);
      }
      sums[index] = sum + (D::bits == C::bits ? sums[index] : read<C>(start, holder(row), column));
    }
    return pack<D>(sums);
  }
};

template <int M, int N, int K, class D, class A, class B, class C, unsigned Options = 0,
          class Form = mma_form<M, N, K, D, A, B, C, Options>>
HIPGEN_WARP_INLINE typename Form::d mma(const typename Form::a& a, const typename Form::b& b,
                                        const typename Form::c& c) {
  return Form::run(a, b, c);
}

// Transposes a matrix of 8 x 8 elements of 16 bits, of which each quad holds a row.
HIPGEN_WARP_INLINE unsigned movmatrix(unsigned pair) {
  const unsigned source = 8 * lane_in_quad() + quad() / 2, shift = quad() % 2 * 16;
  return (read_lane(pair, source) >> shift & 0xffff) | read_lane(pair, source + 4) >> shift << 16;
}

// The caller's word of a row. Lane 8 * matrix + n gives the address of row n, and all rows are in shared
// memory. Lanes exchange only the lower half of an address, which is the offset into that memory.
template <class Byte>
HIPGEN_WARP_INLINE Byte* word_in_row(Byte* given, int matrix) {
#ifdef __AMDGCN__
  using shared = __attribute__((address_space(3))) Byte*;
  const unsigned offset = read_lane(unsigned(reinterpret_cast<size_t>(given)), 8 * matrix + quad());
  return (Byte*)(shared)size_t(offset + 4 * lane_in_quad());
#else
  return read_lane(given, 8 * matrix + quad()) + 4 * lane_in_quad();
#endif
}

template <int Count, bool Transposed>
HIPGEN_WARP_INLINE registers<Count> ldmatrix(const void* row) {
  registers<Count> words;
  warp::sync();
  HIPGEN_FOR_EACH(matrix, Count) {
    __builtin_memcpy(&words[matrix],
                     __builtin_assume_aligned(word_in_row(static_cast<const char*>(row), matrix), 4), 4);
    if (Transposed) words[matrix] = movmatrix(words[matrix]);
  }
  return words;
}

template <int Count, bool Transposed>
HIPGEN_WARP_INLINE void stmatrix(void* row, const registers<Count>& words) {
  HIPGEN_FOR_EACH(matrix, Count) {
    const unsigned word = Transposed ? movmatrix(words[matrix]) : words[matrix];
    __builtin_memcpy(__builtin_assume_aligned(word_in_row(static_cast<char*>(row), matrix), 4), &word, 4);
  }
  warp::sync();
}

}  // namespace tensor
}  // namespace hipgen

#endif
#endif
