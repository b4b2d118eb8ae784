/* `auto [x, y] = point;` for HIP's vector types, whose members are in a union. */
#ifndef HIPGEN_VECTOR_BINDINGS_H
#define HIPGEN_VECTOR_BINDINGS_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)
#include <utility>

template <typename T, unsigned int rank>
struct HIP_vector_type;

namespace std {

template <class T, unsigned n>
struct tuple_size<HIP_vector_type<T, n>> : integral_constant<size_t, n> {};

template <size_t index, class T, unsigned n>
struct tuple_element<index, HIP_vector_type<T, n>> {
  using type = T;
};

} /* namespace std */

#define HIPGEN_GET(qualifier, reference)                                                          \
  template <std::size_t index, class T, unsigned n>                                               \
  HIPGEN_EVERYWHERE qualifier T reference get(qualifier HIP_vector_type<T, n> reference vector) { \
    return static_cast<qualifier T reference>(reinterpret_cast<qualifier T*>(&vector)[index]);    \
  }
HIPGEN_GET(, &)
HIPGEN_GET(, &&)
HIPGEN_GET(const, &)
#undef HIPGEN_GET

#endif
#endif
