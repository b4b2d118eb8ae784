// PTX's barriers for a part of a block. AMD's GPUs have one barrier, for all of it, so these count in memory.
#ifndef HIPGEN_PTX_BARRIERS_H
#define HIPGEN_PTX_BARRIERS_H

#include "memory.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../warp/lanes.h"

namespace hipgen_ptx {

// Nothing initialises shared memory. So a barrier's word holds a check of its state and its block, and a word
// that fails the check stands for a barrier at which nobody waits.
struct barrier_word {
  _u64 bits;

  static HIPGEN_PTX_INLINE barrier_word of(_u32 phase, _u32 warps) {
    const _u64 state = (phase & 0xff) << 8 | warps;
    const _u64 block = (_u64(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return {mixed(mixed(mixed(block + 1) + state)) << 16 | state};
  }
  HIPGEN_PTX_INLINE _u32 phase() const { return bits >> 8 & 0xff; }
  HIPGEN_PTX_INLINE _u32 warps() const { return bits & 0xff; }
};

HIPGEN_PTX_INLINE void* barrier_address(_u32 number) {
  __shared__ _u64 words[16];
  return words + (number & 15);
}

// Returns the phase that the warp has arrived in.
HIPGEN_PTX_INLINE _u32 op_barrier_arrive(_u32 number, _u32 threads) {
  const _u32 leader = hipgen::warp::lowest(hipgen::warp::active());
  _u32 phase = 0;
  op_fence(_release | _cta);
  if (hipgen::lane_id() == leader) {
    update<barrier_word>(_cta, barrier_address(number), [&](barrier_word old) {
      if (old.bits != barrier_word::of(old.phase(), old.warps()).bits) old = barrier_word::of(0, 0);
      phase = old.phase();
      const _u32 warps = old.warps() + 1;
      return hipgen::warp::size * warps >= threads ? barrier_word::of(phase + 1, 0) : barrier_word::of(phase, warps);
    });
  }
  return hipgen::warp::read_lane(phase, leader);
}

HIPGEN_PTX_INLINE void op_barrier_sync(_u32 number, _u32 threads) {
  const _u32 phase = op_barrier_arrive(number, threads);
  while (op_load<barrier_word>(_relaxed | _cta, barrier_address(number)).phase() == phase) {
    __builtin_amdgcn_s_sleep(1);
  }
  hipgen::warp::sync();
  op_fence(_acquire | _cta);
}

}  // namespace hipgen_ptx

HIPGEN_FALLBACK __device__ inline void __barrier_sync_count(unsigned number, unsigned threads) {
  hipgen_ptx::op_barrier_sync(number, threads);
}

#endif
#endif
