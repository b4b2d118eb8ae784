// CUDA's global min and max. HIP's host versions take int only, and so would cut off a float.
#ifndef HIPGEN_MIN_MAX_H
#define HIPGEN_MIN_MAX_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <type_traits>

namespace hipgen {

template <class T>
using number = typename std::enable_if<std::is_arithmetic<T>::value || std::is_enum<T>::value, T>::type;

template <class A, class B>
using if_narrow_and_other =
    typename std::enable_if<std::is_integral<A>::value && std::is_integral<B>::value &&
                                !std::is_same<A, B>::value &&
                                (sizeof(A) < sizeof(int) || sizeof(B) < sizeof(int)),
                            int>::type;

// Only a NaN differs from itself. As with fmin and fmax, the other operand is then the result.
template <class A, class B, class Result = decltype(+number<A>() + +number<B>())>
HIPGEN_EVERYWHERE constexpr Result smaller(A a, B b) {
  return Result(a) < Result(b) || b != b ? Result(a) : Result(b);
}

template <class A, class B, class Result = decltype(+number<A>() + +number<B>())>
HIPGEN_EVERYWHERE constexpr Result larger(A a, B b) {
  return Result(a) > Result(b) || b != b ? Result(a) : Result(b);
}

}  // namespace hipgen

// Variadic, so that any other function or template of the name that fits as well is preferred.
template <class... Numbers>
HIPGEN_EVERYWHERE auto(min)(Numbers... numbers) -> decltype(hipgen::smaller(numbers...)) {
  return hipgen::smaller(numbers...);
}

template <class... Numbers>
HIPGEN_EVERYWHERE auto(max)(Numbers... numbers) -> decltype(hipgen::larger(numbers...)) {
  return hipgen::larger(numbers...);
}

// HIP's device code would compare these as double, and give a double.
#define HIPGEN_MIXED_SIGNS(name, choose, T)                                                              \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE unsigned T(name)(T a, unsigned T b) { return hipgen::choose(a, b); } \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE unsigned T(name)(unsigned T a, T b) { return hipgen::choose(a, b); }
HIPGEN_MIXED_SIGNS(min, smaller, int)
HIPGEN_MIXED_SIGNS(min, smaller, long)
HIPGEN_MIXED_SIGNS(min, smaller, long long)
HIPGEN_MIXED_SIGNS(max, larger, int)
HIPGEN_MIXED_SIGNS(max, larger, long)
HIPGEN_MIXED_SIGNS(max, larger, long long)
#undef HIPGEN_MIXED_SIGNS

// And so it would a narrow integer with any other, as in max(pixel, 0).
#define HIPGEN_NARROW_OPERAND(name, choose)                                               \
  template <class A, class B, hipgen::if_narrow_and_other<A, B> = 0>                      \
  HIPGEN_CORRECTED __attribute__((device)) inline auto(name)(A a, B b)->decltype(a + b) { \
    return hipgen::choose(a, b);                                                          \
  }
HIPGEN_NARROW_OPERAND(min, smaller)
HIPGEN_NARROW_OPERAND(max, larger)
#undef HIPGEN_NARROW_OPERAND

#define HIPGEN_TYPED_MIN_MAX(prefix, T)                                                       \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T prefix##min(T a, T b) { return hipgen::smaller(a, b); } \
  HIPGEN_FALLBACK HIPGEN_EVERYWHERE T prefix##max(T a, T b) { return hipgen::larger(a, b); }
HIPGEN_TYPED_MIN_MAX(u, unsigned)
HIPGEN_TYPED_MIN_MAX(ll, long long)
HIPGEN_TYPED_MIN_MAX(ull, unsigned long long)
#undef HIPGEN_TYPED_MIN_MAX

#endif
#endif
