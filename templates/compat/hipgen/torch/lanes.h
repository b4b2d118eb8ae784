// PyTorch's warp helpers for warps of 32 lanes. Its own span the wave, and its kernels keep using those.
#ifndef HIPGEN_TORCH_LANES_H
#define HIPGEN_TORCH_LANES_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../warp/algorithms.h"

HIPGEN_WARP_INLINE unsigned hipgen_torch_ACTIVE_MASK() { return hipgen::warp::active(); }
HIPGEN_WARP_INLINE void hipgen_torch_WARP_SYNC(unsigned = ~0u) { hipgen::warp::sync(); }
HIPGEN_WARP_INLINE unsigned hipgen_torch_WARP_BALLOT(int predicate, unsigned mask = ~0u) {
  return hipgen::warp::ballot(predicate != 0) & mask;
}

// A value of any type moves as its bytes, which covers c10::Half, c10::BFloat16 and c10::complex.
#define HIPGEN_SHUFFLE(name, algorithm, Distance)                                             \
  template <class T>                                                                          \
  HIPGEN_WARP_INLINE T name(T value, Distance distance, int width = 32, unsigned = ~0u) {     \
    return hipgen::warp::algorithm(value, distance, width);                                   \
  }
HIPGEN_SHUFFLE(hipgen_torch_WARP_SHFL, shuffle, int)
HIPGEN_SHUFFLE(hipgen_torch_WARP_SHFL_UP, shuffle_up, unsigned)
HIPGEN_SHUFFLE(hipgen_torch_WARP_SHFL_DOWN, shuffle_down, unsigned)
HIPGEN_SHUFFLE(hipgen_torch_WARP_SHFL_XOR, shuffle_xor, int)
#undef HIPGEN_SHUFFLE

namespace at {
namespace cuda {

HIPGEN_WARP_INLINE int hipgen_torch_getLaneId() { return hipgen::lane_id(); }
HIPGEN_WARP_INLINE unsigned hipgen_torch_getLaneMaskLt() { return hipgen::lanemask_lt(); }
HIPGEN_WARP_INLINE unsigned hipgen_torch_getLaneMaskLe() { return hipgen::lanemask_le(); }
HIPGEN_WARP_INLINE unsigned hipgen_torch_getLaneMaskGt() { return hipgen::lanemask_gt(); }
HIPGEN_WARP_INLINE unsigned hipgen_torch_getLaneMaskGe() { return hipgen::lanemask_ge(); }

}  // namespace cuda
}  // namespace at
#endif

#endif
