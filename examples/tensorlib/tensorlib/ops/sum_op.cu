// On ROCm, hip/sum_op_hip.cc replaces this file.
#include "tensorlib/core/context_gpu.h"

namespace tensorlib {
namespace {

__global__ void SumKernel(const float* values, int size, float* total) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = index < size ? values[index] : 0.0f;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffffu, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

Tensor Sum(const Inputs& inputs) {
  const DeviceTensor values(inputs.at(0)), total(Tensor{0.0f});
  SumKernel<<<BlocksFor(values.size()), kBlockSize>>>(values.data(), values.size(), total.data());
  return total.ToHost();
}

const Registration sum(Device::kGpu, "Sum", Sum);

}  // namespace
}  // namespace tensorlib
