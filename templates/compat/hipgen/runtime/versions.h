/* A program that asks for a version at run time gets the one that its macros show. For C and C++. */
#ifndef HIPGEN_VERSIONS_H
#define HIPGEN_VERSIONS_H

#include <hip/hip_runtime_api.h>

#include "../version.h"

#ifdef HIPGEN_ON_NVIDIA
#define hipgen_runtime_version hipRuntimeGetVersion
#define hipgen_driver_version hipDriverGetVersion
#else

static __inline__ hipError_t hipgen_runtime_version(int* version) {
  if (!version) return hipErrorInvalidValue;
  *version = HIPGEN_CUDA_VERSION;
  return hipSuccess;
}

#define hipgen_driver_version hipgen_runtime_version

#endif
#endif
