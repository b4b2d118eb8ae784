// A `__device__` or `__shared__` variable whose type has a constructor in HIP and none in CUDA.
// `T name[n];` is translated to `HIPGEN_STORAGE(T, name, [n]);`.
#ifndef HIPGEN_STORAGE_H
#define HIPGEN_STORAGE_H

#include "../platform.h"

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
