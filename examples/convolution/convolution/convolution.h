#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace convolution {

using Tensor = std::vector<float>;

// A 2-D convolution as neural networks have it: the filter is not flipped, and tensors are in NCHW order.
struct Problem {
  int batch, channels, height, width;
  int filters, filter_size;
  int padding, stride;

  int output_height() const { return (height + 2 * padding - filter_size) / stride + 1; }
  int output_width() const { return (width + 2 * padding - filter_size) / stride + 1; }
  int input_size() const { return batch * channels * height * width; }
  int weights_size() const { return filters * channels * filter_size * filter_size; }
  int output_size() const { return batch * filters * output_height() * output_width(); }
};

struct GpuResult {
  Tensor output;
  std::string method;
  std::size_t workspace_bytes;
};

Tensor ConvolveOnCpu(const Problem& problem, const Tensor& input, const Tensor& weights);

// Uses cuDNN or MIOpen, and throws std::runtime_error if that fails.
GpuResult ConvolveOnGpu(const Problem& problem, const Tensor& input, const Tensor& weights);

}  // namespace convolution
