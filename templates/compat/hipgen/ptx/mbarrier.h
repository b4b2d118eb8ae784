// PTX's mbarrier instructions, under names that a user's macro is unlikely to have.
#ifndef HIPGEN_PTX_MBARRIER_H
#define HIPGEN_PTX_MBARRIER_H

#include "memory.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../std/barrier_word.h"

namespace hipgen_ptx {

#define HIPGEN_MBARRIER(Result, name)                             \
  template <class... Operands>                                    \
  HIPGEN_PTX_INLINE Result op_mbarrier_##name(Operands... given) { \
    return hipgen::mbarrier::name(given...);                      \
  }
HIPGEN_MBARRIER(void, init)
HIPGEN_MBARRIER(void, inval)
HIPGEN_MBARRIER(_u64, arrive)
HIPGEN_MBARRIER(_u64, arrive_drop)
HIPGEN_MBARRIER(bool, test_wait)
HIPGEN_MBARRIER(bool, test_wait_parity)
HIPGEN_MBARRIER(_u32, pending_count)
#undef HIPGEN_MBARRIER

}  // namespace hipgen_ptx

#endif
#endif
