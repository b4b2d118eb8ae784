// The instructions of mbarrier, which make sense only together.
#include "probe.h"

#define MEET(name, arrive, wait)                                                                       \
  PROBE(name) {                                                                                        \
    __shared__ u64 word;                                                                               \
    const u32 address = u32(__cvta_generic_to_shared(&word));                                          \
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 96;" ::"r"(address) : "memory"); \
    __syncthreads();                                                                                   \
    shared_cells()[threadIdx.x].low = c;                                                               \
    asm volatile("{ .reg .b64 state; .reg .pred done;" arrive "; waiting: " wait "; @!done bra waiting; }" \
                 :                                                                                     \
                 : "r"(address), "l"(&word), "r"(threadIdx.x)                                          \
                 : "memory");                                                                          \
    const u64 seen = shared_cells()[(threadIdx.x + 32) % kThreads].low;                                \
    __syncthreads();                                                                                   \
    if (threadIdx.x == 0) asm volatile("mbarrier.inval.b64 [%0];" ::"l"(&word) : "memory");            \
    return seen;                                                                                       \
  }
#define FIRST_DROPS(operands) \
  "setp.eq.u32 done, %2, 0; @done mbarrier.arrive_drop.b64 " operands "; @!done mbarrier.arrive.b64 " operands
MEET(arrive_and_test, "mbarrier.arrive.shared.b64 state, [%0]", "mbarrier.test_wait.shared.b64 done, [%0], state")
MEET(arrive_and_try, "mbarrier.arrive.release.cta.b64 state, [%1], 1", "mbarrier.try_wait.acquire.cta.b64 done, [%1], state")
MEET(drop_and_try, FIRST_DROPS("state, [%1]"), "mbarrier.try_wait.b64 done, [%1], state, 100")
MEET(drop_and_test_parity, FIRST_DROPS("_, [%1], 1"), "mbarrier.test_wait.parity.b64 done, [%1], 0")
MEET(copies_arrive, "cp.async.mbarrier.arrive.b64 [%1]; cp.async.mbarrier.arrive.noinc.shared.b64 [%0]",
     "mbarrier.try_wait.parity.shared::cta.b64 done, [%0], 0")
MEET(copies_arrive_generic, "cp.async.mbarrier.arrive.shared.b64 [%0]; cp.async.mbarrier.arrive.noinc.b64 [%1]",
     "mbarrier.try_wait.parity.b64 done, [%1], 0, 100")

PROBE(pending_arrivals) {
  u32 first, second;
  asm volatile("{ .reg .b64 state; mbarrier.init.b64 [%2], %3;"
               "mbarrier.arrive.noComplete.b64 state, [%2], 3; mbarrier.pending_count.b64 %0, state;"
               "mbarrier.arrive_drop.noComplete.b64 state, [%2], 2; mbarrier.pending_count.b64 %1, state;"
               "mbarrier.inval.b64 [%2]; }"
               : "=r"(first), "=r"(second)
               : "l"(shared_cells() + threadIdx.x), "r"(c + 10)
               : "memory");
  return fold(first, second);
}
