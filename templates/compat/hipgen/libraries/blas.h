/* What cuBLAS has and hipBLAS lacks. */
#ifndef HIPGEN_BLAS_H
#define HIPGEN_BLAS_H

#if __has_include(<hipblas/hipblas.h>)
#include <hip/hip_version.h>
#include <hipblas/hipblas.h>

#include "../version.h"

static __inline__ hipblasStatus_t hipgen_blas_get_version(hipblasHandle_t handle, int* version) {
  (void)handle;
  *version = HIPGEN_CUBLAS_VERSION;
  return HIPBLAS_STATUS_SUCCESS;
}

/* cuBLAS uses no atomics unless it is asked to, so its results repeat. Before ROCm 7, rocBLAS uses them. */
static __inline__ hipblasStatus_t hipgen_blas_create(hipblasHandle_t* handle) {
  const hipblasStatus_t status = hipblasCreate(handle);
  return status == HIPBLAS_STATUS_SUCCESS ? hipblasSetAtomicsMode(*handle, HIPBLAS_ATOMICS_NOT_ALLOWED)
                                          : status;
}

/* A math mode only permits faster or stricter arithmetic, and hipBLAS refuses most. Its default is as exact
   as any of them, so that stays. */
static __inline__ hipblasStatus_t hipgen_blas_ignore_hint(hipblasHandle_t handle, int hint) {
  (void)hint;
  return handle ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
}

/* rocBLAS allocates its own workspace. */
static __inline__ hipblasStatus_t hipgen_blas_set_workspace(hipblasHandle_t handle, void* workspace,
                                                            size_t size) {
#if HIP_VERSION >= 70000000
  return hipblasSetWorkspace(handle, workspace, size);
#else
  (void)workspace, (void)size;
  return hipgen_blas_ignore_hint(handle, 0);
#endif
}

/* Before ROCm 6, hipBLAS has data types of its own. */
#if hipblasVersionMajor >= 2

/* The FAST and PEDANTIC types are hints of the same kind. */
static __inline__ hipblasComputeType_t hipgen_blas_plain_type(hipblasComputeType_t type) {
  if (type == HIPBLAS_COMPUTE_16F_PEDANTIC) return HIPBLAS_COMPUTE_16F;
  if (type == HIPBLAS_COMPUTE_64F_PEDANTIC) return HIPBLAS_COMPUTE_64F;
  if (type == HIPBLAS_COMPUTE_32I_PEDANTIC) return HIPBLAS_COMPUTE_32I;
  return type == HIPBLAS_COMPUTE_32F_PEDANTIC || type == HIPBLAS_COMPUTE_32F_FAST_16F ||
                 type == HIPBLAS_COMPUTE_32F_FAST_16BF || type == HIPBLAS_COMPUTE_32F_FAST_TF32
             ? HIPBLAS_COMPUTE_32F
             : type;
}

#ifdef __cplusplus
/* cuBLAS still takes a data type in place of the compute type, as it did before CUDA 11. */
struct hipgen_blas_compute_type {
  hipgen_blas_compute_type(hipblasComputeType_t type) : value(type) {}
  hipgen_blas_compute_type(hipDataType type)
      : value(type == HIP_R_16F                        ? HIPBLAS_COMPUTE_16F
              : type == HIP_R_32I                      ? HIPBLAS_COMPUTE_32I
              : type == HIP_R_64F || type == HIP_C_64F ? HIPBLAS_COMPUTE_64F
                                                       : HIPBLAS_COMPUTE_32F) {}
  operator hipblasComputeType_t() const { return value; }
  hipblasComputeType_t value;
};
#else
typedef hipblasComputeType_t hipgen_blas_compute_type;
#endif

/* The algorithm names one of NVIDIA's kernels, so hipBLAS picks its own. */
#define HIPGEN_LIST(...) __VA_ARGS__
#define HIPGEN_GEMM(name, twin, parameters, arguments)                                                 \
  static __inline__ hipblasStatus_t name(hipblasHandle_t handle, hipblasOperation_t a_operation,       \
                                         hipblasOperation_t b_operation, int m, int n, int k,          \
                                         const void* alpha, HIPGEN_LIST parameters,                    \
                                         hipgen_blas_compute_type type, hipblasGemmAlgo_t algorithm) { \
    (void)algorithm;                                                                                   \
    return twin(handle, a_operation, b_operation, m, n, k, alpha, HIPGEN_LIST arguments,               \
                hipgen_blas_plain_type(type), HIPBLAS_GEMM_DEFAULT);                                   \
  }
HIPGEN_GEMM(hipgen_blas_gemm_ex, hipblasGemmEx,
            (const void* a, hipDataType a_type, int lda, const void* b, hipDataType b_type, int ldb,
             const void* beta, void* c, hipDataType c_type, int ldc),
            (a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc))
HIPGEN_GEMM(hipgen_blas_gemm_strided_batched_ex, hipblasGemmStridedBatchedEx,
            (const void* a, hipDataType a_type, int lda, long long a_stride, const void* b,
             hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c, hipDataType c_type,
             int ldc, long long c_stride, int count),
            (a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, count))
HIPGEN_GEMM(hipgen_blas_gemm_batched_ex, hipblasGemmBatchedEx,
            (const void* const* a, hipDataType a_type, int lda, const void* const* b, hipDataType b_type,
             int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc, int count),
            ((const void**)a, a_type, lda, (const void**)b, b_type, ldb, beta, (void**)c, c_type, ldc, count))
#undef HIPGEN_GEMM
#undef HIPGEN_LIST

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
