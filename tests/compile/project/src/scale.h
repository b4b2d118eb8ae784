#pragma once

#include <cuda_runtime.h>

#define LAYOUT (sizeof(cudaDeviceProp) * 10000 + sizeof(float3) * 100 + sizeof(dim3))

#ifdef __cplusplus
void scale(float3* points, dim3 blocks, cudaStream_t stream);
extern "C" {
#endif
unsigned long layout_in_c(void);
unsigned long layout_in_cuda(void);
const char* status_in_c(void);
#ifdef __cplusplus
}
#endif
