// The cooperative groups that do not depend on warps: any group, the block and the grid.
#ifndef HIPGEN_COOPERATIVE_GROUPS_BASE_H
#define HIPGEN_COOPERATIVE_GROUPS_BASE_H

#include "../warp/algorithms.h"

namespace hipgen_cooperative_groups {
namespace details {

namespace warp = ::hipgen::warp;
using ::hipgen::lane_mask;

template <class T>
using plain = typename std::remove_cv<typename std::remove_reference<T>::type>::type;

constexpr unsigned max_block_size = 1024;

HIPGEN_WARP_INLINE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

HIPGEN_WARP_INLINE unsigned long long blocks_in_grid() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}

HIPGEN_WARP_INLINE unsigned long long block_in_grid() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// A barrier for some of a block's warps, which the hardware lacks. `arrivals` only ever grows, so
// a warp that has gone ahead to the next barrier cannot hold back one that is still in this one.
HIPGEN_WARP_INLINE void sync_warps(unsigned* arrivals, unsigned warps) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  unsigned ticket = 0;
  if (::hipgen::lane_id() == 0) ticket = __atomic_fetch_add(arrivals, 1, __ATOMIC_RELAXED);
  const unsigned complete = (warp::read_lane(ticket, 0) / warps + 1) * warps;
  while (int(__atomic_load_n(arrivals, __ATOMIC_RELAXED) - complete) < 0) {
    __builtin_amdgcn_s_sleep(1);
  }
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

enum class extent { lanes, warps, block, grid };

// What any group is made of. Inlining leaves only the fields of its extent.
struct membership {
  extent kind;
  lane_mask lanes;     // extent::lanes
  unsigned warps;      // extent::warps
  unsigned* arrivals;  // extent::warps
};

// Arriving does nothing and waiting is a whole barrier, which orders at least as much.
struct arrival_token {};

}  // namespace details

class thread_group {
 public:
  __device__ explicit thread_group(details::membership members) : members_(members) {}

  __device__ unsigned long long size() const { return num_threads(); }

  __device__ unsigned long long num_threads() const {
    if (members_.kind == details::extent::lanes) return details::warp::count(members_.lanes);
    if (members_.kind == details::extent::warps) return members_.warps * details::warp::size;
    if (members_.kind == details::extent::block) return details::block_size();
    return details::blocks_in_grid() * details::block_size();
  }

  __device__ unsigned long long thread_rank() const {
    if (members_.kind == details::extent::lanes) {
      return details::warp::count(members_.lanes & ::hipgen::lanemask_lt());
    }
    const unsigned in_block = details::warp::thread_in_block();
    if (members_.kind == details::extent::warps) return in_block % unsigned(num_threads());
    if (members_.kind == details::extent::block) return in_block;
    return details::block_in_grid() * details::block_size() + in_block;
  }

  __device__ void sync() const {
    switch (members_.kind) {
      case details::extent::lanes: return details::warp::sync();
      case details::extent::warps: return details::sync_warps(members_.arrivals, members_.warps);
      case details::extent::block: return __syncthreads();
      case details::extent::grid: return __ockl_grid_sync();
    }
  }

  // Not part of CUDA's interface.
  __device__ const details::membership& members() const { return members_; }

 private:
  details::membership members_;
};

class thread_block : public thread_group {
 public:
  using arrival_token = details::arrival_token;

  __device__ thread_block() : thread_group({details::extent::block, 0, 0, nullptr}) {}

  __device__ static void sync() { __syncthreads(); }
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token&&) const { sync(); }

  __device__ static unsigned size() { return details::block_size(); }
  __device__ static unsigned num_threads() { return details::block_size(); }
  __device__ static unsigned thread_rank() { return details::warp::thread_in_block(); }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 group_dim() { return dim_threads(); }
};

class grid_group : public thread_group {
 public:
  using arrival_token = details::arrival_token;

  __device__ grid_group() : thread_group({details::extent::grid, 0, 0, nullptr}) {}

  __device__ bool is_valid() const { return __ockl_grid_is_valid() != 0; }
  __device__ void sync() const { __ockl_grid_sync(); }
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token&&) const { sync(); }

  __device__ static unsigned long long size() { return num_threads(); }
  __device__ static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long num_blocks() { return details::blocks_in_grid(); }
  __device__ static unsigned long long block_rank() { return details::block_in_grid(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __device__ static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

class multi_grid_group {
 public:
  __device__ bool is_valid() const { return __ockl_multi_grid_is_valid() != 0; }
  __device__ void sync() const { __ockl_multi_grid_sync(); }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long num_threads() const { return __ockl_multi_grid_size(); }
  __device__ unsigned long long thread_rank() const { return __ockl_multi_grid_thread_rank(); }
  __device__ unsigned num_grids() const { return __ockl_multi_grid_num_grids(); }
  __device__ unsigned grid_rank() const { return __ockl_multi_grid_grid_rank(); }
};

// Tiles of several warps bring their own shared memory, so this holds nothing.
template <unsigned MaxBlockSize = details::max_block_size>
struct block_tile_memory {};

HIPGEN_WARP_INLINE thread_block this_thread_block() { return {}; }

template <unsigned MaxBlockSize>
HIPGEN_WARP_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

HIPGEN_WARP_INLINE grid_group this_grid() { return {}; }
HIPGEN_WARP_INLINE multi_grid_group this_multi_grid() { return {}; }

}  // namespace hipgen_cooperative_groups

#endif
