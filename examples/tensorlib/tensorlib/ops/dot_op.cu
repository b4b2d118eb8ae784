// Written for warps of 32 lanes. Translated, it keeps that meaning on 64-lane hardware.
#include <stdexcept>

#include "tensorlib/core/context_gpu.h"

namespace tensorlib {
namespace {

__global__ void DotKernel(const float* x, const float* y, int size, float* total) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = index < size ? x[index] * y[index] : 0.0f;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffffu, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

Tensor Dot(const Inputs& inputs) {
  const DeviceTensor x(inputs.at(0)), y(inputs.at(1)), total(Tensor{0.0f});
  if (x.size() != y.size()) throw std::invalid_argument("Dot needs inputs of one size");
  DotKernel<<<BlocksFor(x.size()), kBlockSize>>>(x.data(), y.data(), x.size(), total.data());
  return total.ToHost();
}

const Registration dot(Device::kGpu, "Dot", Dot);

}  // namespace
}  // namespace tensorlib
