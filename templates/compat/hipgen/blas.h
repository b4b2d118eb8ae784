// cuBLAS takes the factors of a batched LU as constant. hipBLAS only reads them too, but does not say so.
#ifndef HIPGEN_BLAS_H
#define HIPGEN_BLAS_H

#if defined(__cplusplus) && __has_include(<hipblas/hipblas.h>)
#include <hipblas/hipblas.h>

#include "platform.h"

#define HIPGEN_BATCHED_LU(letter, T)                                                                         \
  HIPGEN_FALLBACK                                                                                            \
  inline hipblasStatus_t hipblas##letter##getriBatched(hipblasHandle_t handle, int n, const T* const* a,     \
                                                       int lda, const int* pivots, T* const* c, int ldc,     \
                                                       int* info, int count) {                               \
    return hipblas##letter##getriBatched(handle, n, const_cast<T* const*>(a), lda, const_cast<int*>(pivots), \
                                         c, ldc, info, count);                                               \
  }                                                                                                          \
  HIPGEN_FALLBACK                                                                                            \
  inline hipblasStatus_t hipblas##letter##getrsBatched(                                                      \
      hipblasHandle_t handle, hipblasOperation_t operation, int n, int columns, const T* const* a, int lda,  \
      const int* pivots, T* const* b, int ldb, int* info, int count) {                                       \
    return hipblas##letter##getrsBatched(handle, operation, n, columns, const_cast<T* const*>(a), lda,       \
                                         pivots, b, ldb, info, count);                                       \
  }
HIPGEN_BATCHED_LU(S, float)
HIPGEN_BATCHED_LU(D, double)
HIPGEN_BATCHED_LU(C, hipComplex)
HIPGEN_BATCHED_LU(Z, hipDoubleComplex)
#undef HIPGEN_BATCHED_LU

#endif
#endif
