// CUDA's <cooperative_groups/memcpy_async.h>. The copy is made at once, as it is on NVIDIA GPUs
// before Ampere, so waiting for it is a barrier.
#ifndef HIPGEN_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define HIPGEN_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "cooperative_groups.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cooperative_groups/memcpy_async.h>
#elif defined(HIPGEN_AMD_COMPILER)

namespace hipgen_cooperative_groups {
namespace details {

template <size_t Unit, class Group>
HIPGEN_WARP_INLINE void copy_units(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t at = Unit * group.thread_rank(); at < bytes; at += Unit * group.num_threads()) {
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, Unit),
                     __builtin_assume_aligned(static_cast<const char*>(from) + at, Unit), Unit);
  }
}

}  // namespace details

template <class Group>
HIPGEN_WARP_INLINE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
  const size_t low_bits = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes;
  if (low_bits % 16 == 0) {
    details::copy_units<16>(group, to, from, bytes);
  } else if (low_bits % 4 == 0) {
    details::copy_units<4>(group, to, from, bytes);
  } else {
    details::copy_units<1>(group, to, from, bytes);
  }
}

// The counts are of elements, and the smaller one is copied.
template <class Group, class T>
HIPGEN_WARP_INLINE void memcpy_async(const Group& group, T* to, size_t to_count, const T* from,
                                     size_t from_count) {
  memcpy_async(group, to, from, sizeof(T) * (to_count < from_count ? to_count : from_count));
}

template <class Group>
HIPGEN_WARP_INLINE void wait(const Group& group) {
  group.sync();
}

template <unsigned Pending, class Group>
HIPGEN_WARP_INLINE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace hipgen_cooperative_groups

#endif
#endif
