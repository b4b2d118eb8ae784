/* Valid C for the CUDA runtime. It is compiled, not run. */
#include <cuda_runtime.h>

#define min(a, b) ((a) < (b) ? (a) : (b))

int pinned(void** memory, size_t size) {
  struct cudaDeviceProp properties;
#if CUDART_VERSION >= 12000
  cudaGetDeviceProperties(&properties, 0);
#endif
  if (cudaHostAlloc(memory, size, cudaHostAllocMapped) == cudaSuccess) return cudaStreamWaitEvent(0, 0, 0);
  return cudaMallocHost(memory, min(size, properties.totalGlobalMem));
}
