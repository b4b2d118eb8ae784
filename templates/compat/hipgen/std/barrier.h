// Takes the place of <cuda/barrier> and <cuda/std/barrier>.
#ifndef HIPGEN_STD_BARRIER_H
#define HIPGEN_STD_BARRIER_H

#include "atomic.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)

#include <cuda/barrier>

#elif defined(__cplusplus)

#include "barrier_word.h"
#include "copies.h"

namespace hipgen {

// As a base class it can be empty, so that a barrier without a completion function has 8 bytes as in CUDA.
template <class Completion>
struct completion_holder {
  Completion function;
  HIPGEN_EVERYWHERE void complete() { function(); }
};

template <>
struct completion_holder<no_completion> {
  completion_holder() = default;
  constexpr completion_holder(no_completion) {}
  HIPGEN_EVERYWHERE void complete() {}
};

}  // namespace hipgen

namespace hipgen_extensions {

template <thread_scope Scope, class Completion = ::hipgen::no_completion>
class barrier : ::hipgen::completion_holder<Completion> {
  using holder = ::hipgen::completion_holder<Completion>;
  using word = ::hipgen::barrier_word<Scope>;

 public:
  using arrival_token = ::std::uint64_t;

  barrier() = default;
  barrier(const barrier&) = delete;
  barrier& operator=(const barrier&) = delete;
  constexpr barrier(::std::ptrdiff_t expected, Completion completion = Completion())
      : holder{completion}, state_(word::initial(unsigned(expected))) {}

  HIPGEN_EVERYWHERE friend void init(barrier* target, ::std::ptrdiff_t expected,
                                     Completion completion = Completion()) {
    const barrier made(expected, completion);
    __builtin_memcpy(static_cast<void*>(target), static_cast<const void*>(&made), sizeof made);
  }

  static constexpr ::std::ptrdiff_t max() noexcept {
    return Scope == thread_scope_block ? (1 << 20) - 1 : INT_MAX;
  }

  HIPGEN_EVERYWHERE arrival_token arrive(::std::ptrdiff_t count = 1) {
    return arrive(unsigned(count), false);
  }
  HIPGEN_EVERYWHERE void arrive_and_drop() { arrive(1, true); }
  HIPGEN_EVERYWHERE void arrive_and_wait() { wait(arrive()); }
  HIPGEN_EVERYWHERE void wait(arrival_token&& token) const { wait_parity(word::parity_of(token)); }
  HIPGEN_EVERYWHERE void wait_parity(bool parity) const { word::wait(&state_, parity); }

 private:
  HIPGEN_EVERYWHERE arrival_token arrive(unsigned count, bool drops) {
    return word::arrive(&state_, count, drops, [this] { this->complete(); });
  }

  typename word::state state_;
};

// The copy is made at once, so the caller's next arrival publishes it.
template <class Size, thread_scope Scope, class Completion>
HIPGEN_EVERYWHERE async_contract_fulfillment memcpy_async(void* to, const void* from, Size size,
                                                          barrier<Scope, Completion>&) {
  return ::hipgen::copy_together(0, 1, to, from, size);
}

template <class Group, class Size, thread_scope Scope, class Completion>
HIPGEN_EVERYWHERE async_contract_fulfillment memcpy_async(const Group& group, void* to, const void* from,
                                                          Size size, barrier<Scope, Completion>&) {
  return ::hipgen::copy_together(group.thread_rank(), group.size(), to, from, size);
}

namespace device {

HIPGEN_EVERYWHERE ::std::uint64_t* barrier_native_handle(barrier<thread_scope_block>& target) {
  return reinterpret_cast< ::std::uint64_t*>(&target);
}

}  // namespace device
}  // namespace hipgen_extensions

namespace hipgen_std {

template <class Completion = ::hipgen::no_completion>
using barrier = ::hipgen_extensions::barrier< ::hipgen_extensions::thread_scope_system, Completion>;

}  // namespace hipgen_std

#endif
#endif
