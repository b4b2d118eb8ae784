// D = A * B + C for a warp, on matrix instructions where they can be used, and otherwise with plain
// arithmetic.
#ifndef HIPGEN_TENSOR_PRODUCT_H
#define HIPGEN_TENSOR_PRODUCT_H

#include "amd_product.h"

namespace hipgen {
namespace tensor {

HIPGEN_WARP_INLINE int multiply_add(int a, int b, int sum) { return a * b + sum; }
HIPGEN_WARP_INLINE float multiply_add(float a, float b, float sum) { return __builtin_fmaf(a, b, sum); }
HIPGEN_WARP_INLINE double multiply_add(double a, double b, double sum) { return __builtin_fma(a, b, sum); }

template <class A, class B, unsigned Options>
struct dot_product {
  HIPGEN_WARP_INLINE static void add(typename A::sum& sum, typename A::word a, typename B::word b) {
    HIPGEN_FOR_EACH(index, A::per_word) sum = multiply_add(A::get(a, index), B::get(b, index), sum);
  }
};

template <unsigned Options>
struct dot_product<b1, b1, Options> {
  HIPGEN_WARP_INLINE static void add(int& sum, unsigned a, unsigned b) {
    sum += __builtin_popcount(Options & and_popc ? a & b : a ^ b);
  }
};

// Adds to `sums`, and needs no lane outside the warp.
template <class A, class B, unsigned Options, class Tiling, class Left, class Right, class Sums>
HIPGEN_WARP_INLINE void portable_product(const Left& left, const Right& right, Sums& sums) {
  HIPGEN_FOR_EACH(step, Tiling::steps) {
    // Kernels unroll dozens of products, so this loop stays one to keep them small.
    _Pragma("nounroll") for (unsigned holder = 0; holder < 4; ++holder) {
      typename A::word of_row[Tiling::rows];
      HIPGEN_FOR_EACH(row, Tiling::rows)
        of_row[row] = read_lane(left[Tiling::left(row, step)], 4 * quad() + holder);
      HIPGEN_FOR_EACH(index, 2 * Tiling::columns) {
        const int column = index / 2, neighbour = index % 2;
        const auto of_column =
            read_lane(right[Tiling::right(column, step)], 4 * (2 * lane_in_quad() + neighbour) + holder);
        HIPGEN_FOR_EACH(row, Tiling::rows) {
          dot_product<A, B, Options>::add(sums[Tiling::sum(row, column, neighbour)], of_row[row], of_column);
        }
      }
    }
  }
}

template <class A, class B, unsigned Options, class Tiling, class Left, class Right, class Sums>
HIPGEN_WARP_INLINE void product(const Left& left, const Right& right, Sums& sums, std::false_type) {
  portable_product<A, B, Options, Tiling>(left, right, sums);
}

#if defined(HIPGEN_MFMA) || defined(HIPGEN_WMMA)
// For a warp that is alone in its wave. A kernel may unroll thousands of products, and the compiler's time grows
// with the square of its size, so they share this rare path.
template <class A, class B, unsigned Options, class Tiling, class Sums, class Left, class Right>
__device__ __attribute__((noinline)) Sums lone_product(Left left, Right right) {
  Sums sums = {};
  portable_product<A, B, Options, Tiling>(left, right, sums);
  return sums;
}

template <class A, class B, unsigned Options, class Tiling, class Left, class Right, class Sums>
HIPGEN_WARP_INLINE void product(const Left& left, const Right& right, Sums& sums, std::true_type) {
  if (__builtin_expect(can_use_amd_instructions(), true)) {
    amd_product<amd_instruction<B, A>, Tiling>(left, right, sums);
  } else {
    sums = lone_product<A, B, Options, Tiling, Sums>(left, right);
  }
}
#endif

HIPGEN_WARP_INLINE float add_to(float start, float product, bool) { return start + product; }

HIPGEN_WARP_INLINE int add_to(int start, int product, bool saturates) {
  int sum = 0;
  const bool overflows = __builtin_add_overflow(start, product, &sum);
  return !(saturates && overflows) ? sum : start < 0 ? -__INT_MAX__ - 1 : __INT_MAX__;
}

// C joins last, so that a large one is rounded, or saturates, only once.
template <class A, class B, unsigned Options, class Tiling, class Left, class Right, int Count, class Sum>
HIPGEN_WARP_INLINE void accumulate(const Left& left, const Right& right, registers<Count, Sum>& sums,
                                   bool saturates) {
  registers<Tiling::sums, Sum> products = {};
  product<A, B, Options, Tiling>(left, right, products,
                                 std::integral_constant<bool, amd_instruction<B, A>::steps != 0>());
  HIPGEN_FOR_EACH(index, Tiling::sums) {
    sums[index] = add_to(sums[index], products[index], saturates);
#ifdef __AMDGCN__
    // Otherwise the compiler puts off the additions of an unrolled loop, and keeps all its products until then.
    asm volatile("" : "+v"(sums[index]));
#endif
  }
}

// For doubles, NVIDIA's result is a chain of fused multiply-adds that starts from C.
template <class A, class B, unsigned Options, class Tiling, class Left, class Right, int Count>
HIPGEN_WARP_INLINE void accumulate(const Left& left, const Right& right, registers<Count, double>& sums,
                                   bool) {
  portable_product<A, B, Options, Tiling>(left, right, sums);
}

template <class Element, int Count>
using packed = registers<Count / Element::per_word, typename Element::word>;

template <class Element, int Count>
HIPGEN_WARP_INLINE registers<Count, typename Element::sum> unpack(const packed<Element, Count>& words) {
  registers<Count, typename Element::sum> values;
  HIPGEN_FOR_EACH(at, Count) values[at] = Element::get(words[at / Element::per_word], at % Element::per_word);
  return values;
}

template <class Element, int Count>
HIPGEN_WARP_INLINE packed<Element, Count> pack(const registers<Count, typename Element::sum>& values) {
  packed<Element, Count> words = {};
  HIPGEN_FOR_EACH(at, Count) Element::put(words[at / Element::per_word], at % Element::per_word, values[at]);
  return words;
}

template <class D, class A, class B, class C, unsigned Options, class Tiling, class Left, class Right>
HIPGEN_WARP_INLINE packed<D, Tiling::sums> multiply_and_add(const Left& left, const Right& right,
                                                            const packed<C, Tiling::sums>& start,
                                                            bool saturates) {
  auto sums = unpack<C, Tiling::sums>(start);
  accumulate<A, B, Options, Tiling>(left, right, sums, saturates);
  return pack<D>(sums);
}

}  // namespace tensor
}  // namespace hipgen

#endif
