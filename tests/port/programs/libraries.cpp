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

struct cublasContext;

const char* multiply(struct cublasContext* handle, const void* const* lists, void* const* out, float* f) {
  const cublasOperation_t n = CUBLAS_OP_N;
  const cudaDataType t = CUDA_R_32F;
  const cublasGemmAlgo_t how = CUBLAS_GEMM_DEFAULT_TENSOR_OP;
  int version;
  cublasGetVersion(handle, &version);
  cublasGemmEx(handle, n, n, 1, 1, 1, f, f, t, 1, f, t, 1, f, f, t, 1, t, how);
  cublasGemmStridedBatchedEx(handle, n, n, 1, 1, 1, f, f, t, 1, 1, f, t, 1, 1, f, f, t, 1, 1, 2, t, how);
  cublasGemmBatchedEx(handle, n, n, 1, 1, 1, f, lists, t, 1, lists, t, 1, f, out, t, 1, 2, t, how);
  cublasGemmBatchedEx(handle, n, n, 1, 1, 1, f, lists, t, 1, lists, t, 1, f, out, t, 1, 2, CUBLAS_COMPUTE_32F, how);
  return cublasGetStatusString(cublasSgemmEx(handle, n, n, 1, 1, 1, f, f, t, 1, f, t, 1, f, f, t, 1));
}
