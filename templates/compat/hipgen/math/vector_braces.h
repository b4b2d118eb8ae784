/* `float4 v{x}` is translated to `float4 v{HIPGEN_BRACED(float4, 4, x)}`. This includes nothing of
   HIP's, since a host file may have stand-ins for the vector types. */
#ifndef HIPGEN_VECTOR_BRACES_H
#define HIPGEN_VECTOR_BRACES_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)
#include <type_traits>

namespace hipgen {

template <int n>
using rank = std::integral_constant<int, n>;

/* One number in braces is the first member. HIP would give it to every member. */
#define HIPGEN_FIRST_MEMBER(n, ...)                                                       \
  template <class Vector, class T,                                                        \
            class = typename std::enable_if<std::is_convertible<T, double>::value>::type> \
  HIPGEN_EVERYWHERE constexpr Vector braced(rank<n>, T x) {                               \
    return Vector{x, __VA_ARGS__};                                                        \
  }
HIPGEN_FIRST_MEMBER(2, 0)
HIPGEN_FIRST_MEMBER(3, 0, 0)
HIPGEN_FIRST_MEMBER(4, 0, 0, 0)
#undef HIPGEN_FIRST_MEMBER

/* What looks like one value may be a vector, or a macro for several numbers. */
template <class Vector, class X, class Y, class... Others>
HIPGEN_EVERYWHERE constexpr Vector braced(int, X x, Y y, Others... others) {
  return Vector{x, y, others...};
}

template <class Vector>
HIPGEN_EVERYWHERE constexpr Vector braced(int, const Vector& other) {
  return other;
}

} /* namespace hipgen */

#define HIPGEN_BRACED(Vector, n, ...) ::hipgen::braced<Vector>(::hipgen::rank<n>(), __VA_ARGS__)
#else
#define HIPGEN_BRACED(Vector, n, ...) __VA_ARGS__
#endif

#endif
