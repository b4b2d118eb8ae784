// Takes the place of <cuda/latch>, <cuda/semaphore> and their forms in cuda/std.
#ifndef HIPGEN_STD_COUNTERS_H
#define HIPGEN_STD_COUNTERS_H

#include "atomic.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)

#include <cuda/latch>
#include <cuda/semaphore>

#elif defined(__cplusplus)

namespace hipgen_extensions {

template <thread_scope Scope>
class latch {
 public:
  constexpr explicit latch(::std::ptrdiff_t expected) : count_(expected) {}
  static constexpr ::std::ptrdiff_t max() noexcept { return PTRDIFF_MAX; }

  HIPGEN_EVERYWHERE void count_down(::std::ptrdiff_t count = 1) {
    count_.fetch_sub(count, memory_order_release);
  }
  HIPGEN_EVERYWHERE bool try_wait() const noexcept { return count_.load(memory_order_acquire) == 0; }

  HIPGEN_EVERYWHERE void wait() const {
    while (!try_wait()) ::hipgen::pause();
  }

  HIPGEN_EVERYWHERE void arrive_and_wait(::std::ptrdiff_t count = 1) {
    count_down(count);
    wait();
  }

 private:
  atomic< ::std::ptrdiff_t, Scope> count_;
};

template <thread_scope Scope, ::std::ptrdiff_t Most = INT_MAX>
class counting_semaphore {
 public:
  constexpr counting_semaphore(::std::ptrdiff_t count = 0) : count_(count) {}
  static constexpr ::std::ptrdiff_t max() noexcept { return Most; }

  HIPGEN_EVERYWHERE void release(::std::ptrdiff_t count = 1) {
    count_.fetch_add(count, memory_order_release);
  }

  HIPGEN_EVERYWHERE bool try_acquire() noexcept {
    ::std::ptrdiff_t count = count_.load(memory_order_relaxed);
    while (count > 0) {
      if (count_.compare_exchange_weak(count, count - 1, memory_order_acquire)) return true;
    }
    return false;
  }

  HIPGEN_EVERYWHERE void acquire() {
    while (!try_acquire()) ::hipgen::pause();
  }

 private:
  atomic< ::std::ptrdiff_t, Scope> count_;
};

template <thread_scope Scope>
using binary_semaphore = counting_semaphore<Scope, 1>;

}  // namespace hipgen_extensions

namespace hipgen_std {

using latch = ::hipgen_extensions::latch< ::hipgen_extensions::thread_scope_system>;

template <std::ptrdiff_t Most = INT_MAX>
using counting_semaphore =
    ::hipgen_extensions::counting_semaphore< ::hipgen_extensions::thread_scope_system, Most>;
using binary_semaphore = counting_semaphore<1>;

}  // namespace hipgen_std

#endif
#endif
