#include "scale.h"

#include <cuda_runtime.h>

__global__ void twice(float* values) { values[threadIdx.x] *= __shfl_sync(0xffffffff, 2.f, 0); }

void scale(float* values, int count) {
  twice<<<1, count>>>(values);
  cudaDeviceSynchronize();
}
