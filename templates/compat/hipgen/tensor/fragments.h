// The fragments of nvcuda::wmma. Each element is in the lane and the register where NVIDIA's GPUs since
// Ampere have it: CUDA does not promise that, but kernels rely on it.
#ifndef HIPGEN_TENSOR_FRAGMENTS_H
#define HIPGEN_TENSOR_FRAGMENTS_H

#include "product.h"

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

}  // namespace wmma
}  // namespace nvcuda

namespace hipgen {
namespace tensor {

// `memory` is what a pointer to a matrix points to.
template <class Element, class Storage, class Memory = Storage>
struct stored_as {
  using element = Element;
  using storage = Storage;
  using memory = Memory;
};

template <class T>
struct wmma_type;
// clang-format off
template <> struct wmma_type<__half> : stored_as<f16, __half> {};
template <> struct wmma_type<__hip_bfloat16> : stored_as<bf16, __hip_bfloat16> {};
template <> struct wmma_type<float> : stored_as<f32, float> {};
template <> struct wmma_type<double> : stored_as<f64, double> {};
template <> struct wmma_type<int> : stored_as<s32, int> {};
template <> struct wmma_type<signed char> : stored_as<s8, signed char> {};
template <> struct wmma_type<unsigned char> : stored_as<u8, unsigned char> {};
template <> struct wmma_type<nvcuda::wmma::precision::tf32> : stored_as<tf32, float> {};
template <> struct wmma_type<nvcuda::wmma::experimental::precision::s4> : stored_as<s4, int, void> {};
template <> struct wmma_type<nvcuda::wmma::experimental::precision::u4> : stored_as<u4, unsigned, void> {};
template <> struct wmma_type<nvcuda::wmma::experimental::precision::b1> : stored_as<b1, unsigned, void> {};
// clang-format on

// NVIDIA's GPUs compute a product that is wider than high as its transpose, with B on the left.
template <int M, int N, int K, class T>
struct wmma_shape
    : tiling<(M < N ? N : M) / 8, (M < N ? M : N) / 8, K / (4 * wmma_type<T>::element::per_word)> {
  static constexpr bool is_transposed = M < N;
};

template <class Use, int M, int N, int K, class T>
struct fragment_form : wmma_type<T> {
  using shape = wmma_shape<M, N, K, T>;
  using element = typename wmma_type<T>::element;
  static constexpr bool is_sum = std::is_same<Use, nvcuda::wmma::accumulator>::value;
  static constexpr bool is_left = std::is_same<Use, nvcuda::wmma::matrix_a>::value != shape::is_transposed;
  static constexpr int tiles = is_left ? shape::rows : shape::columns;

  using words =
      registers<is_sum ? shape::sums / element::per_word : tiles * shape::steps, typename element::word>;
  static constexpr int distinct_words = sizeof(words) / sizeof(typename element::word);
  // An operand of halves always has 16 elements, and repeats its words to fill them.
  static constexpr int all_words = !is_sum && std::is_same<T, __half>::value ? 8 : distinct_words;

  HIPGEN_WARP_INLINE static constexpr int index(int tile, int step) {
    return is_left ? shape::left(tile, step) : shape::right(tile, step);
  }
};

}  // namespace tensor
}  // namespace hipgen

namespace nvcuda {
namespace wmma {

template <class Use, int M, int N, int K, class T, class Layout = void>
struct alignas(8) fragment {
  using hipgen_form = ::hipgen::tensor::fragment_form<Use, M, N, K, T>;
  using element_type = T;
  using storage_element_type = typename hipgen_form::storage;
  enum { num_elements = hipgen_form::all_words * hipgen_form::element::per_word };
  enum {
    num_storage_elements = num_elements * hipgen_form::element::bits / (8 * sizeof(storage_element_type))
  };

  storage_element_type x[num_storage_elements];
};

}  // namespace wmma
}  // namespace nvcuda

namespace hipgen {
namespace tensor {

template <class Fragment>
HIPGEN_WARP_INLINE typename Fragment::hipgen_form::words words_of(const Fragment& fragment) {
  typename Fragment::hipgen_form::words words;
  __builtin_memcpy(&words, static_cast<const void*>(fragment.x), sizeof words);
  return words;
}

template <class Fragment>
HIPGEN_WARP_INLINE void set_words(Fragment& fragment, const typename Fragment::hipgen_form::words& words) {
  HIPGEN_FOR_EACH(copy, Fragment::hipgen_form::all_words / Fragment::hipgen_form::distinct_words) {
    __builtin_memcpy(reinterpret_cast<char*>(fragment.x) + copy * sizeof words, &words, sizeof words);
  }
}

// One word of an operand: consecutive elements of a line. Strides count elements.
template <class Element, bool LinesAreContiguous>
HIPGEN_WARP_INLINE typename Element::word load_word(const void* matrix, unsigned stride, unsigned line,
                                                    unsigned index) {
  const char* bytes = static_cast<const char*>(matrix);
  typename Element::word word = 0;
  if (LinesAreContiguous) {
    const size_t start = size_t(line) * stride * Element::bits / 8 + index * sizeof word;
    __builtin_memcpy(&word, __builtin_assume_aligned(bytes + start, sizeof word), sizeof word);
    return word;
  }
  static_assert(LinesAreContiguous || Element::bits >= 8, "CUDA has no such fragment");
  constexpr size_t size = (Element::bits + 7) / 8;
  HIPGEN_FOR_EACH(at, Element::per_word) {
    typename Element::word one = 0;
    const size_t start = (size_t(index * Element::per_word + at) * stride + line) * size;
    __builtin_memcpy(&one, __builtin_assume_aligned(bytes + start, size), size);
    word |= one << at * Element::bits;
  }
  return word;
}

// Where element `index` of the caller's accumulator is in memory.
template <class Shape>
HIPGEN_WARP_INLINE size_t offset_of_sum(int index, unsigned stride, nvcuda::wmma::layout_t layout) {
  const size_t row = index / 2 % Shape::rows * 8 + quad();
  const size_t column = index / 2 / Shape::rows * 8 + 2 * lane_in_quad() + index % 2;
  return (layout == nvcuda::wmma::mem_row_major) != Shape::is_transposed ? row * stride + column
                                                                         : column * stride + row;
}

}  // namespace tensor
}  // namespace hipgen

#endif
