// A barrier in 64 bits of memory, on which threads arrive and wait in separate steps. It serves
// cuda::barrier, pipelines, PTX's mbarrier and the __mbarrier_* functions.
#ifndef HIPGEN_STD_BARRIER_WORD_H
#define HIPGEN_STD_BARRIER_WORD_H

#include "atomic_operations.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)

namespace hipgen {

struct no_completion {
  HIPGEN_EVERYWHERE void operator()() const noexcept {}
};

// The lower half counts the arrivals that this phase still needs. The next 31 bits hold those that each phase
// expects, and the top bit is the phase's parity. The state before an arrival is its token.
template <hipgen_extensions::thread_scope Scope>
struct barrier_word {
  using state = unsigned long long;
  using on = atomically<Scope>;
  static constexpr state parity_bit = 1ull << 63, in_both_counts = (1ull << 32) + 1;

  HIPGEN_EVERYWHERE static constexpr state initial(unsigned expected) { return expected * in_both_counts; }

  template <class Completion>
  HIPGEN_EVERYWHERE static state arrive(state* word, unsigned count, bool drops, Completion&& complete) {
    const state change = drops ? count * in_both_counts : count;
    const state token = on::fetch_add(word, 0 - change, __ATOMIC_ACQ_REL);
    if (unsigned(token) == count) {
      complete();
      on::fetch_add(word, parity_bit + (((token - change) & ~parity_bit) >> 32), __ATOMIC_RELEASE);
    }
#ifdef __HIP_DEVICE_COMPILE__
    // Without this the compiler could place the last lane's branch after a loop in which the others wait for
    // it.
    __builtin_amdgcn_wave_barrier();
#endif
    return token;
  }

  HIPGEN_EVERYWHERE static bool parity_of(state token) { return token & parity_bit; }

  HIPGEN_EVERYWHERE static bool has_completed(const state* word, bool parity) {
    return parity_of(on::load(word, __ATOMIC_ACQUIRE)) != parity;
  }

  HIPGEN_EVERYWHERE static void wait(const state* word, bool parity) {
    while (!has_completed(word, parity)) pause();
  }
};

namespace mbarrier {

using word = barrier_word<hipgen_extensions::thread_scope_block>;

HIPGEN_EVERYWHERE void init(void* barrier, unsigned count) {
  word::on::store(static_cast<word::state*>(barrier), word::initial(count), __ATOMIC_RELAXED);
}

HIPGEN_EVERYWHERE void inval(void*) {}

HIPGEN_EVERYWHERE word::state arrive(void* barrier, unsigned count = 1) {
  return word::arrive(static_cast<word::state*>(barrier), count, false, no_completion());
}

HIPGEN_EVERYWHERE word::state arrive_drop(void* barrier, unsigned count = 1) {
  return word::arrive(static_cast<word::state*>(barrier), count, true, no_completion());
}

// Its callers spin, so a test that fails makes way for other waves.
HIPGEN_EVERYWHERE bool test_wait_parity(const void* barrier, unsigned parity) {
  if (word::has_completed(static_cast<const word::state*>(barrier), parity & 1)) return true;
  pause();
  return false;
}

HIPGEN_EVERYWHERE bool test_wait(const void* barrier, word::state token) {
  return test_wait_parity(barrier, word::parity_of(token));
}

HIPGEN_EVERYWHERE unsigned pending_count(word::state token) { return unsigned(token); }

}  // namespace mbarrier
}  // namespace hipgen

#endif
#endif
