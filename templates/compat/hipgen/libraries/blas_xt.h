/* Takes the place of <cublasXt.h>. For C and C++.

   A call copies its matrices to the first selected device, runs hipBLAS there, and copies the result back. */
#ifndef HIPGEN_BLAS_XT_H
#define HIPGEN_BLAS_XT_H

#include <hip/hip_runtime_api.h>

#include "blas.h"

#if hipblasVersionMajor >= 2

typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;
typedef enum { CUBLASXT_FLOAT, CUBLASXT_DOUBLE, CUBLASXT_COMPLEX, CUBLASXT_DOUBLECOMPLEX } cublasXtOpType_t;
typedef enum {
  CUBLASXT_GEMM,
  CUBLASXT_SYRK,
  CUBLASXT_HERK,
  CUBLASXT_SYMM,
  CUBLASXT_HEMM,
  CUBLASXT_TRSM,
  CUBLASXT_SYR2K,
  CUBLASXT_HER2K,
  CUBLASXT_SPMM,
  CUBLASXT_SYRKX,
  CUBLASXT_HERKX,
  CUBLASXT_TRMM,
  CUBLASXT_ROUTINE_MAX
} cublasXtBlasOp_t;

typedef struct cublasXtContext {
  hipblasHandle_t blas;
  int device;
  /* These two are hints for speed, which only read back. */
  int block_size;
  cublasXtPinnedMemMode_t pinning;
}* cublasXtHandle_t;

#define HIPGEN_XT static __inline__ hipblasStatus_t

HIPGEN_XT hipgen_xt_check(cublasXtHandle_t handle, int is_valid) {
  return !handle    ? HIPBLAS_STATUS_NOT_INITIALIZED
         : is_valid ? HIPBLAS_STATUS_SUCCESS
                    : HIPBLAS_STATUS_INVALID_VALUE;
}

HIPGEN_XT cublasXtCreate(cublasXtHandle_t* handle) {
  *handle = (cublasXtHandle_t)__builtin_calloc(1, sizeof **handle);
  if (!*handle) return HIPBLAS_STATUS_ALLOC_FAILED;
  (*handle)->block_size = 1024;
  return HIPBLAS_STATUS_SUCCESS;
}

HIPGEN_XT cublasXtDestroy(cublasXtHandle_t handle) {
  const hipblasStatus_t status =
      handle && handle->blas ? hipblasDestroy(handle->blas) : hipgen_xt_check(handle, 1);
  __builtin_free(handle);
  return status;
}

HIPGEN_XT cublasXtMaxBoards(int* boards) {
  return hipGetDeviceCount(boards) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
}

HIPGEN_XT cublasXtGetNumBoards(int count, int* devices, int* boards) {
  int all = 0, index;
  const hipblasStatus_t status = cublasXtMaxBoards(&all);
  if (status != HIPBLAS_STATUS_SUCCESS) return status;
  for (index = 0; index < count; ++index)
    if (devices[index] < 0 || devices[index] >= all) return HIPBLAS_STATUS_INVALID_VALUE;
  *boards = count;
  return status;
}

HIPGEN_XT cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int* devices) {
  int boards, before = 0;
  hipblasStatus_t status = hipgen_xt_check(handle, count > 0 && devices);
  if (status == HIPBLAS_STATUS_SUCCESS) status = cublasXtGetNumBoards(count, devices, &boards);
  if (status != HIPBLAS_STATUS_SUCCESS || handle->blas) return status;
  handle->device = devices[0];
  (void)hipGetDevice(&before), (void)hipSetDevice(handle->device);
  status = hipgen_blas_create(&handle->blas);
  (void)hipSetDevice(before);
  return status;
}

#define HIPGEN_XT_HINT(name, T, member, is_valid)                  \
  HIPGEN_XT cublasXtSet##name(cublasXtHandle_t handle, T value) {  \
    if (handle && (is_valid)) handle->member = value;              \
    return hipgen_xt_check(handle, is_valid);                      \
  }                                                                \
  HIPGEN_XT cublasXtGet##name(cublasXtHandle_t handle, T* value) { \
    if (handle && value) *value = handle->member;                  \
    return hipgen_xt_check(handle, value != NULL);                 \
  }
HIPGEN_XT_HINT(BlockDim, int, block_size, value > 0)
HIPGEN_XT_HINT(PinningMemMode, cublasXtPinnedMemMode_t, pinning, 1)
#undef HIPGEN_XT_HINT

