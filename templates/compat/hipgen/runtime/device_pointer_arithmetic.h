/* Arithmetic on a CUdeviceptr, which is an integer, and whose twin is a void*.
   `address + n` is translated to `address + HIPGEN_BYTES + n`, and so is `-`;
   `address -= n` becomes `address -= HIPGEN_BYTES + n`.

   Translation goes by a variable's name, so other types arrive too. They keep their meaning. */
#ifndef HIPGEN_ADDRESS_H
#define HIPGEN_ADDRESS_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)

namespace hipgen {

struct in_bytes {};

template <class T>
struct byte_count {
  T count;
};

/* The left side of a subtraction, whose result is an address or a distance. */
struct minuend {
  char* address;
};

HIPGEN_EVERYWHERE unsigned long long integer_of(void* address) {
  return reinterpret_cast<unsigned long long>(address);
}

template <class T>
HIPGEN_EVERYWHERE T integer_of(T other) {
  return other;
}

template <class Address, class T>
HIPGEN_EVERYWHERE Address address_cast(T value) {
  return (Address)value;
}

HIPGEN_EVERYWHERE char* operator+(void* address, in_bytes) { return static_cast<char*>(address); }
HIPGEN_EVERYWHERE minuend operator-(void* address, in_bytes) { return {static_cast<char*>(address)}; }

template <class T>
HIPGEN_EVERYWHERE char* operator-(minuend from, T count) {
  return from.address - count;
}

HIPGEN_EVERYWHERE unsigned long long operator-(minuend from, void* address) {
  return integer_of(static_cast<void*>(from.address)) - integer_of(address);
}

#define HIPGEN_OTHER_TYPES(sign)                         \
  template <class T>                                     \
  HIPGEN_EVERYWHERE T operator sign(T other, in_bytes) { \
    return other;                                        \
  }
HIPGEN_OTHER_TYPES(+)
HIPGEN_OTHER_TYPES(-)
#undef HIPGEN_OTHER_TYPES

template <class T>
HIPGEN_EVERYWHERE byte_count<T> operator+(in_bytes, T count) {
  return {count};
}

#define HIPGEN_STEP(sign, assign)                                                \
  template <class T, class U>                                                    \
  HIPGEN_EVERYWHERE auto operator sign(byte_count<T> step, U more)               \
      ->byte_count<decltype(step.count sign more)> {                             \
    return {step.count sign more};                                               \
  }                                                                              \
  template <class T>                                                             \
  HIPGEN_EVERYWHERE void*& operator assign(void*& address, byte_count<T> step) { \
    return address = static_cast<char*>(address) sign step.count;                \
  }                                                                              \
  template <class Other, class T>                                                \
  HIPGEN_EVERYWHERE Other& operator assign(Other& other, byte_count<T> step) {   \
    return other assign step.count;                                              \
  }
HIPGEN_STEP(+, +=)
HIPGEN_STEP(-, -=)
#undef HIPGEN_STEP

} /* namespace hipgen */

#define HIPGEN_BYTES ::hipgen::in_bytes()
#define HIPGEN_ADDRESS_CAST ::hipgen::address_cast
#define HIPGEN_INTEGER_OF(address) ::hipgen::integer_of(address)

#else

#define HIPGEN_BYTES 0
#define HIPGEN_ADDRESS_CAST static_cast
#define HIPGEN_INTEGER_OF(address) ((unsigned long long)(address))

#endif
#endif
