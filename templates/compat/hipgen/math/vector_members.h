/* For a host compiler, the members of ROCm 5.2's vector types are proxy objects, which printf prints as
   garbage and std::max refuses. So their base is specialised here, before HIP defines it, with the
   same layout. This includes none of HIP's types, since a host file may have stand-ins for them. */
#ifndef HIPGEN_VECTOR_MEMBERS_H
#define HIPGEN_VECTOR_MEMBERS_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(__HIP__) && !defined(HIPGEN_ON_NVIDIA)
#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR == 5
#include "vector_operators.h"

namespace hipgen {

template <class T, unsigned n>
struct members;

#define HIPGEN_MEMBERS(n, ...)                                 \
  template <class T>                                           \
  struct alignas((n == 3 ? 1 : n) * sizeof(T)) members<T, n> { \
    T __VA_ARGS__;                                             \
  };
HIPGEN_MEMBERS(1, x)
HIPGEN_MEMBERS(2, x, y)
HIPGEN_MEMBERS(3, x, y, z)
HIPGEN_MEMBERS(4, x, y, z, w)
#undef HIPGEN_MEMBERS

} /* namespace hipgen */

/* As in HIP, one value goes to every member. */
#define HIPGEN_BASE(T, n, ...)                                                                        \
  template <>                                                                                         \
  struct HIP_vector_base<T, n> : hipgen::members<T, n> {                                              \
    using value_type = T;                                                                             \
    HIP_vector_base() = default;                                                                      \
    constexpr explicit HIP_vector_base(T all) : hipgen::members<T, n>{__VA_ARGS__} {}                 \
    template <class... Others>                                                                        \
    constexpr HIP_vector_base(T first, Others... others) : hipgen::members<T, n>{first, others...} {} \
  };
#define HIPGEN_BASES(T)            \
  HIPGEN_BASE(T, 1, all)           \
  HIPGEN_BASE(T, 2, all, all)      \
  HIPGEN_BASE(T, 3, all, all, all) \
  HIPGEN_BASE(T, 4, all, all, all, all)
HIPGEN_BASES(char)
HIPGEN_BASES(unsigned char)
HIPGEN_BASES(short)
HIPGEN_BASES(unsigned short)
HIPGEN_BASES(int)
HIPGEN_BASES(unsigned)
HIPGEN_BASES(long)
HIPGEN_BASES(unsigned long)
HIPGEN_BASES(long long)
HIPGEN_BASES(unsigned long long)
HIPGEN_BASES(float)
HIPGEN_BASES(double)
#undef HIPGEN_BASES
#undef HIPGEN_BASE
#endif

#endif
#endif