/* The GPU does the CPU's share too. */
HIPGEN_XT cublasXtSetCpuRoutine(cublasXtHandle_t handle, cublasXtBlasOp_t operation, cublasXtOpType_t type,
                                void* routine) {
  return (void)operation, (void)type, (void)routine, hipgen_xt_check(handle, 1);
}
HIPGEN_XT cublasXtSetCpuRatio(cublasXtHandle_t handle, cublasXtBlasOp_t operation, cublasXtOpType_t type,
                              float ratio) {
  return (void)operation, (void)type, hipgen_xt_check(handle, ratio >= 0 && ratio <= 1);
}

/* An operand, anywhere in memory, and its copy on the device. */
struct hipgen_xt_matrix {
  const void* memory;
  size_t rows, columns, leading;
  void* copy;
  int copy_leading;
};

/* `rows` and `columns` are those of the matrix after the operation. */
static __inline__ struct hipgen_xt_matrix hipgen_xt_operand(const void* memory, size_t leading, size_t rows,
                                                            size_t columns, hipblasOperation_t operation) {
  const int is_plain = operation == HIPBLAS_OP_N;
  struct hipgen_xt_matrix matrix = {
      memory, is_plain ? rows : columns, is_plain ? columns : rows, leading, NULL, 1};
  return matrix;
}

HIPGEN_XT hipgen_xt_upload(struct hipgen_xt_matrix* matrix, size_t size) {
  const size_t width = matrix->rows * size;
  if (matrix->leading < matrix->rows) return HIPBLAS_STATUS_INVALID_VALUE;
  if ((matrix->rows | matrix->columns) > __INT_MAX__) return HIPBLAS_STATUS_ALLOC_FAILED;
  if (matrix->rows) matrix->copy_leading = (int)matrix->rows;
  if (!matrix->memory || !width || !matrix->columns) return HIPBLAS_STATUS_SUCCESS;
  if (hipMalloc(&matrix->copy, width * matrix->columns) != hipSuccess) {
    (void)hipGetLastError();
    return HIPBLAS_STATUS_ALLOC_FAILED;
  }
  return hipMemcpy2D(matrix->copy, width, matrix->memory, matrix->leading * size, width, matrix->columns,
                     hipMemcpyDefault) == hipSuccess
             ? HIPBLAS_STATUS_SUCCESS
             : HIPBLAS_STATUS_MAPPING_ERROR;
}

HIPGEN_XT hipgen_xt_download(const struct hipgen_xt_matrix* matrix, size_t size) {
  const size_t width = matrix->rows * size;
  return !matrix->copy || hipMemcpy2D((void*)(size_t)matrix->memory, matrix->leading * size, matrix->copy,
                                      width, width, matrix->columns, hipMemcpyDefault) == hipSuccess
             ? HIPBLAS_STATUS_SUCCESS
             : HIPBLAS_STATUS_EXECUTION_FAILED;
}

#define HIPGEN_LIST(...) __VA_ARGS__
#define HIPGEN_ON_DEVICE(T, index) (T*)operands[index].copy, operands[index].copy_leading
#define HIPGEN_OPERAND(name, ...) hipgen_xt_operand(name, ld##name, __VA_ARGS__)
#define HIPGEN_WHOLE(name) HIPGEN_OPERAND(name, m, n, HIPBLAS_OP_N)
#define HIPGEN_SQUARE(name, size) HIPGEN_OPERAND(name, size, size, HIPBLAS_OP_N)
#define HIPGEN_ORDER (side == HIPBLAS_SIDE_LEFT ? m : n)

/* The last of the operands is the result. */
#define HIPGEN_XT_ROUTINE(name, twin, T, parameters, arguments, ...)                                    \
  HIPGEN_XT name(cublasXtHandle_t handle, HIPGEN_LIST parameters) {                                     \
    struct hipgen_xt_matrix operands[] = {__VA_ARGS__};                                                 \
    const size_t count = sizeof operands / sizeof *operands;                                            \
    hipblasStatus_t status = HIPBLAS_STATUS_SUCCESS;                                                    \
    size_t index;                                                                                       \
    int before = 0;                                                                                     \
    if (!handle || !handle->blas) return HIPBLAS_STATUS_NOT_INITIALIZED;                                \
    (void)hipGetDevice(&before), (void)hipSetDevice(handle->device);                                    \
    for (index = 0; index < count && status == HIPBLAS_STATUS_SUCCESS; ++index)                         \
      status = hipgen_xt_upload(operands + index, sizeof(T));                                           \
    if (status == HIPBLAS_STATUS_SUCCESS) status = twin(handle->blas, HIPGEN_LIST arguments);           \
    if (status == HIPBLAS_STATUS_SUCCESS) status = hipgen_xt_download(operands + count - 1, sizeof(T)); \
    for (index = 0; index < count; ++index)                                                             \
      if (operands[index].copy) (void)hipFree(operands[index].copy);                                    \
    (void)hipSetDevice(before);                                                                         \
    return status;                                                                                      \
  }

