/* Lets a project's own operators for float2 and its kind be the ones that are called.

   CUDA's vector types have no operators. HIP's have member and friend operators, which tie with the
   project's. So the types are specialised here, before HIP defines them, with the same name, base
   and constructors, and with those operators as free templates: these lose to the project's and
   still serve hand-written HIP. */
#ifndef HIPGEN_VECTOR_OPERATORS_H
#define HIPGEN_VECTOR_OPERATORS_H

#include "../platform.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)
#include <type_traits>

template <typename T, unsigned int n>
struct HIP_vector_base;
template <typename T, unsigned int rank>
struct HIP_vector_type;
struct dim3;
struct __hip_builtin_threadIdx_t;
struct __hip_builtin_blockIdx_t;
struct __hip_builtin_blockDim_t;
struct __hip_builtin_gridDim_t;

namespace hipgen {

template <class U, class T, class Result>
using if_scalar_for = typename std::enable_if<std::is_convertible<U, T>::value, Result>::type;

/* A number that C++ would convert to T on its way to the project's operator. */
template <class U, class T, class Result>
using if_other_number =
    typename std::enable_if<std::is_floating_point<T>::value && std::is_arithmetic<U>::value &&
                                !std::is_same<U, T>::value,
                            Result>::type;

/* In CUDA a uint3 and a dim3 convert to each other, and threadIdx and its kind are one or the other. */
template <class Size, class T, class... Sizes>
struct is_size_for : std::false_type {};
template <class Size, class First, class... Others>
struct is_size_for<Size, unsigned, First, Others...>
    : std::integral_constant<bool, std::is_same<Size, First>::value ||
                                       is_size_for<Size, unsigned, Others...>::value> {};

template <class Size, class T>
using if_size_for =
    typename std::enable_if<is_size_for<Size, T, dim3, __hip_builtin_threadIdx_t, __hip_builtin_blockIdx_t,
                                        __hip_builtin_blockDim_t, __hip_builtin_gridDim_t>::value,
                            int>::type;

template <class T, unsigned n>
HIPGEN_EVERYWHERE T& component(HIP_vector_type<T, n>& vector, unsigned index) {
  return reinterpret_cast<T*>(&vector)[index];
}

} /* namespace hipgen */

#define HIPGEN_SIZE_CONVERSIONS                                                                          \
  template <class Size, hipgen::if_size_for<Size, T> = 0>                                                \
  HIPGEN_EVERYWHERE HIP_vector_type(const Size& size) : HIP_vector_base<T, 3>{size.x, size.y, size.z} {} \
  template <class Size, hipgen::if_size_for<Size, T> = 0>                                                \
  HIPGEN_EVERYWHERE operator Size() const {                                                              \
    return Size(this->x, this->y, this->z);                                                              \
  }

/* In CUDA the members that a list leaves out are 0. A source that is compiled at run time does not have the
   zeros written out, and one value would go to every member. */
#ifdef __HIPCC_RTC__
#define HIPGEN_SHORT_LISTS(n)                                                                                \
  HIPGEN_EVERYWHERE explicit constexpr HIP_vector_type(T x) noexcept                                         \
      __attribute__((diagnose_if(true, "hipgen: on AMD, write out every member of this vector", "warning"))) \
      : HIP_vector_base<T, n>{x} {}                                                                          \
  HIPGEN_EVERYWHERE constexpr HIP_vector_type(T x) noexcept __attribute__((enable_if(n == 1 || x == 0, ""))) \
      : HIP_vector_base<T, n>{x} {}                                                                          \
  template <typename... Us,                                                                                  \
            typename std::enable_if<(sizeof...(Us) > 1 && sizeof...(Us) < n), long>::type = 0>               \
  HIPGEN_EVERYWHERE constexpr HIP_vector_type(Us... xs) noexcept : HIP_vector_type(xs..., T()) {}
#else
#define HIPGEN_SHORT_LISTS(n)                                        \
  template <typename U, hipgen::if_scalar_for<U, T, int> = 0>        \
  HIPGEN_EVERYWHERE explicit constexpr HIP_vector_type(U x) noexcept \
      : HIP_vector_base<T, n>{static_cast<T>(x)} {}
#endif

#define HIPGEN_VECTOR_TYPE(n, ...)                                                               \
  template <typename T>                                                                          \
  struct HIP_vector_type<T, n> : HIP_vector_base<T, n> {                                         \
    HIP_vector_type() = default;                                                                 \
    HIPGEN_SHORT_LISTS(n)                                                                        \
    template <typename... Us,                                                                    \
              typename std::enable_if<(sizeof...(Us) > 1 && sizeof...(Us) == n), int>::type = 0> \
    HIPGEN_EVERYWHERE constexpr HIP_vector_type(Us... xs) noexcept                               \
        : HIP_vector_base<T, n>{static_cast<T>(xs)...} {}                                        \
    __VA_ARGS__                                                                                  \
  };

