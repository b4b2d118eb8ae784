#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "call.h"

namespace cg = cooperative_groups;

template <class Group>
__device__ void add_place(Digest& digest, const Group& group) {
  digest.counts(group.size(), group.num_threads(), group.thread_rank(), group.meta_group_rank(),
                group.meta_group_size());
}

template <class Group>
__device__ void add_exchanges(Digest& digest, const Group& group, unsigned thread) {
  digest << group.shfl(number(thread), group.size() - 1 - group.thread_rank())
         << group.shfl(affine(thread), 0) << group.shfl_up(double(thread), 3)
         << group.shfl_down(short(thread), 2);
  int all_equal = -1;
  const unsigned equal = group.match_all(thread / 24, all_equal);
  digest.counts(group.ballot(number(thread) % 3), group.any(thread % 40 == 7),
                group.all(thread % 40 != 7), group.match_any(number(thread) % 3), equal, all_equal);
}

template <class Group>
__device__ void add_reductions(Digest& digest, const Group& group, unsigned thread) {
  const int value = number(thread) - 100;
  const unsigned long long bit = 1ull << number(thread) % 64;
  digest << cg::reduce(group, value, cg::plus<int>()) << cg::reduce(group, value, cg::less<int>())
         << cg::reduce(group, double(value), cg::greater<double>())
         << cg::reduce(group, ~bit, cg::bit_and<unsigned long long>())
         << cg::reduce(group, bit, cg::bit_or<unsigned long long>())
         << cg::reduce(group, value, cg::bit_xor<int>())
         << cg::reduce(group, 2 * thread + 1, [](unsigned a, unsigned b) { return a * b; });
}

template <class Group>
__device__ void add_scans(Digest& digest, const Group& group, unsigned thread) {
  const int value = number(thread) - 100;
  digest << cg::inclusive_scan(group, value) << cg::exclusive_scan(group, value)
         << cg::inclusive_scan(group, value, cg::less<int>())
         << cg::exclusive_scan(group, value, cg::greater<int>())
         << cg::inclusive_scan(group, affine(thread), Compose())
         << cg::exclusive_scan(group, affine(thread), Compose());
}

// Floating-point results, which show the order of the additions.
template <class Group>
__device__ void add_rounding(Digest& digest, const Group& group, unsigned thread) {
  digest << cg::reduce(group, fraction(thread), cg::plus<float>())
         << cg::inclusive_scan(group, fraction(thread));
}

template <unsigned Size>
__device__ cg::thread_block_tile<Size> tile() {
  return cg::tiled_partition<Size>(cg::this_thread_block());
}

#define CALL_ON_TILES(name, add)     \
  CALL(name) {                       \
    Digest digest;                   \
    add(digest, tile<1>(), thread);  \
    add(digest, tile<4>(), thread);  \
    add(digest, tile<16>(), thread); \
    add(digest, tile<32>(), thread); \
    return digest;                   \
  }

#define CALL_ON_COALESCED(name, add)                                                           \
  CALL(name) {                                                                                 \
    Digest digest;                                                                             \
    for (unsigned round = 0; round < kMaskRounds; ++round) {                                   \
      if (partial_mask(round, warp) >> lane & 1) add(digest, cg::coalesced_threads(), thread); \
      __syncwarp();                                                                            \
    }                                                                                          \
    return digest;                                                                             \
  }

CALL_ON_TILES(tile_exchanges, add_exchanges)
CALL_ON_TILES(tile_reductions, add_reductions)
CALL_ON_TILES(tile_scans, add_scans)
CALL_ON_TILES(tile_rounding, add_rounding)
CALL_ON_COALESCED(coalesced_exchanges, add_exchanges)
CALL_ON_COALESCED(coalesced_reductions, add_reductions)
CALL_ON_COALESCED(coalesced_scans, add_scans)
CALL_ON_COALESCED(coalesced_rounding, add_rounding)

CALL(tile_sum) { return cg::reduce(tile<32>(), thread, cg::plus<unsigned>()); }
CALL(tile_ballot) { return tile<8>().ballot(number(thread) % 2); }
CALL(tile_shfl_xor) { return tile<8>().shfl_xor(thread, 5); }
CALL(tile_exclusive_sum) { return cg::exclusive_scan(tile<16>(), thread); }

CALL(tile_places) {
  Digest digest;
  const auto whole = cg::tiled_partition<32>(cg::this_thread_block());
  add_place(digest, whole);
  add_place(digest, cg::tiled_partition<8>(whole));
  add_place(digest, tile<2>());
  return digest.counts(cg::this_thread().size(), cg::this_thread().thread_rank());
}

CALL(tiles_diverge) {
  const auto group = tile<8>();
  if (group.meta_group_rank() % 3 == 0) return cg::reduce(group, thread, cg::plus<unsigned>());
  return cg::inclusive_scan(group, thread);
}

// Works on any group, as in NVIDIA's introduction to cooperative groups.
__device__ inline int sum_in_shared_memory(cg::thread_group group, unsigned thread) {
  __shared__ int slots[256];
  slots[thread] = number(thread);
  group.sync();
  int sum = 0;
  for (unsigned rank = 0; rank < group.size(); ++rank) {
    sum += slots[thread - group.thread_rank() + rank];
  }
  cg::sync(group);
  return sum;
}

CALL(any_group) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_group sixteen = cg::tiled_partition(block, 16);
  return Digest() << sum_in_shared_memory(block, thread) << sum_in_shared_memory(tile<32>(), thread)
                  << sum_in_shared_memory(sixteen, thread)
                  << sum_in_shared_memory(cg::tiled_partition(sixteen, 4), thread);
}