#define HIPGEN_PRODUCT(T, Beta) \
  const T *alpha, const T *a, size_t lda, const T *b, size_t ldb, const Beta *beta, T *c, size_t ldc
#define HIPGEN_PASS_PRODUCT(T) \
  alpha, HIPGEN_ON_DEVICE(T, 0), HIPGEN_ON_DEVICE(T, 1), beta, HIPGEN_ON_DEVICE(T, 2)
#define HIPGEN_GENERAL(T)                                                                       \
  hipblasOperation_t a_operation, hipblasOperation_t b_operation, size_t m, size_t n, size_t k, \
      HIPGEN_PRODUCT(T, T)
#define HIPGEN_UPDATE hipblasFillMode_t fill, hipblasOperation_t operation, size_t n, size_t k
#define HIPGEN_TRIANGULAR(T)                                                                                \
  hipblasSideMode_t side, hipblasFillMode_t fill, hipblasOperation_t operation, hipblasDiagType_t diagonal, \
      size_t m, size_t n, const T *alpha, const T *a, size_t lda

/* A product that the device cannot hold is halved along its longest side. */
#define HIPGEN_XT_GEMM(letter, T, ...)                                                                     \
  HIPGEN_XT_ROUTINE(hipgen_xt_##letter##gemm, hipblas##letter##gemm, T, (HIPGEN_GENERAL(T)),               \
                    (a_operation, b_operation, (int)m, (int)n, (int)k, HIPGEN_PASS_PRODUCT(T)),            \
                    HIPGEN_OPERAND(a, m, k, a_operation), HIPGEN_OPERAND(b, k, n, b_operation),            \
                    HIPGEN_WHOLE(c))                                                                       \
  HIPGEN_XT cublasXt##letter##gemm(cublasXtHandle_t handle, HIPGEN_GENERAL(T)) {                           \
    const T one = __VA_ARGS__;                                                                             \
    const size_t middle = (m > n && m > k ? m : n > k ? n : k) / 2;                                        \
    const size_t i = m / 2 == middle ? middle : 0, j = !i && n / 2 == middle ? middle : 0,                 \
                 l = i || j ? 0 : middle;                                                                  \
    hipblasStatus_t status = hipgen_xt_##letter##gemm(handle, a_operation, b_operation, m, n, k, alpha, a, \
                                                      lda, b, ldb, beta, c, ldc);                          \
    if (status != HIPBLAS_STATUS_ALLOC_FAILED || !middle) return status;                                   \
    status = cublasXt##letter##gemm(handle, a_operation, b_operation, i ? i : m, j ? j : n, l ? l : k,     \
                                    alpha, a, lda, b, ldb, beta, c, ldc);                                  \
    if (status != HIPBLAS_STATUS_SUCCESS) return status;                                                   \
    return cublasXt##letter##gemm(handle, a_operation, b_operation, m - i, n - j, k - l, alpha,            \
                                  a + (a_operation == HIPBLAS_OP_N ? i + l * lda : l + i * lda), lda,      \
                                  b + (b_operation == HIPBLAS_OP_N ? l + j * ldb : j + l * ldb), ldb,      \
                                  l ? &one : beta, c + i + j * ldc, ldc);                                  \
  }

#define HIPGEN_XT_SYMM(name, T)                                                                              \
  HIPGEN_XT_ROUTINE(                                                                                         \
      cublasXt##name, hipblas##name, T,                                                                      \
      (hipblasSideMode_t side, hipblasFillMode_t fill, size_t m, size_t n, HIPGEN_PRODUCT(T, T)),            \
      (side, fill, (int)m, (int)n, HIPGEN_PASS_PRODUCT(T)), HIPGEN_SQUARE(a, HIPGEN_ORDER), HIPGEN_WHOLE(b), \
      HIPGEN_WHOLE(c))

#define HIPGEN_XT_RANK_2K(name, T, Beta)                                                        \
  HIPGEN_XT_ROUTINE(cublasXt##name, hipblas##name, T, (HIPGEN_UPDATE, HIPGEN_PRODUCT(T, Beta)), \
                    (fill, operation, (int)n, (int)k, HIPGEN_PASS_PRODUCT(T)),                  \
                    HIPGEN_OPERAND(a, n, k, operation), HIPGEN_OPERAND(b, n, k, operation),     \
                    HIPGEN_SQUARE(c, n))

