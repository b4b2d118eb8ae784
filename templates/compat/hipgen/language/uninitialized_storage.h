// `__device__` and `__shared__` variables whose type has a constructor, which Clang refuses.
#ifndef HIPGEN_STORAGE_H
#define HIPGEN_STORAGE_H

#include "../platform.h"

#define HIPGEN_UNWRAPPED(...) __VA_ARGS__

// `__shared__ T name[n];` is translated to `__shared__ HIPGEN_UNCONSTRUCTED((T), name, [n]);`. The reference
// is a constant, so a lambda does not copy what it refers to.
#ifdef HIPGEN_AMD_COMPILER
namespace hipgen {

// A T, which may be an array, whose constructor and destructor never run.
template <class T>
union unconstructed {
  __attribute__((device)) unconstructed() {}
  __attribute__((device)) ~unconstructed() {}
  T value;
};

}  // namespace hipgen

#define HIPGEN_UNCONSTRUCTED(T, name, ...)                              \
  ::hipgen::unconstructed<HIPGEN_UNWRAPPED T __VA_ARGS__> hipgen_##name; \
  constexpr auto& name = hipgen_##name.value
#else
#define HIPGEN_UNCONSTRUCTED(T, name, ...) HIPGEN_UNWRAPPED T name __VA_ARGS__
#endif

// For the states of hipRAND, `T name[n];` is translated to `HIPGEN_STORAGE(T, name, [n]);`.
#ifdef HIPGEN_AMD_COMPILER

namespace hipgen {

// Stands for an uninitialised T, which may be an array.
template <class T>
struct storage {
  HIPGEN_EVERYWHERE T* operator&() { return reinterpret_cast<T*>(bytes); }
  HIPGEN_EVERYWHERE operator T&() { return *reinterpret_cast<T*>(bytes); }

  template <class U>
  HIPGEN_EVERYWHERE T& operator=(const U& value) {
    return *reinterpret_cast<T*>(bytes) = value;
  }

  alignas(T) unsigned char bytes[sizeof(T)];
};

}  // namespace hipgen

#define HIPGEN_STORAGE(T, name, ...) ::hipgen::storage<T __VA_ARGS__> name
#else
#define HIPGEN_STORAGE(T, name, ...) T name __VA_ARGS__
#endif

#endif
