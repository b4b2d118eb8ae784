// Takes the place of <cuda_awbarrier.h>, the forerunner of cuda::barrier.
#ifndef HIPGEN_STD_AWBARRIER_H
#define HIPGEN_STD_AWBARRIER_H

#include "barrier_primitives.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cuda_awbarrier.h>
#elif defined(HIPGEN_AMD_COMPILER)

namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  struct arrival_token {
    __device__ uint32_t pending_count() const { return __mbarrier_token_pending_count(state); }
    __mbarrier_token_t state;
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;
  static constexpr uint32_t max() { return (1 << 14) - 1; }

  __device__ arrival_token arrive() { return {__mbarrier_arrive(&word)}; }
  __device__ arrival_token arrive_and_drop() { return {__mbarrier_arrive_and_drop(&word)}; }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __device__ void wait(arrival_token token) {
    while (!try_wait(token, 0)) {
    }
  }

  // These two may return before their time is up.
  __device__ bool try_wait(arrival_token token, uint32_t) { return __mbarrier_test_wait(&word, token.state); }
  __device__ bool try_wait_parity(bool parity, uint32_t) {
    return __mbarrier_test_wait_parity(&word, parity);
  }

  __device__ bool timed_wait(arrival_token token, uint32_t cycles) {
    return timed_wait_parity(hipgen::mbarrier::word::parity_of(token.state), cycles);
  }
  __device__ bool timed_wait_parity(bool parity, uint32_t cycles) {
    for (const long long start = clock64(); !try_wait_parity(parity, 0);)
      if (clock64() - start >= cycles) return false;
    return true;
  }

  __mbarrier_t word;
};

__device__ inline void init(awbarrier* barrier, uint32_t count) { __mbarrier_init(&barrier->word, count); }
__device__ inline void inval(awbarrier* barrier) { __mbarrier_inval(&barrier->word); }

}  // namespace experimental
}  // namespace nvcuda

#endif
#endif