/* The routines for a symmetric or a Hermitian matrix, whose names start with `kind`. */
#define HIPGEN_XT_MIRRORED(kind, T, Factor)                                                               \
  HIPGEN_XT_SYMM(kind##mm, T)                                                                             \
  HIPGEN_XT_RANK_2K(kind##r2k, T, Factor)                                                                 \
  HIPGEN_XT_RANK_2K(kind##rkx, T, Factor)                                                                 \
  HIPGEN_XT_ROUTINE(                                                                                      \
      cublasXt##kind##rk, hipblas##kind##rk, T,                                                           \
      (HIPGEN_UPDATE, const Factor* alpha, const T* a, size_t lda, const Factor* beta, T* c, size_t ldc), \
      (fill, operation, (int)n, (int)k, alpha, HIPGEN_ON_DEVICE(T, 0), beta, HIPGEN_ON_DEVICE(T, 1)),     \
      HIPGEN_OPERAND(a, n, k, operation), HIPGEN_SQUARE(c, n))

#define HIPGEN_XT_ALL(letter, T, ...)                                                                       \
  HIPGEN_XT_GEMM(letter, T, __VA_ARGS__)                                                                    \
  HIPGEN_XT_MIRRORED(letter##sy, T, T)                                                                      \
  HIPGEN_XT_ROUTINE(cublasXt##letter##trsm, hipblas##letter##trsm, T,                                       \
                    (HIPGEN_TRIANGULAR(T), T * b, size_t ldb),                                              \
                    (side, fill, operation, diagonal, (int)m, (int)n, alpha, HIPGEN_ON_DEVICE(T, 0),        \
                     HIPGEN_ON_DEVICE(T, 1)),                                                               \
                    HIPGEN_SQUARE(a, HIPGEN_ORDER), HIPGEN_WHOLE(b))                                        \
  HIPGEN_XT_ROUTINE(cublasXt##letter##trmm, hipblas##letter##trmm, T,                                       \
                    (HIPGEN_TRIANGULAR(T), const T* b, size_t ldb, T* c, size_t ldc),                       \
                    (side, fill, operation, diagonal, (int)m, (int)n, alpha, HIPGEN_ON_DEVICE(T, 0),        \
                     HIPGEN_ON_DEVICE(T, 1), HIPGEN_ON_DEVICE(T, 2)),                                       \
                    HIPGEN_SQUARE(a, HIPGEN_ORDER), HIPGEN_WHOLE(b), HIPGEN_WHOLE(c))                       \
  HIPGEN_XT cublasXt##letter##spmm(cublasXtHandle_t handle, hipblasSideMode_t side, hipblasFillMode_t fill, \
                                   size_t m, size_t n, const T* alpha, const T* packed, const T* b,         \
                                   size_t ldb, const T* beta, T* c, size_t ldc) {                           \
    const size_t order = HIPGEN_ORDER;                                                                      \
    T* const a = (T*)__builtin_calloc(order * order + 1, sizeof(T));                                        \
    hipblasStatus_t status;                                                                                 \
    size_t row, column;                                                                                     \
    if (!a) return HIPBLAS_STATUS_ALLOC_FAILED;                                                             \
    for (column = 0; column < order; ++column)                                                              \
      for (row = 0; row < order; ++row)                                                                     \
        if (fill == HIPBLAS_FILL_MODE_UPPER ? row <= column : row >= column)                                \
          a[column * order + row] = *packed++;                                                              \
    status = cublasXt##letter##symm(handle, side, fill, m, n, alpha, a, order, b, ldb, beta, c, ldc);       \
    __builtin_free(a);                                                                                      \
    return status;                                                                                          \
  }
HIPGEN_XT_ALL(S, float, 1)
HIPGEN_XT_ALL(D, double, 1)
HIPGEN_XT_ALL(C, hipComplex, {1, 0})
HIPGEN_XT_ALL(Z, hipDoubleComplex, {1, 0})
HIPGEN_XT_MIRRORED(Che, hipComplex, float)
HIPGEN_XT_MIRRORED(Zhe, hipDoubleComplex, double)

#undef HIPGEN_XT_ALL
#undef HIPGEN_XT_MIRRORED
#undef HIPGEN_XT_RANK_2K
#undef HIPGEN_XT_SYMM
#undef HIPGEN_XT_GEMM
#undef HIPGEN_TRIANGULAR
#undef HIPGEN_UPDATE
#undef HIPGEN_GENERAL
#undef HIPGEN_PASS_PRODUCT
#undef HIPGEN_PRODUCT
#undef HIPGEN_XT_ROUTINE
#undef HIPGEN_ORDER
#undef HIPGEN_SQUARE
#undef HIPGEN_WHOLE
#undef HIPGEN_OPERAND
#undef HIPGEN_ON_DEVICE
#undef HIPGEN_LIST
#undef HIPGEN_XT

#endif
#endif
