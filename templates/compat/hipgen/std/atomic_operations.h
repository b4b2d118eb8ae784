// Atomic operations with a scope, for device code and for any host compiler. libcu++'s types are built on
// them.
#ifndef HIPGEN_STD_ATOMIC_OPERATIONS_H
#define HIPGEN_STD_ATOMIC_OPERATIONS_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)

namespace hipgen_extensions {
enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};
}  // namespace hipgen_extensions

// What the project has in a namespace `cuda` of its own hides these.
namespace cuda {
using namespace ::hipgen_extensions;
}

namespace hipgen {

// Lets the other waves run while one waits for them.
HIPGEN_EVERYWHERE void pause() {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_amdgcn_s_sleep(1);
#endif
}

// `T` is an integer, and an order is one of the compiler's __ATOMIC_* values.
template <hipgen_extensions::thread_scope Scope>
struct atomically {
#ifdef __HIP_DEVICE_COMPILE__
  static constexpr int scope = Scope == hipgen_extensions::thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
                               : Scope == hipgen_extensions::thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
                               : Scope == hipgen_extensions::thread_scope_block
                                   ? __HIP_MEMORY_SCOPE_WORKGROUP
                                   : __HIP_MEMORY_SCOPE_SINGLETHREAD;
#define HIPGEN_ATOMIC(device_name, host_name, ...) __hip_atomic_##device_name(__VA_ARGS__, scope)
#else
#define HIPGEN_ATOMIC(device_name, host_name, ...) __atomic_##host_name(__VA_ARGS__)
#endif

  template <class T>
  HIPGEN_EVERYWHERE static T load(const T* cell, int order) {
    return HIPGEN_ATOMIC(load, load_n, cell, order);
  }

  template <class T>
  HIPGEN_EVERYWHERE static void store(T* cell, T value, int order) {
    HIPGEN_ATOMIC(store, store_n, cell, value, order);
  }

  template <class T>
  HIPGEN_EVERYWHERE static bool compare_exchange(T* cell, T& expected, T value, int success, int failure) {
#ifdef __HIP_DEVICE_COMPILE__
    return __hip_atomic_compare_exchange_strong(cell, &expected, value, success, failure, scope);
#else
    return __atomic_compare_exchange_n(cell, &expected, value, false, success, failure);
#endif
  }

#define HIPGEN_UPDATE(name, host_name)                           \
  template <class T>                                             \
  HIPGEN_EVERYWHERE static T name(T* cell, T value, int order) { \
    return HIPGEN_ATOMIC(name, host_name, cell, value, order);   \
  }
  HIPGEN_UPDATE(exchange, exchange_n)
  HIPGEN_UPDATE(fetch_add, fetch_add)
  HIPGEN_UPDATE(fetch_and, fetch_and)
  HIPGEN_UPDATE(fetch_or, fetch_or)
  HIPGEN_UPDATE(fetch_xor, fetch_xor)
#ifdef __HIP_DEVICE_COMPILE__
  HIPGEN_UPDATE(fetch_min, )
  HIPGEN_UPDATE(fetch_max, )
#endif
#undef HIPGEN_UPDATE
#undef HIPGEN_ATOMIC
};

}  // namespace hipgen

#endif
#endif
