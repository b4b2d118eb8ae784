// Calls whose results show how wide a warp is. The tests work out what they should be.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "call.h"

namespace cg = cooperative_groups;

#define CALL_128(name) CALL_IN(name, dim3(1), dim3(128))

template <unsigned Size>
__device__ unsigned tile_sum(unsigned thread) {
  return cg::reduce(cg::tiled_partition<Size>(cg::this_thread_block()), thread,
                    cg::plus<unsigned>());
}

CALL_128(warp_size) { return warpSize; }
CALL_128(last_thread) { return __shfl_sync(kAll, thread, warpSize - 1); }
CALL_128(voters) { return __builtin_popcountll(__ballot_sync(kAll, 1)); }
CALL_128(voters_in_mask) { return __builtin_popcountll(__ballot_sync(0xffffffffull, 1)); }
CALL_128(peers) { return __builtin_popcountll(__match_any_sync(__activemask(), thread % 2)); }
CALL_128(sum) { return __reduce_add_sync(-1, thread); }
CALL_128(coalesced_rank) { return cg::coalesced_threads().thread_rank(); }
CALL_128(tile_32_sum) { return tile_sum<32>(thread); }
CALL_128(tile_64_sum) { return tile_sum<64>(thread); }
CALL_128(tile_128_sum) { return tile_sum<128>(thread); }

// A fast warp must not overwrite what a slow one has yet to read.
CALL_128(tile_128_relay) {
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  unsigned sum = 0;
  for (unsigned turn = 0; turn < 8; ++turn) sum += tile.shfl(thread + 1000 * turn, 100);
  return sum;
}

CALL_128(tile_of_its_own_size) {
  const auto tile = cg::tiled_partition<32>(cg::tiled_partition<32>(cg::this_thread_block()));
  return tile.meta_group_rank() << 4 | tile.meta_group_size();
}

CALL_128(cub_rank) {
  __shared__ cub::WarpScan<int>::TempStorage storage[4];
  int rank = 1;
  cub::WarpScan<int>(storage[thread / CUB_PTX_WARP_THREADS]).ExclusiveSum(rank, rank);
  return rank;
}

// CUB 3 dropped these, so there is no recording of them.
CALL_128(cub_lane) { return cub::WarpId() << 8 | cub::LaneId(); }
CALL_128(cub_lanes_above) {
  return __builtin_popcountll(cub::WARP_BALLOT(1, kAll) & cub::LaneMaskGt());
}
