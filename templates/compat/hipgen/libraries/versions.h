/* A library's version at run time is the one that its macros show. For C and C++.
   These are macros, so that the header needs none of the libraries. */
#ifndef HIPGEN_LIBRARY_VERSIONS_H
#define HIPGEN_LIBRARY_VERSIONS_H

#include "../version.h"

static __inline__ int hipgen_give_version(int* version, int value) {
  if (version) *version = value;
  return version != 0;
}

#define hipgen_runtime_version_of_blas() ((size_t)HIPGEN_CUDA_VERSION)
#define hipgen_fft_version(version) \
  (hipgen_give_version(version, HIPGEN_CUFFT_VERSION) ? HIPFFT_SUCCESS : HIPFFT_INVALID_VALUE)
#define hipgen_rand_version(version) \
  (hipgen_give_version(version, HIPGEN_CURAND_VERSION) ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_OUT_OF_RANGE)
#define hipgen_solver_version(version)                                              \
  (hipgen_give_version(version, HIPGEN_CUSOLVER_VERSION) ? HIPSOLVER_STATUS_SUCCESS \
                                                         : HIPSOLVER_STATUS_INVALID_VALUE)
#define hipgen_sparse_version(handle, version)                                                      \
  ((void)(handle), hipgen_give_version(version, HIPGEN_CUSPARSE_VERSION) ? HIPSPARSE_STATUS_SUCCESS \
                                                                         : HIPSPARSE_STATUS_INVALID_VALUE)

#endif
