// Valid CUDA for cuBLAS's API without handles. It is compiled and linked, not run.
#include <cublas.h>

int main() {
  float* x;
  cuComplex* z = nullptr;
  const cuComplex one = make_cuComplex(1, 0);
  cublasStatus status = cublasInit();
  status = cublasAlloc(16, sizeof(float), (void**)&x);
  cublasSaxpy(16, cublasSnrm2(16, x, 1), x, 1, x, 1);
  cublasSgemm('n', 'T', 4, 4, 4, 1, x, 4, x, 4, 0, x, 4);
  cublasCgemm('c', 'n', 1, 1, 1, one, z, 1, z, 1, one, z, 1);
  const int largest = cublasIsamax(16, x, 1);
  status = cublasGetError();
  cublasFree(x);
  cublasShutdown();
  return status == CUBLAS_STATUS_SUCCESS ? largest : -1;
}