/* Naming the rank makes these more special than HIP's own free templates. */
#define HIPGEN_VECTOR_ARITHMETIC(n, sign)                                               \
  template <class T, class U>                                                           \
  HIPGEN_EVERYWHERE hipgen::if_other_number<U, T, HIP_vector_type<T, n>> operator sign( \
      const HIP_vector_type<T, n>& a, U b) {                                            \
    return a sign static_cast<T>(b);                                                    \
  }                                                                                     \
  template <class T, class U>                                                           \
  HIPGEN_EVERYWHERE hipgen::if_other_number<U, T, HIP_vector_type<T, n>> operator sign( \
      U a, const HIP_vector_type<T, n>& b) {                                            \
    return static_cast<T>(a) sign b;                                                    \
  }

#define HIPGEN_VECTOR_PRODUCT(n, sign)                                                    \
  template <class T>                                                                      \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n> operator sign(const HIP_vector_type<T, n>& a,   \
                                                        const HIP_vector_type<T, n>& b) { \
    return HIP_vector_type<T, n>(a) sign## = b;                                           \
  }

#define HIPGEN_VECTORS_OF_RANK(n, ...) \
  HIPGEN_VECTOR_TYPE(n, __VA_ARGS__)   \
  HIPGEN_VECTOR_ARITHMETIC(n, +)       \
  HIPGEN_VECTOR_ARITHMETIC(n, -)       \
  HIPGEN_VECTOR_ARITHMETIC(n, *)       \
  HIPGEN_VECTOR_ARITHMETIC(n, /)       \
  HIPGEN_VECTOR_PRODUCT(n, *)          \
  HIPGEN_VECTOR_PRODUCT(n, /)

#define HIPGEN_VECTOR_ASSIGNMENT(assign)                                                         \
  template <class T, unsigned n>                                                                 \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n>& operator assign(HIP_vector_type<T, n>& a,             \
                                                           HIP_vector_type<T, n> b) {            \
    for (unsigned i = 0; i < n; ++i) hipgen::component(a, i) assign hipgen::component(b, i);     \
    return a;                                                                                    \
  }                                                                                              \
  /* HIP's binary operators assign to a temporary. */                                            \
  template <class T, unsigned n>                                                                 \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n> operator assign(HIP_vector_type<T, n>&& a,             \
                                                          HIP_vector_type<T, n> b) {             \
    for (unsigned i = 0; i < n; ++i) hipgen::component(a, i) assign hipgen::component(b, i);     \
    return a;                                                                                    \
  }                                                                                              \
  template <class T, unsigned n>                                                                 \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n>& operator assign(HIP_vector_type<T, n>& a,             \
                                                           typename std::remove_cv<T>::type b) { \
    for (unsigned i = 0; i < n; ++i) hipgen::component(a, i) assign b;                           \
    return a;                                                                                    \
  }

#define HIPGEN_VECTOR_UNARY(sign)                                                            \
  template <class T, unsigned n>                                                             \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n> operator sign(HIP_vector_type<T, n> a) {           \
    for (unsigned i = 0; i < n; ++i) hipgen::component(a, i) = sign hipgen::component(a, i); \
    return a;                                                                                \
  }

#define HIPGEN_VECTOR_STEP(sign)                                                         \
  template <class T, unsigned n>                                                         \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n>& operator sign(HIP_vector_type<T, n>& a) {     \
    for (unsigned i = 0; i < n; ++i) sign hipgen::component(a, i);                       \
    return a;                                                                            \
  }                                                                                      \
  template <class T, unsigned n>                                                         \
  HIPGEN_EVERYWHERE HIP_vector_type<T, n> operator sign(HIP_vector_type<T, n>& a, int) { \
    const HIP_vector_type<T, n> old = a;                                                 \
    sign a;                                                                              \
    return old;                                                                          \
  }

HIPGEN_VECTOR_ASSIGNMENT(+=)
HIPGEN_VECTOR_ASSIGNMENT(-=)
HIPGEN_VECTOR_ASSIGNMENT(*=)
HIPGEN_VECTOR_ASSIGNMENT(/=)
HIPGEN_VECTOR_ASSIGNMENT(%=)
HIPGEN_VECTOR_ASSIGNMENT(^=)
HIPGEN_VECTOR_ASSIGNMENT(|=)
HIPGEN_VECTOR_ASSIGNMENT(&=)
HIPGEN_VECTOR_ASSIGNMENT(<<=)
HIPGEN_VECTOR_ASSIGNMENT(>>=)
HIPGEN_VECTOR_UNARY(-)
HIPGEN_VECTOR_UNARY(~)
HIPGEN_VECTOR_STEP(++)
HIPGEN_VECTOR_STEP(--)
HIPGEN_VECTORS_OF_RANK(1, )
HIPGEN_VECTORS_OF_RANK(2, )
HIPGEN_VECTORS_OF_RANK(3, HIPGEN_SIZE_CONVERSIONS)
HIPGEN_VECTORS_OF_RANK(4, )

#endif
#endif