CALL_IN(run_time_tiles_of_a_short_block, dim3(1), dim3(44)) {
  const cg::thread_group group = cg::tiled_partition(cg::this_thread_block(), 8);
  return group.size() * 0x10 + group.thread_rank();
}

CALL_IN(tiles_of_a_short_block, dim3(1), dim3(44)) {
  Digest digest;
  add_place(digest, tile<8>());
  return digest;
}

CALL(reduce_store_async) {
  __shared__ int sums[6];
  const auto group = tile<16>();
  cg::reduce_store_async(group, &sums[thread / 16], number(thread), cg::plus<int>());
  group.sync();
  return sums[thread / 16];
}

CALL(run_time_tiles_of_coalesced_threads) {
  Digest digest;
  for (unsigned round = 0; round < kMaskRounds; ++round) {
    if (partial_mask(round, warp) >> lane & 1) {
      const cg::coalesced_group group = cg::tiled_partition(cg::coalesced_threads(), 4);
      add_place(digest, group);
      digest << group.shfl(thread, 0);
    }
    __syncwarp();
  }
  return digest;
}

CALL(binary_partition) {
  const cg::coalesced_group side = cg::binary_partition(tile<32>(), thread > 50 || thread % 3 == 0);
  Digest digest;
  add_place(digest, side);
  add_exchanges(digest, side, thread);
  add_reductions(digest, side, thread);
  add_place(digest, cg::binary_partition(side, lane < 10));
  return digest;
}

CALL(labeled_partition) {
  __shared__ int buckets[3];
  const cg::coalesced_group peers = cg::labeled_partition(tile<32>(), number(thread) % 5);
  Digest digest;
  add_place(digest, peers);
  add_scans(digest, peers, thread);
  add_place(digest, cg::labeled_partition(tile<16>(), &buckets[number(thread) % 3]));
  add_place(digest, cg::labeled_partition(peers, thread % 2 == 0));
  return digest;
}

CALL(invoke_one) {
  __shared__ unsigned invocations[3];
  if (lane == 0) invocations[warp] = 0;
  __syncwarp();
  cg::invoke_one(tile<32>(), [&](unsigned step) { invocations[warp] += step; }, warp + 1);
  __syncwarp();
  return cg::invoke_one_broadcast(tile<8>(), [&] { return invocations[warp]; });
}

template <class Group>
__device__ void add_large_tile(Digest& digest, const Group& group, unsigned thread) {
  add_place(digest, group);
  digest << group.shfl(number(thread), 37) << group.shfl(double(thread), group.size() - 1);
  digest.counts(group.any(thread == 100), group.all(thread != 100));
  add_reductions(digest, group, thread);
  add_scans(digest, group, thread);
}

CALL_IN(tiles_of_several_warps, dim3(1), dim3(256)) {
  __shared__ cg::block_tile_memory<256> memory;
  const cg::thread_block block = cg::this_thread_block(memory);
  const auto half_block = cg::tiled_partition<128>(block);
  Digest digest;
  add_large_tile(digest, half_block, thread);
  add_large_tile(digest, cg::tiled_partition<64>(half_block), thread);
  add_place(digest, cg::tiled_partition<16>(half_block));
  return digest;
}

CALL_IN(tiles_of_several_warps_rounding, dim3(1), dim3(256)) {
  Digest digest;
  add_rounding(digest, tile<256>(), thread);
  return digest;
}

// A block-wide barrier would not do here: the tiles meet a different number of times.
CALL_IN(tiles_of_several_warps_diverge, dim3(1), dim3(256)) {
  const auto group = cg::tiled_partition<128>(cg::this_thread_block());
  unsigned value = thread;
  for (unsigned round = 0; round <= 3 * group.meta_group_rank(); ++round) {
    value = cg::reduce(group, value % 1000, cg::plus<unsigned>()) + thread / 32;
  }
  return value;
}

CALL_IN(block_and_grid_places, dim3(2, 1, 2), dim3(3, 4, 2)) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::grid_group grid = cg::this_grid();
  Digest digest;
  digest << block.group_index() << block.thread_index() << block.group_dim() << block.dim_threads()
         << grid.group_dim() << grid.dim_blocks() << grid.block_index() << grid.dim_threads()
         << grid.thread_index();
  return digest.counts(block.size(), block.thread_rank(), grid.size(), grid.thread_rank(),
                       grid.num_blocks(), grid.block_rank(), grid.is_valid(), cg::group_size(block),
                       cg::thread_rank(grid));
}

__device__ int grid_slots[96];

CALL_IN(grid_sync, dim3(3), dim3(32)) {
  grid_slots[thread] = number(thread);
  cg::sync(cg::this_grid());
  return grid_slots[95 - thread];
}

alignas(16) __device__ unsigned char global_bytes[288];

CALL(memcpy_async) {
  alignas(16) __shared__ unsigned char to[288];
  unsigned char* const from = global_bytes;
  const cg::thread_block block = cg::this_thread_block();
  for (unsigned i = thread; i < 288; i += 96) {
    from[i] = number(i);
    to[i] = 0;
  }
  block.barrier_wait(block.barrier_arrive());
  cg::memcpy_async(block, to, from + 16, 128);
  cg::memcpy_async(block, to + 130, 40, from + 1, 33);
  cg::memcpy_async(tile<32>(), to + 180 + 36 * warp, from + 4 * warp, 20);
  cg::wait(block);
  return Digest() << to[thread] << to[thread + 96] << to[thread + 192];
}
