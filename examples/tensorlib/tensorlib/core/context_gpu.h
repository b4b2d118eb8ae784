#pragma once

#include <cuda_runtime.h>

#include "tensorlib/core/operator.h"

namespace tensorlib {

constexpr int kBlockSize = 256;

inline int BlocksFor(int size) { return size > 0 ? (size + kBlockSize - 1) / kBlockSize : 1; }

// Throws std::runtime_error unless the call succeeded.
void Check(cudaError_t status);

// A tensor in GPU memory.
class DeviceTensor {
 public:
  explicit DeviceTensor(const Tensor& values);
  DeviceTensor(const DeviceTensor&) = delete;
  DeviceTensor& operator=(const DeviceTensor&) = delete;
  ~DeviceTensor();

  float* data() const { return data_; }
  int size() const { return size_; }
  Tensor ToHost() const;

 private:
  float* data_ = nullptr;
  int size_;
};

}  // namespace tensorlib
