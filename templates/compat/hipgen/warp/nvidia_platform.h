// The warp intrinsics on HIP's NVIDIA platform, where they are CUDA's own.
#ifndef HIPGEN_WARP_NVIDIA_H
#define HIPGEN_WARP_NVIDIA_H

#define hipgen_warp_size warpSize
#define hipgen_activemask __activemask
#define hipgen_syncwarp __syncwarp
#define hipgen_ballot_sync __ballot_sync
#define hipgen_any_sync __any_sync
#define hipgen_all_sync __all_sync
#define hipgen_uni_sync __uni_sync
#define hipgen_shfl_sync __shfl_sync
#define hipgen_shfl_up_sync __shfl_up_sync
#define hipgen_shfl_down_sync __shfl_down_sync
#define hipgen_shfl_xor_sync __shfl_xor_sync
#define hipgen_match_any_sync __match_any_sync
#define hipgen_match_all_sync __match_all_sync
#define hipgen_reduce_add_sync __reduce_add_sync
#define hipgen_reduce_min_sync __reduce_min_sync
#define hipgen_reduce_max_sync __reduce_max_sync
#define hipgen_reduce_and_sync __reduce_and_sync
#define hipgen_reduce_or_sync __reduce_or_sync
#define hipgen_reduce_xor_sync __reduce_xor_sync

// GPUs since Volta lack the maskless forms.
#define hipgen_ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)
#define hipgen_any(...) __any_sync(__activemask(), __VA_ARGS__)
#define hipgen_all(...) __all_sync(__activemask(), __VA_ARGS__)
#define hipgen_shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define hipgen_shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define hipgen_shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define hipgen_shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)

namespace hipgen {

using lane_mask = unsigned int;

#define HIPGEN_PTX_REGISTER(name, source)            \
  __device__ inline unsigned name() {                \
    unsigned value;                                  \
    asm("mov.u32 %0, %%" #source ";" : "=r"(value)); \
    return value;                                    \
  }
HIPGEN_PTX_REGISTER(lane_id, laneid)
HIPGEN_PTX_REGISTER(lanemask_eq, lanemask_eq)
HIPGEN_PTX_REGISTER(lanemask_lt, lanemask_lt)
HIPGEN_PTX_REGISTER(lanemask_le, lanemask_le)
HIPGEN_PTX_REGISTER(lanemask_gt, lanemask_gt)
HIPGEN_PTX_REGISTER(lanemask_ge, lanemask_ge)
#undef HIPGEN_PTX_REGISTER

}  // namespace hipgen

#endif
