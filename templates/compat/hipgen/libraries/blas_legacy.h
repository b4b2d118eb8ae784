// Takes the place of <cublas.h>, the API without handles, for C++: its helpers and its common functions.
// They are overloads of hipBLAS's functions, as both APIs use the same names.
#ifndef HIPGEN_BLAS_LEGACY_H
#define HIPGEN_BLAS_LEGACY_H

#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#include "blas.h"

#ifdef __cplusplus
#include <map>

namespace hipgen {
namespace blas {

// Scalars are on the host, which is a new handle's pointer mode.
struct context {
  hipblasHandle_t handle = nullptr;
  hipblasStatus_t status = HIPBLAS_STATUS_SUCCESS;
};

// One for each thread and device.
inline context& current() {
  static thread_local std::map<int, context> contexts;
  int device = 0;
  (void)hipGetDevice(&device);
  return contexts[device];
}

inline hipblasStatus_t start() {
  return current().handle ? HIPBLAS_STATUS_SUCCESS : hipgen_blas_create(&current().handle);
}

// Without a device it stays null, and hipBLAS answers that it is not initialised.
inline hipblasHandle_t handle() {
  start();
  return current().handle;
}

inline void record(hipblasStatus_t status) {
  if (status != HIPBLAS_STATUS_SUCCESS) current().status = status;
}

inline hipblasOperation_t operation(char letter) {
  switch (letter) {
    case 'n':
    case 'N': return HIPBLAS_OP_N;
    case 't':
    case 'T': return HIPBLAS_OP_T;
    case 'c':
    case 'C': return HIPBLAS_OP_C;
    default: return hipblasOperation_t();  // none of the three, so hipBLAS refuses it
  }
}

}  // namespace blas
}  // namespace hipgen

inline hipblasStatus_t hipgen_blas_init() { return hipgen::blas::start(); }

inline hipblasStatus_t hipgen_blas_shutdown() {
  const hipblasHandle_t handle = hipgen::blas::current().handle;
  hipgen::blas::current().handle = nullptr;
  return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t hipgen_blas_get_error() {
  const hipblasStatus_t status = hipgen::blas::current().status;
  hipgen::blas::current().status = HIPBLAS_STATUS_SUCCESS;
  return status;
}

inline hipblasStatus_t hipgen_blas_set_stream(hipStream_t stream) {
  return hipblasSetStream(hipgen::blas::handle(), stream);
}

inline hipblasStatus_t hipgen_blas_alloc(int count, int size, void** memory) {
  if (count <= 0 || size <= 0) return HIPBLAS_STATUS_INVALID_VALUE;
  const hipError_t status = hipMalloc(memory, static_cast<size_t>(count) * static_cast<size_t>(size));
  return status == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_ALLOC_FAILED;
}

inline hipblasStatus_t hipgen_blas_free(void* memory) {
  return hipFree(memory) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

#define HIPGEN_ACTION(name, parameters, ...) \
  inline void name parameters { hipgen::blas::record(name(hipgen::blas::handle(), __VA_ARGS__)); }
#define HIPGEN_RESULT(Result, name, parameters, ...)                          \
  inline Result name parameters {                                             \
    Result result = Result();                                                 \
    hipgen::blas::record(name(hipgen::blas::handle(), __VA_ARGS__, &result)); \
    return result;                                                            \
  }

#define HIPGEN_ANY_TYPE(T, L)                                                                              \
  HIPGEN_ACTION(hipblas##L##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy), n, &alpha, x,    \
                incx, y, incy)                                                                             \
  HIPGEN_ACTION(hipblas##L##scal, (int n, T alpha, T* x, int incx), n, &alpha, x, incx)                    \
  HIPGEN_ACTION(hipblas##L##copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y, incy)      \
  HIPGEN_ACTION(hipblas##L##swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy)            \
  HIPGEN_ACTION(                                                                                           \
      hipblas##L##gemv,                                                                                    \
      (char op, int m, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), \
      hipgen::blas::operation(op), m, n, &alpha, a, lda, x, incx, &beta, y, incy)                          \
  HIPGEN_ACTION(hipblas##L##gemm,                                                                          \
                (char op_a, char op_b, int m, int n, int k, T alpha, const T* a, int lda, const T* b,      \
                 int ldb, T beta, T* c, int ldc),                                                          \
                hipgen::blas::operation(op_a), hipgen::blas::operation(op_b), m, n, k, &alpha, a, lda, b,  \
                ldb, &beta, c, ldc)

#define HIPGEN_REAL_TYPE(T, L, l)                                                                         \
  HIPGEN_ANY_TYPE(T, L)                                                                                   \
  HIPGEN_ACTION(hipblas##L##ger,                                                                          \
                (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), m, n, \
                &alpha, x, incx, y, incy, a, lda)                                                         \
  HIPGEN_RESULT(T, hipblas##L##dot, (int n, const T* x, int incx, const T* y, int incy), n, x, incx, y,   \
                incy)                                                                                     \
  HIPGEN_RESULT(T, hipblas##L##nrm2, (int n, const T* x, int incx), n, x, incx)                           \
  HIPGEN_RESULT(T, hipblas##L##asum, (int n, const T* x, int incx), n, x, incx)                           \
  HIPGEN_RESULT(int, hipblasI##l##amax, (int n, const T* x, int incx), n, x, incx)                        \
  HIPGEN_RESULT(int, hipblasI##l##amin, (int n, const T* x, int incx), n, x, incx)

HIPGEN_REAL_TYPE(float, S, s)
HIPGEN_REAL_TYPE(double, D, d)
HIPGEN_ANY_TYPE(hipComplex, C)
HIPGEN_ANY_TYPE(hipDoubleComplex, Z)

#undef HIPGEN_REAL_TYPE
#undef HIPGEN_ANY_TYPE
#undef HIPGEN_RESULT
#undef HIPGEN_ACTION

#endif
#endif
