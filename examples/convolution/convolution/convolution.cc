#include "convolution/convolution.h"

namespace convolution {
namespace {

// The value of one filter whose top left corner is at (top, left) of one image.
float Apply(const Problem& p, const float* image, const float* filter, int top, int left) {
  double sum = 0;
  for (int channel = 0; channel < p.channels; ++channel) {
    for (int y = top; y < top + p.filter_size; ++y) {
      for (int x = left; x < left + p.filter_size; ++x, ++filter) {
        const bool is_padding = y < 0 || y >= p.height || x < 0 || x >= p.width;
        if (!is_padding) sum += *filter * image[(channel * p.height + y) * p.width + x];
      }
    }
  }
  return static_cast<float>(sum);
}

}  // namespace

Tensor ConvolveOnCpu(const Problem& p, const Tensor& input, const Tensor& weights) {
  Tensor output;
  for (int n = 0; n < p.batch; ++n) {
    const float* image = &input[n * (p.input_size() / p.batch)];
    for (int k = 0; k < p.filters; ++k) {
      const float* filter = &weights[k * (p.weights_size() / p.filters)];
      for (int y = 0; y < p.output_height(); ++y) {
        for (int x = 0; x < p.output_width(); ++x) {
          output.push_back(Apply(p, image, filter, y * p.stride - p.padding, x * p.stride - p.padding));
        }
      }
    }
  }
  return output;
}

}  // namespace convolution
