// A product through cuBLASLt, with the hints that programs commonly give, and a cuBLAS handle.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include "check.h"

static void check_operation(cublasLtMatmulDesc_t* operation) {
  const cudaDataType_t scale = CUDA_R_32F;
  const int multiprocessors = 8;
  int read = -1;
  size_t written = 0;
  SUCCEEDS(cublasLtMatmulDescCreate(operation, CUBLAS_COMPUTE_32F_FAST_TF32, scale));
  SUCCEEDS(cublasLtMatmulDescSetAttribute(*operation, CUBLASLT_MATMUL_DESC_SCALE_TYPE, &scale, sizeof scale));
  SUCCEEDS(
      cublasLtMatmulDescSetAttribute(*operation, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, &multiprocessors, 4));
  SUCCEEDS(cublasLtMatmulDescGetAttribute(*operation, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, &read, 4, &written));
  CHECK(read == CUBLAS_COMPUTE_32F_FAST_TF32 && written == 4);
  CHECK(cublasLtGetVersion() / 10000 == CUBLAS_VER_MAJOR);
}

int main() {
  cublasLtMatmulDesc_t operation;
  cublasLtMatmulPreference_t preference;
  const unsigned alignment = 16;
  check_operation(&operation);
  SUCCEEDS(cublasLtMatmulPreferenceCreate(&preference));
  SUCCEEDS(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES,
                                                &alignment, 4));

  int devices = 0;
  if (cudaGetDeviceCount(&devices) == cudaSuccess && devices) {
    cublasHandle_t blas;
    cublasLtMatrixLayout_t layout;
    cublasLtMatmulHeuristicResult_t best;
    float *a, *d, one = 1, zero = 0;
    int found = 0;
    SUCCEEDS(cublasCreate(&blas));
    const cublasLtHandle_t handle = (cublasLtHandle_t)blas;
    SUCCEEDS(cudaMallocManaged(&a, 64 * sizeof *a));
    SUCCEEDS(cudaMallocManaged(&d, 64 * sizeof *d));
    for (int i = 0; i < 64; ++i) a[i] = 2;
    SUCCEEDS(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 8, 8, 8));
    SUCCEEDS(cublasLtMatmulAlgoGetHeuristic(handle, operation, layout, layout, layout, layout, preference, 1,
                                            &best, &found));
    SUCCEEDS(cublasLtMatmul(handle, operation, &one, a, layout, a, layout, &zero, nullptr, layout, d, layout,
                            &best.algo, nullptr, 0, 0));
    SUCCEEDS(cudaDeviceSynchronize());
    CHECK(found == 1 && d[63] == 32);
  }
  SUCCEEDS(cublasLtMatmulDescDestroy(operation));
  return failures;
}
