#include "scale.h"

extern __device__ float factor(int index);

__global__ void scale_kernel(float3* points) { points[blockIdx.x].x *= factor(blockIdx.x); }

void scale(float3* points, dim3 blocks, cudaStream_t stream) { scale_kernel<<<blocks, 1, 0, stream>>>(points); }

unsigned long layout_in_cuda() { return LAYOUT; }
