// Takes the place of <mma.h>: the functions of nvcuda::wmma.
#ifndef HIPGEN_TENSOR_WMMA_H
#define HIPGEN_TENSOR_WMMA_H

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA
#include <mma.h>
#endif

#include "../math/bfloat16.h"

#if defined(HIPGEN_AMD_COMPILER) && !defined(HIPGEN_ON_NVIDIA)

#include "fragments.h"

namespace nvcuda {
namespace wmma {

// Rounds to nearest, and ties away from zero.
HIPGEN_WARP_INLINE float __float_to_tf32(float value) {
  using namespace ::hipgen::tensor;
  return value != value ? same_bits<float>(0x7fffe000u) : tf32::get(same_bits<unsigned>(value) + 0x1000, 0);
}

template <class Use, int M, int N, int K, class T, class Layout>
HIPGEN_WARP_INLINE void fill_fragment(fragment<Use, M, N, K, T, Layout>& target,
                                      const typename ::hipgen::tensor::wmma_type<T>::storage& value) {
  using form = ::hipgen::tensor::fragment_form<Use, M, N, K, T>;
  using word = typename form::element::word;
  constexpr word mask = ~word(0) >> (8 * sizeof(word) - form::element::bits);
  word bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof value);
  typename form::words words;
  HIPGEN_FOR_EACH(at, form::distinct_words) words[at] = (bits & mask) * (~word(0) / mask);
  ::hipgen::tensor::set_words(target, words);
}

// Loads and stores first let the warp meet, as CUDA's do, so that a lane sees what the others wrote before.
template <class Use, int M, int N, int K, class T, class Layout>
HIPGEN_WARP_INLINE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& target,
                                         const typename ::hipgen::tensor::wmma_type<T>::memory* matrix,
                                         unsigned stride) {
  using namespace ::hipgen::tensor;
  using form = fragment_form<Use, M, N, K, T>;
  static_assert(!form::is_sum, "an accumulator needs mem_row_major or mem_col_major");
  constexpr bool is_contiguous = std::is_same<Use, matrix_a>::value == std::is_same<Layout, row_major>::value;
  ::hipgen::warp::sync();
  typename form::words words;
  HIPGEN_FOR_EACH(tile, form::tiles)
    HIPGEN_FOR_EACH(step, form::shape::steps) {
      words[form::index(tile, step)] = load_word<typename form::element, is_contiguous>(
          matrix, stride, 8 * tile + quad(), 4 * step + lane_in_quad());
    }
  set_words(target, words);
}

template <int M, int N, int K, class T>
HIPGEN_WARP_INLINE void load_matrix_sync(fragment<accumulator, M, N, K, T>& target,
                                         const typename ::hipgen::tensor::wmma_type<T>::memory* matrix,
                                         unsigned stride, layout_t layout) {
  using shape = ::hipgen::tensor::wmma_shape<M, N, K, T>;
  ::hipgen::warp::sync();
  HIPGEN_FOR_EACH(at, shape::sums)
    target.x[at] = matrix[::hipgen::tensor::offset_of_sum<shape>(at, stride, layout)];
}

template <int M, int N, int K, class T>
HIPGEN_WARP_INLINE void store_matrix_sync(typename ::hipgen::tensor::wmma_type<T>::memory* matrix,
                                          const fragment<accumulator, M, N, K, T>& source, unsigned stride,
                                          layout_t layout) {
  using shape = ::hipgen::tensor::wmma_shape<M, N, K, T>;
  ::hipgen::warp::sync();
  HIPGEN_FOR_EACH(at, shape::sums)
    matrix[::hipgen::tensor::offset_of_sum<shape>(at, stride, layout)] = source.x[at];
  ::hipgen::warp::sync();
}

namespace hipgen_details {

template <unsigned Options, class D, class A, class B, class C>
HIPGEN_WARP_INLINE void multiply(D& d, const A& left, const B& right, const C& c, bool saturates,
                                 std::false_type) {
  using namespace ::hipgen::tensor;
  using element = typename A::hipgen_form::element;
  set_words(d, multiply_and_add<typename D::hipgen_form::element, element, element,
                                typename C::hipgen_form::element, Options, typename A::hipgen_form::shape>(
                   words_of(left), words_of(right), words_of(c), saturates));
}

template <unsigned Options, class D, class A, class B, class C>
HIPGEN_WARP_INLINE void multiply(D& d, const A& a, const B& b, const C& c, bool saturates, std::true_type) {
  multiply<Options>(d, b, a, c, saturates, std::false_type());
}

}  // namespace hipgen_details

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
HIPGEN_WARP_INLINE void mma_sync(fragment<accumulator, M, N, K, D>& d,
                                 const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                                 const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                                 const fragment<accumulator, M, N, K, C>& c) {
  hipgen_details::multiply<0>(d, a, b, c, false, std::integral_constant<bool, (M < N)>());
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB>
HIPGEN_WARP_INLINE void mma_sync(fragment<accumulator, M, N, K, int>& d,
                                 const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                                 const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                                 const fragment<accumulator, M, N, K, int>& c, bool saturates) {
  hipgen_details::multiply<0>(d, a, b, c, saturates, std::integral_constant<bool, (M < N)>());
}

HIPGEN_WARP_INLINE void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpAND) {
    hipgen_details::multiply<::hipgen::tensor::and_popc>(d, a, b, c, false, std::false_type());
  } else {
    hipgen_details::multiply<0>(d, a, b, c, false, std::false_type());
  }
}

}  // namespace wmma
}  // namespace nvcuda

#endif
#endif
