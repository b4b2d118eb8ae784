/* Stands in for hipBLAS, in the forms that blas_xt.c calls, and for a device with little memory. */
#include <hip/hip_runtime_api.h>
#include <hipblas/hipblas.h>
#include <stdlib.h>
#include <string.h>

#define EACH(m, n, k)           \
  for (int j = 0; j < n; ++j)   \
    for (int i = 0; i < m; ++i) \
      for (int l = 0; l < (k); ++l)
#define AT(x, i, j) x[(i) + (j) * ld##x]
#define UPDATE(term) AT(c, i, j) = (l ? 1 : *beta) * AT(c, i, j) + *alpha * (term)

hipError_t hipGetDeviceCount(int* count) { return *count = 1, hipSuccess; }
hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }
hipError_t hipSetDevice(int device) { return hipSuccess; }
hipError_t hipGetLastError(void) { return hipSuccess; }
hipError_t hipMalloc(void** memory, size_t size) {
  return size > 230 * sizeof(double) ? hipErrorOutOfMemory : (*memory = malloc(size), hipSuccess);
}
hipError_t hipFree(void* memory) { return free(memory), hipSuccess; }
hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  while (height--) memcpy((char*)to + height * to_pitch, (const char*)from + height * from_pitch, width);
  return hipSuccess;
}

hipblasStatus_t hipblasCreate(hipblasHandle_t* handle) { return *handle = handle, HIPBLAS_STATUS_SUCCESS; }
hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) { return HIPBLAS_STATUS_SUCCESS; }
hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t mode) {
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDgemm(hipblasHandle_t handle, hipblasOperation_t on_a, hipblasOperation_t on_b, int m,
                             int n, int k, const double* alpha, const double* a, int lda, const double* b,
                             int ldb, const double* beta, double* c, int ldc) {
  EACH(m, n, k)
  UPDATE((on_a == HIPBLAS_OP_N ? AT(a, i, l) : AT(a, l, i)) *
         (on_b == HIPBLAS_OP_N ? AT(b, l, j) : AT(b, j, l)));
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDsyrk(hipblasHandle_t handle, hipblasFillMode_t lower, hipblasOperation_t transposed,
                             int n, int k, const double* alpha, const double* a, int lda, const double* beta,
                             double* c, int ldc) {
  EACH(n, n, j <= i ? k : 0) UPDATE(AT(a, l, i) * AT(a, l, j));
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDsymm(hipblasHandle_t handle, hipblasSideMode_t right, hipblasFillMode_t upper, int m,
                             int n, const double* alpha, const double* a, int lda, const double* b, int ldb,
                             const double* beta, double* c, int ldc) {
  EACH(m, n, n) UPDATE(AT(b, i, l) * (l <= j ? AT(a, l, j) : AT(a, j, l)));
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDtrmm(hipblasHandle_t handle, hipblasSideMode_t left, hipblasFillMode_t lower,
                             hipblasOperation_t plain, hipblasDiagType_t unit, int m, int n,
                             const double* alpha, const double* a, int lda, const double* b, int ldb,
                             double* c, int ldc) {
  const double beta[] = {0};
  EACH(m, n, i + 1) UPDATE((l == i ? 1 : AT(a, i, l)) * AT(b, l, j));
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDtrsm(hipblasHandle_t handle, hipblasSideMode_t left, hipblasFillMode_t lower,
                             hipblasOperation_t plain, hipblasDiagType_t unit, int m, int n,
                             const double* alpha, const double* a, int lda, double* b, int ldb) {
  EACH(m, n, 1) AT(b, i, j) *= *alpha;
  EACH(m, n, i) AT(b, i, j) -= AT(a, i, l) * AT(b, l, j);
  return HIPBLAS_STATUS_SUCCESS;
}
