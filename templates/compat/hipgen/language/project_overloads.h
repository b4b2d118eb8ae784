/* Marks a project's device function that HIP has too, such as atomicMax for float. Clang takes the
   marked one for a separate overload, and prefers it. */
#ifndef HIPGEN_OWN_OVERLOADS_H
#define HIPGEN_OWN_OVERLOADS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#define HIPGEN_PREFERRED __attribute__((enable_if(true, "")))
#else
#define HIPGEN_PREFERRED
/* nvcc has no such mark, so there HIP's additions are left out. */
#define HIP_INCLUDE_HIP_NVIDIA_DETAIL_HIP_ATOMICS_H
#define HIP_INCLUDE_HIP_NVIDIA_DETAIL_HIP_UNSAFE_ATOMICS_H
#endif

#endif
