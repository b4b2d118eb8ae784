/* What cuBLAS has and hipBLAS lacks. */
#ifndef HIPGEN_BLAS_H
#define HIPGEN_BLAS_H

#if __has_include(<hipblas/hipblas.h>)
#include <hipblas/hipblas.h>

#include "../version.h"

static __inline__ hipblasStatus_t hipgen_blas_get_version(hipblasHandle_t handle, int* version) {
  (void)handle;
  *version = HIPGEN_CUBLAS_VERSION;
  return HIPBLAS_STATUS_SUCCESS;
}

/* Before ROCm 6, hipBLAS has data types of its own. */
#if hipblasVersionMajor >= 2
static __inline__ hipblasStatus_t hipgen_blas_sgemm_ex(hipblasHandle_t handle, hipblasOperation_t a_operation,
                                                       hipblasOperation_t b_operation, int m, int n, int k,
                                                       const float* alpha, const void* a, hipDataType a_type,
                                                       int lda, const void* b, hipDataType b_type, int ldb,
                                                       const float* beta, void* c, hipDataType c_type,
                                                       int ldc) {
  return hipblasGemmEx(handle, a_operation, b_operation, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta,
                       c, c_type, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);
}
#endif

#ifdef __cplusplus

#if hipblasVersionMajor >= 2
namespace hipgen {

/* cuBLAS still takes a data type in place of the compute type, as it did before CUDA 11. */
inline hipblasComputeType_t compute_type(hipDataType type) {
  if (type == HIP_R_16F) return HIPBLAS_COMPUTE_16F;
  if (type == HIP_R_32I) return HIPBLAS_COMPUTE_32I;
  return type == HIP_R_64F || type == HIP_C_64F ? HIPBLAS_COMPUTE_64F : HIPBLAS_COMPUTE_32F;
}

} /* namespace hipgen */

#define HIPGEN_LIST(...) __VA_ARGS__
#define HIPGEN_GEMM(name, parameters, arguments)                                                            \
  HIPGEN_FALLBACK inline hipblasStatus_t name(                                                              \
      hipblasHandle_t handle, hipblasOperation_t a_operation, hipblasOperation_t b_operation, int m, int n, \
      int k, const void* alpha, HIPGEN_LIST parameters, hipDataType type, hipblasGemmAlgo_t algorithm) {    \
    return name(handle, a_operation, b_operation, m, n, k, alpha, HIPGEN_LIST arguments,                    \
                hipgen::compute_type(type), algorithm);                                                     \
  }
HIPGEN_GEMM(hipblasGemmEx,
            (const void* a, hipDataType a_type, int lda, const void* b, hipDataType b_type, int ldb,
             const void* beta, void* c, hipDataType c_type, int ldc),
            (a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc))
HIPGEN_GEMM(hipblasGemmStridedBatchedEx,
            (const void* a, hipDataType a_type, int lda, long long a_stride, const void* b,
             hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c, hipDataType c_type,
             int ldc, long long c_stride, int count),
            (a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, count))
HIPGEN_GEMM(hipblasGemmBatchedEx,
            (const void* const* a, hipDataType a_type, int lda, const void* const* b, hipDataType b_type,
             int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc, int count),
            (const_cast<const void**>(a), a_type, lda, const_cast<const void**>(b), b_type, ldb, beta,
             const_cast<void**>(c), c_type, ldc, count))
#undef HIPGEN_GEMM
#undef HIPGEN_LIST

/* cuBLAS takes the lists of matrices as constant. */
HIPGEN_FALLBACK inline hipblasStatus_t hipblasGemmBatchedEx(
    hipblasHandle_t handle, hipblasOperation_t a_operation, hipblasOperation_t b_operation, int m, int n,
    int k, const void* alpha, const void* const* a, hipDataType a_type, int lda, const void* const* b,
    hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc, int count,
    hipblasComputeType_t type, hipblasGemmAlgo_t algorithm) {
  return hipblasGemmBatchedEx(handle, a_operation, b_operation, m, n, k, alpha, const_cast<const void**>(a),
                              a_type, lda, const_cast<const void**>(b), b_type, ldb, beta,
                              const_cast<void**>(c), c_type, ldc, count, type, algorithm);
}
#endif

/* cuBLAS takes the factors of a batched LU as constant. hipBLAS only reads them too, but does not say so. */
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
#if hipblasVersionMajor >= 2
HIPGEN_BATCHED_LU(C, hipComplex)
HIPGEN_BATCHED_LU(Z, hipDoubleComplex)
#endif
#undef HIPGEN_BATCHED_LU

#endif
#endif
#endif
