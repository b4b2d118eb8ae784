#include "tensorlib/core/context_gpu.h"

namespace tensorlib {
namespace {

__global__ void ReluKernel(float* values, int size) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < size) values[index] = fmaxf(values[index], 0.0f);
}

Tensor Relu(const Inputs& inputs) {
  const DeviceTensor values(inputs.at(0));
  ReluKernel<<<BlocksFor(values.size()), kBlockSize>>>(values.data(), values.size());
  return values.ToHost();
}

const Registration relu(Device::kGpu, "Relu", Relu);

}  // namespace
}  // namespace tensorlib
