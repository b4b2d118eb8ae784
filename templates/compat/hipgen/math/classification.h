// The C library's inner names for isnan and its kind. They give an int in CUDA, and a bool in HIP.
#ifndef HIPGEN_CLASSIFICATION_H
#define HIPGEN_CLASSIFICATION_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#define HIPGEN_CLASSIFY(name, test)                                                           \
  HIPGEN_CORRECTED __attribute__((device)) inline int name(double x) { return test(x) != 0; } \
  HIPGEN_CORRECTED __attribute__((device)) inline int name##f(float x) { return test(x) != 0; }
HIPGEN_CLASSIFY(__finite, __builtin_isfinite)
HIPGEN_CLASSIFY(__isinf, __builtin_isinf)
HIPGEN_CLASSIFY(__isnan, __builtin_isnan)
HIPGEN_CLASSIFY(__signbit, __builtin_signbit)
#undef HIPGEN_CLASSIFY
#endif

#endif
