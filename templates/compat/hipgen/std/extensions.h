// Takes the place of <cuda/functional> and <cuda/cmath>: their functions that are plain C++.
#ifndef HIPGEN_STD_EXTENSIONS_H
#define HIPGEN_STD_EXTENSIONS_H

#include "standard_library.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)

#include <cuda/cmath>
#include <cuda/functional>

#elif defined(__cplusplus)

namespace hipgen_extensions {

#define HIPGEN_CHOICE(name, first)                                                               \
  template <class T = void>                                                                      \
  struct name {                                                                                  \
    constexpr T operator()(const T& a, const T& b) const { return first ? a : b; }               \
  };                                                                                             \
  template <>                                                                                    \
  struct name<void> {                                                                            \
    template <class A, class B>                                                                  \
    constexpr typename ::std::common_type<A, B>::type operator()(const A& a, const B& b) const { \
      return first ? a : b;                                                                      \
    }                                                                                            \
  };
HIPGEN_CHOICE(maximum, !(a < b))
HIPGEN_CHOICE(minimum, a < b)
#undef HIPGEN_CHOICE

template <class A, class B>
constexpr typename ::std::common_type<A, B>::type ceil_div(A a, B b) {
  return a / b + (a % b != 0);
}

template <class A, class B>
constexpr typename ::std::common_type<A, B>::type round_up(A a, B b) {
  return hipgen_extensions::ceil_div(a, b) * b;
}

// Clang sees a device lambda's result from the host too, so there is nothing to proclaim.
template <class Result, class Function>
constexpr Function proclaim_return_type(Function function) {
  return function;
}

}  // namespace hipgen_extensions

// What the project has in a namespace `cuda` of its own hides these.
namespace cuda {
using namespace ::hipgen_extensions;
}

#endif
#endif
