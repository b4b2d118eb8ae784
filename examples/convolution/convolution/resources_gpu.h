// Written once, for CUDA. The MIOpen file includes its translation.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <stdexcept>

#include "convolution/convolution.h"

namespace convolution {

inline void Check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// A handle of a C library, with the function that releases it.
template <typename Handle, auto Release>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle) static_cast<void>(Release(handle));
  }
  operator Handle() const { return handle; }

  Handle handle = nullptr;
};

class DeviceBuffer : public Owned<void*, cudaFree> {
 public:
  explicit DeviceBuffer(std::size_t bytes) : bytes_(bytes) { Check(cudaMalloc(&handle, bytes)); }

  explicit DeviceBuffer(const Tensor& values) : DeviceBuffer(values.size() * sizeof(float)) {
    Check(cudaMemcpy(handle, values.data(), bytes_, cudaMemcpyHostToDevice));
  }

  Tensor ToHost() const {
    Check(cudaDeviceSynchronize());
    Tensor values(bytes_ / sizeof(float));
    Check(cudaMemcpy(values.data(), handle, bytes_, cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t bytes_;
};

}  // namespace convolution
