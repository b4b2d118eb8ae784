/* Arithmetic on a CUdeviceptr, which is an integer, and whose twin is a void*.
   `address + n` is translated to `address + HIPGEN_BYTES + n`, and `+= n` to `+= HIPGEN_BYTES + n`. */
#ifndef HIPGEN_ADDRESS_H
#define HIPGEN_ADDRESS_H

#include "platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)

namespace hipgen {

struct in_bytes {};

template <class T>
struct byte_count {
  T count;
};

HIPGEN_EVERYWHERE char* operator+(void* address, in_bytes) { return static_cast<char*>(address); }

template <class T>
HIPGEN_EVERYWHERE void*& operator+=(void*& address, byte_count<T> step) {
  return address = static_cast<char*>(address) + step.count;
}

template <class T>
HIPGEN_EVERYWHERE byte_count<T> operator+(in_bytes, T count) {
  return {count};
}

template <class T, class U>
HIPGEN_EVERYWHERE auto operator+(byte_count<T> step, U more) -> byte_count<decltype(step.count + more)> {
  return {step.count + more};
}

/* Translation goes by a variable's name, so other types arrive too. They keep their meaning. */
template <class T>
HIPGEN_EVERYWHERE T operator+(T other, in_bytes) {
  return other;
}

template <class Other, class T>
HIPGEN_EVERYWHERE Other& operator+=(Other& other, byte_count<T> step) {
  return other += step.count;
}

} /* namespace hipgen */

#define HIPGEN_BYTES ::hipgen::in_bytes()
#else
#define HIPGEN_BYTES 0
#endif

#endif
