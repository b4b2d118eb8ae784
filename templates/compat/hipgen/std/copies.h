// What the forms of cuda::memcpy_async share. The copy is made at once, as it is on NVIDIA GPUs before
// Ampere.
#ifndef HIPGEN_STD_COPIES_H
#define HIPGEN_STD_COPIES_H

#include "atomic_operations.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)

#include <cstddef>

namespace hipgen_extensions {

// A promise that a size and both addresses are multiples of `Alignment`.
template <::std::size_t Alignment>
struct aligned_size_t {
  static constexpr ::std::size_t align = Alignment;
  ::std::size_t value;
  constexpr explicit aligned_size_t(::std::size_t size) : value(size) {}
  constexpr operator ::std::size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

}  // namespace hipgen_extensions

namespace hipgen {

template <std::size_t Alignment>
HIPGEN_EVERYWHERE hipgen_extensions::async_contract_fulfillment copy_together(
    std::size_t rank, std::size_t threads, void* to, const void* from,
    hipgen_extensions::aligned_size_t<Alignment> size) {
  constexpr std::size_t unit = Alignment < 16 ? Alignment : 16;
  for (std::size_t at = unit * rank; at < size.value; at += unit * threads) {
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, unit),
                     __builtin_assume_aligned(static_cast<const char*>(from) + at, unit), unit);
  }
  return hipgen_extensions::async_contract_fulfillment::none;
}

HIPGEN_EVERYWHERE hipgen_extensions::async_contract_fulfillment copy_together(std::size_t rank,
                                                                              std::size_t threads, void* to,
                                                                              const void* from,
                                                                              std::size_t size) {
  using hipgen_extensions::aligned_size_t;
  const std::size_t low_bits = reinterpret_cast<std::size_t>(to) | reinterpret_cast<std::size_t>(from) | size;
  if (low_bits % 16 == 0) return copy_together(rank, threads, to, from, aligned_size_t<16>(size));
  if (low_bits % 4 == 0) return copy_together(rank, threads, to, from, aligned_size_t<4>(size));
  return copy_together(rank, threads, to, from, aligned_size_t<1>(size));
}

}  // namespace hipgen

#endif
#endif
