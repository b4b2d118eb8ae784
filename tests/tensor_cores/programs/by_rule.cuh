// Calls whose results follow from CUDA's manual, in the form of tests/warp/calls.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda_awbarrier.h>

#include <cuda/atomic>
#include <nv/target>

#include "call.h"

namespace cg = cooperative_groups;

__device__ int totals[3];

CALL(updates) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  cuda::atomic_ref<int, cuda::thread_scope_block> total(totals[warp]);
  cg::reduce_update_async(tile, total, int(lane), cg::greater<int>());
  tile.sync();
  const int inclusive = cg::inclusive_scan_update(tile, total, 2);
  const int exclusive = cg::exclusive_scan_update(tile, total, 1, cg::plus<int>());
  return inclusive << 16 | exclusive << 8 | total;
}

__device__ cuda::std::atomic_int counts[96] = {};

CALL(free_functions) {
  cuda::std::atomic_store(&counts[thread], 40);
  cuda::std::atomic_fetch_add_explicit(&counts[thread], 2, cuda::std::memory_order_relaxed);
  return cuda::std::atomic_load(&counts[thread]);
}

CALL(targets) {
  unsigned taken = 0;
  NV_IF_TARGET(NV_IS_DEVICE, (const unsigned one = 1, none = 0; taken |= one + none;))
  NV_IF_TARGET(NV_IS_HOST, (taken |= 2;))
  NV_IF_TARGET(NV_PROVIDES_SM_90, (taken |= 4;), (NV_IF_TARGET(NV_ANY_TARGET, (taken |= 8;))))
  NV_IF_ELSE_TARGET(NV_PROVIDES_SM_70, taken |= 16;, taken |= 32;)
  NV_DISPATCH_TARGET(NV_IS_EXACTLY_SM_75, (taken |= 64;), NV_IS_EXACTLY_SM_80, (taken |= 128;), NV_IS_DEVICE,
                     (taken |= 256;))
  return taken;
}

CALL(older_barriers) {
  __shared__ nvcuda::experimental::awbarrier barrier;
  __shared__ unsigned posted[96];
  if (thread == 0) init(&barrier, 96);
  __syncthreads();
  posted[thread] = thread;
  barrier.arrive_and_wait();
  const unsigned opposite = posted[95 - thread];
  for (const auto token = barrier.arrive(); !barrier.timed_wait(token, 4);) {
  }
  posted[thread] = opposite;
  __barrier_sync_count(3, 96);
  return posted[95 - thread] - thread + 7;
}
