#include "tensorlib/core/context_gpu.h"

#include <stdexcept>

namespace tensorlib {

void Check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

DeviceTensor::DeviceTensor(const Tensor& values) : size_(static_cast<int>(values.size())) {
  Check(cudaMalloc(&data_, size_ * sizeof(float)));
  Check(cudaMemcpy(data_, values.data(), size_ * sizeof(float), cudaMemcpyHostToDevice));
}

DeviceTensor::~DeviceTensor() { static_cast<void>(cudaFree(data_)); }

Tensor DeviceTensor::ToHost() const {
  Check(cudaGetLastError());
  Tensor values(size_);
  Check(cudaMemcpy(values.data(), data_, size_ * sizeof(float), cudaMemcpyDeviceToHost));
  return values;
}

}  // namespace tensorlib
