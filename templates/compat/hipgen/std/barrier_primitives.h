// Takes the place of <cuda_awbarrier_primitives.h>.
#ifndef HIPGEN_STD_BARRIER_PRIMITIVES_H
#define HIPGEN_STD_BARRIER_PRIMITIVES_H

#include "barrier_word.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>
#elif defined(HIPGEN_AMD_COMPILER)
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

HIPGEN_EVERYWHERE uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }
HIPGEN_EVERYWHERE void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
  hipgen::mbarrier::init(barrier, count);
}
HIPGEN_EVERYWHERE void __mbarrier_inval(__mbarrier_t*) {}
HIPGEN_EVERYWHERE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return hipgen::mbarrier::arrive(barrier);
}

HIPGEN_EVERYWHERE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return hipgen::mbarrier::arrive_drop(barrier);
}

HIPGEN_EVERYWHERE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return hipgen::mbarrier::pending_count(token);
}

HIPGEN_EVERYWHERE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return hipgen::mbarrier::test_wait(barrier, token);
}

HIPGEN_EVERYWHERE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  return hipgen::mbarrier::test_wait_parity(barrier, parity);
}

// The last argument is the longest time that these two may wait, and they do not wait.
HIPGEN_EVERYWHERE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t) {
  return __mbarrier_test_wait(barrier, token);
}

HIPGEN_EVERYWHERE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t) {
  return __mbarrier_test_wait_parity(barrier, parity);
}

// It holds the barrier back until the thread's copies are done, and copies are made at once.
HIPGEN_EVERYWHERE void __pipeline_arrive_on(__mbarrier_t*) {}

#endif
#endif
