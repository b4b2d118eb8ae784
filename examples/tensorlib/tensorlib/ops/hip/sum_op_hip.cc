// Hand-written HIP keeps HIP's meaning: warpSize is the hardware's, so a whole wavefront adds at once.
#include <hip/hip_runtime.h>

#include "tensorlib/core/context_gpu.h"

namespace tensorlib {
namespace {

__device__ float FromLaneAbove(float value, int distance) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __shfl_down_sync(0xffffffffu, value, distance);
#else
  return __shfl_down(value, distance);
#endif
}

__global__ void WavefrontSumKernel(const float* values, int size, float* total) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = index < size ? values[index] : 0.0f;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += FromLaneAbove(sum, distance);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

Tensor Sum(const Inputs& inputs) {
  const DeviceTensor values(inputs.at(0)), total(Tensor{0.0f});
  WavefrontSumKernel<<<BlocksFor(values.size()), kBlockSize>>>(values.data(), values.size(), total.data());
  Check(hipDeviceSynchronize());
  return total.ToHost();
}

const Registration sum(Device::kGpu, "Sum", Sum);

}  // namespace
}  // namespace tensorlib
