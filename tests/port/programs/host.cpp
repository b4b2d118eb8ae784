// Valid CUDA host code that uses each part of the layer for it. It is compiled, not run.
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#if defined(__CUDACC__) || defined(__CUDA_ARCH__)
#error "this file belongs to the host compiler"
#endif

#ifndef __CUDA_RUNTIME_H__
typedef int cudaError_t;
#endif
#ifdef __HIP_PLATFORM_AMD__
#define cudaStreamNonBlocking hipStreamNonBlocking
inline hipError_t cudaFree(void* memory) { return hipFree(memory); }
#endif

#define GPU(name) cuda##name
#define COPY(direction) cudaMemcpy##direction

bool failed(cudaError_t status) { return status != cudaSuccess; }
bool failed(CUresult status) { return status != CUDA_SUCCESS; }

int severity(cudaError_t status) {
  switch (status) {
    case cudaErrorTooManyPeers: return 1;
    case cudaErrorNotPermitted: return 2;
    default: return status == cudaErrorSystemNotReady;
  }
}

void CUDART_CB done(void*) {}

bool work(cudaStream_t stream, cudaGraph_t graph, const float* input) {
  float *pitched, *mapped;
  size_t pitch = cudaCreateChannelDesc<float>().x;
  cudaEvent_t event;
  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo update;
  GPU(DeviceProp) properties;
  cudaError_t cudaError = GPU(GetDeviceProperties)(&properties, 0);
  cudaError_t other = cudaMallocPitch(&pitched, &pitch, properties.warpSize, 8);

  cudaDeviceSynchronize();

  CUdeviceptr base = 0, cursor = 0;
  cursor = base + 4 * pitch;
  cursor += sizeof(float) + 4;
  return failed(cudaError) || failed(other) || failed(cudaHostGetDevicePointer(&mapped, pitched, 0)) ||
         failed(cudaEventCreate(&event, cudaEventDisableTiming)) || failed(cudaStreamWaitEvent(stream, event)) ||
         failed(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) ||
         failed(cudaMemcpy(mapped, input, 4, COPY(HostToDevice))) || failed(cudaFree(pitched)) ||
         failed(cudaGraphInstantiate(&executable, graph)) || failed(cudaGraphExecUpdate(executable, graph, &update)) ||
         failed(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0)) || failed(cudaCtxResetPersistingL2Cache()) ||
         failed(cuMemcpyHtoD(cursor, input, 4)) || failed(cuMemcpy(base, cursor, 4)) ||
         __bfloat162float(__float2bfloat16_rn(1.f)) > 1;
}

struct __align__(16) Packet { char bytes[4]; };
static_assert(alignof(Packet) == 16, "");

const char* describe_driver_status(CUresult status, cudaEvent_t event) {
  const char* text;
  cuGetErrorString(status, &text);
  cudaStreamWaitEvent(cudaStreamLegacy, event, cudaEventWaitDefault);
  return text;
}
