// Includes HIP's bfloat16, with the members that it lacks or that round twice.
//
// A class cannot be extended from outside. So the members take the place of the one `protected` in HIP's
// header, in the releases where that is known to stand in this class alone.
#ifndef HIPGEN_BFLOAT16_MEMBERS_H
#define HIPGEN_BFLOAT16_MEMBERS_H

#include <algorithm>
#include <climits>
#include <cmath>
#include <type_traits>

#include "directed_conversions.h"

#if defined(HIPGEN_AMD_COMPILER) && HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR <= 702

#define HIPGEN_FROM(T)                                                \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE __hip_bfloat16(T x)              \
      : __hip_bfloat16(hipgen::conversion::odd_float(x)) {}           \
  HIPGEN_CORRECTED HIPGEN_EVERYWHERE __hip_bfloat16& operator=(T x) { \
    return *this = hipgen::conversion::odd_float(x);                  \
  }

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#define protected                                                                            \
 public:                                                                                     \
  HIPGEN_FROM(double)                                                                        \
  HIPGEN_FROM(int)                                                                           \
  HIPGEN_FROM(unsigned)                                                                      \
  HIPGEN_FROM(long)                                                                          \
  HIPGEN_FROM(unsigned long)                                                                 \
  HIPGEN_FROM(long long)                                                                     \
  HIPGEN_FROM(unsigned long long)                                                            \
  template <class T, typename std::enable_if<std::is_same<T, __half>::value, int>::type = 0> \
  explicit HIPGEN_EVERYWHERE __hip_bfloat16(T x) : __hip_bfloat16(__half2float(x)) {}        \
  HIPGEN_TO_HALF                                                                             \
 protected
#pragma clang diagnostic pop

#include <hip/hip_bf16.h>

#undef protected
#undef HIPGEN_FROM

#else
#include <hip/hip_bf16.h>
#endif

#endif
