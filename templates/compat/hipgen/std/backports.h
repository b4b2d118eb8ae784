// What libcu++ gives device code in every dialect, and the standard library only from C++20 on.
#ifndef HIPGEN_STD_BACKPORTS_H
#define HIPGEN_STD_BACKPORTS_H

#include "standard_library.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)

#include <cuda/std/bit>
#include <cuda/std/span>

namespace hipgen_std = ::cuda::std;

#elif defined(__cplusplus)

namespace hipgen_std {

// The pack ranks it below std::swap, which a call may find too.
template <class T, class... None>
HIPGEN_EVERYWHERE void swap(T& a, T& b, None...) {
  T old = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(old);
}

template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

template <class T>
constexpr int popcount(T x) {
  return __builtin_popcountll(x);
}
template <class T>
constexpr int bit_width(T x) {
  return x ? 64 - __builtin_clzll(x) : 0;
}
template <class T>
constexpr int countl_zero(T x) {
  return 8 * int(sizeof x) - hipgen_std::bit_width(x);
}
template <class T>
constexpr int countr_zero(T x) {
  return x ? __builtin_ctzll(x) : 8 * int(sizeof x);
}
template <class T>
constexpr bool has_single_bit(T x) {
  return hipgen_std::popcount(x) == 1;
}
template <class T>
constexpr T bit_floor(T x) {
  return x ? T(T(1) << (hipgen_std::bit_width(x) - 1)) : x;
}
template <class T>
constexpr T bit_ceil(T x) {
  return x > 1 ? T(T(1) << hipgen_std::bit_width(T(x - 1))) : T(1);
}

constexpr std::size_t dynamic_extent = ~std::size_t(0);

// Unlike the standard's, it stores its size even where that is a constant.
template <class T, std::size_t Extent = dynamic_extent>
class span {
  template <class Range>
  using if_range = typename std::enable_if<
      std::is_convertible<typename std::remove_pointer<decltype(std::declval<Range&>().data())>::type (*)[],
                          T (*)[]>::value>::type;

 public:
  using element_type = T;
  using value_type = typename std::remove_cv<T>::type;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator = T*;
  static constexpr size_type extent = Extent;

  constexpr span() : first_(nullptr), size_(0) {}
  constexpr span(T* first, size_type size) : first_(first), size_(size) {}
  template <class End, class = typename std::enable_if<std::is_pointer<End>::value>::type>
  constexpr span(T* first, End end) : first_(first), size_(end - first) {}
  template <size_type n>
  constexpr span(T (&array)[n]) : first_(array), size_(n) {}
  template <class Range, class = if_range<Range> >
  constexpr span(Range&& range) : first_(range.data()), size_(range.size()) {}

  constexpr T* data() const { return first_; }
  constexpr T* begin() const { return first_; }
  constexpr T* end() const { return first_ + size_; }
  constexpr size_type size() const { return size_; }
  constexpr size_type size_bytes() const { return size_ * sizeof(T); }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T& operator[](size_type index) const { return first_[index]; }
  constexpr T& front() const { return first_[0]; }
  constexpr T& back() const { return first_[size_ - 1]; }

  constexpr span<T> first(size_type count) const { return {first_, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {first_ + offset, count == dynamic_extent ? size_ - offset : count};
  }

  template <size_type count>
  constexpr span<T, count> first() const {
    return first(count);
  }
  template <size_type count>
  constexpr span<T, count> last() const {
    return last(count);
  }
  template <size_type offset, size_type count = dynamic_extent>
  constexpr span<T, count> subspan() const {
    return subspan(offset, count);
  }

 private:
  T* first_;
  size_type size_;
};

#ifdef __cpp_deduction_guides
template <class T, std::size_t n>
span(T (&)[n]) -> span<T, n>;
template <class Range>
span(Range&&) -> span<typename std::remove_pointer<decltype(std::declval<Range&>().data())>::type>;
#endif

}  // namespace hipgen_std

#endif
#endif
