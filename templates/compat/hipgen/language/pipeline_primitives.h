// Takes the place of <cuda_pipeline_primitives.h> and <cuda_pipeline.h>. The copy is made at once, as it is
// on NVIDIA GPUs before Ampere, so there is nothing to wait for.
#ifndef HIPGEN_PIPELINE_PRIMITIVES_H
#define HIPGEN_PIPELINE_PRIMITIVES_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cuda_pipeline.h>
#elif defined(HIPGEN_AMD_COMPILER)
#include <hip/hip_runtime.h>

namespace hipgen {

template <size_t Size>
__device__ inline void copy_aligned(void* to, const void* from) {
  __builtin_memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size), Size);
}

}  // namespace hipgen

// `size` is 4, 8 or 16, and also the alignment. The last `zeros` bytes are not read.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0) {
  if (zeros != 0) {
    for (size_t at = 0; at < size; ++at) {
      static_cast<char*>(to)[at] = at < size - zeros ? static_cast<const char*>(from)[at] : 0;
    }
  } else if (size == 16) {
    hipgen::copy_aligned<16>(to, from);
  } else if (size == 8) {
    hipgen::copy_aligned<8>(to, from);
  } else {
    hipgen::copy_aligned<4>(to, from);
  }
}

__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}

#endif
#endif
