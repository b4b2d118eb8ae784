// Cooperative groups of a size that is known at compile time: part of a warp, or several warps.
#ifndef HIPGEN_COOPERATIVE_GROUPS_TILES_H
#define HIPGEN_COOPERATIVE_GROUPS_TILES_H

#include "coalesced.h"

namespace hipgen_cooperative_groups {
namespace details {

// Consecutive lanes, so ranks follow from lane numbers without a search.
template <unsigned Size>
class tile_of_lanes : public coalesced_group {
 public:
  __device__ explicit tile_of_lanes(const thread_group& parent)
      : coalesced_group(warp::first_lanes(Size) << first_lane(), part_of(parent, Size)) {}

  __host__ __device__ static constexpr unsigned size() { return Size; }
  __host__ __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return ::hipgen::lane_id() % Size; }

  template <class T>
  __device__ plain<T> shfl(const T& value, int rank) const {
    return warp::shuffle(plain<T>(value), rank, Size);
  }

  template <class T>
  __device__ plain<T> shfl_up(const T& value, unsigned delta) const {
    return warp::shuffle_up(plain<T>(value), delta, Size);
  }

  template <class T>
  __device__ plain<T> shfl_down(const T& value, unsigned delta) const {
    return warp::shuffle_down(plain<T>(value), delta, Size);
  }

  template <class T>
  __device__ plain<T> shfl_xor(const T& value, unsigned flipped) const {
    return warp::shuffle_xor(plain<T>(value), flipped, Size);
  }

  __device__ lane_mask ballot(int predicate) const { return votes(predicate) >> first_lane(); }

  template <class T>
  __device__ lane_mask match_any(T value) const {
    return warp::match_any(lanes(), value) >> first_lane();
  }

  template <class T>
  __device__ lane_mask match_all(T value, int& all_equal) const {
    const lane_mask equal = warp::match_all(lanes(), value);
    all_equal = equal != 0;
    return equal >> first_lane();
  }

 private:
  __device__ static unsigned first_lane() { return ::hipgen::lane_id() & ~(Size - 1); }
};

// Whole warps, which talk through shared memory.
template <unsigned Size>
class tile_of_warps : public thread_group {
 public:
  static constexpr unsigned warps = Size / warp::size;

  // Shared memory starts unset, and an earlier tile of this size may still be at its barrier.
  __device__ explicit tile_of_warps(const thread_group& parent)
      : thread_group({extent::warps, 0, warps, arrivals()}), place_(part_of(parent, Size)) {
    parent.sync();
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  __host__ __device__ static constexpr unsigned size() { return Size; }
  __host__ __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return warp::thread_in_block() % Size; }
  __device__ unsigned meta_group_rank() const { return place_.rank; }
  __device__ unsigned meta_group_size() const { return place_.count; }
  __device__ void sync() const { sync_warps(arrivals(), warps); }

  // All threads name the same rank.
  template <class T>
  __device__ plain<T> shfl(const T& value, unsigned rank) const {
    return read_warp(plain<T>(value), rank % warp::size, rank % Size / warp::size);
  }

  __device__ int any(int predicate) const {
    const bool here = warp::ballot(predicate != 0) != 0;
    return warp::ballot(read_warp(here, 0, ::hipgen::lane_id() % warps)) != 0;
  }

  __device__ int all(int predicate) const { return !any(!predicate); }

  // Not part of CUDA's interface. Each warp offers the `value` of its lane `offering`, and each
  // thread gets the offer of the tile's warp `source`.
  template <class T>
  __device__ T read_warp(const T& value, unsigned offering, unsigned source) const {
    __shared__ warp::words<T> offers[max_block_size / warp::size];
    const unsigned own = warp::thread_in_block() / warp::size;
    if (::hipgen::lane_id() == offering) offers[own] = warp::to_words(value);
    sync();
    const warp::words<T> offer = offers[own - own % warps + source];
    sync();
    return warp::from_words(offer, value);
  }

 private:
  __device__ static unsigned* arrivals() {
    __shared__ unsigned of_tile[max_block_size / Size];
    return &of_tile[warp::thread_in_block() / Size];
  }

  part place_;
};

template <unsigned Size>
using tile =
    typename std::conditional<(Size <= warp::size), tile_of_lanes<Size>, tile_of_warps<Size>>::type;

}  // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::tile<Size> {
  static_assert(Size > 0 && (Size & (Size - 1)) == 0 && Size <= details::max_block_size,
                "a tile's size must be a power of two up to 1024");

 public:
  __device__ thread_block_tile(const details::tile<Size>& tile) : details::tile<Size>(tile) {}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  __device__ thread_block_tile(const details::tile<Size>& tile)
      : thread_block_tile<Size, void>(tile) {}
};

template <unsigned Size, class Parent>
HIPGEN_WARP_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  // The cast keeps a parent of the same size from being copied instead.
  return details::tile<Size>(static_cast<const thread_group&>(parent));
}

HIPGEN_WARP_INLINE thread_block_tile<1> this_thread() {
  return details::tile<1>(coalesced_group(::hipgen::lanemask_eq(), {0, 1}));
}

// Where CUDA 11 kept the tiles of several warps.
namespace experimental {

template <unsigned BytesPerWarp = 8, unsigned MaxBlockSize = details::max_block_size>
using block_tile_memory = hipgen_cooperative_groups::block_tile_memory<MaxBlockSize>;
using hipgen_cooperative_groups::this_thread_block;
using hipgen_cooperative_groups::tiled_partition;

}  // namespace experimental
}  // namespace hipgen_cooperative_groups

#endif
