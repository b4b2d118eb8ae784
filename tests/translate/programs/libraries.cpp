// Valid CUDA for libraries that only the newer ROCm has. It is compiled, not run.
#include <cublas_v2.h>
#include <cufft.h>

#if !defined(CUBLAS_API_H_) || !defined(_CUFFT_H_) || CUBLAS_VER_MAJOR < 12
#error "not the branch of a current CUDA"
#endif

#define NAME(status) case CUBLAS_STATUS_##status: return #status
#define GEMM(letter) cublas##letter##gemm

const char* describe(cublasStatus_t status) {
  switch (status) {
    NAME(SUCCESS);
    NAME(ALLOC_FAILED);
    case CUBLAS_STATUS_LICENSE_ERROR: return "licence";
    default: return "other";
  }
}

cublasStatus_t invert(cublasHandle_t handle, const float** factors, const int* pivots, float** out, __half* h) {
  GEMM(H)(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, h, h, 1, h, 1, h, h, 1);
  return cublasSgetriBatched(handle, 4, factors, 4, pivots, out, 4, nullptr, 1);
}
