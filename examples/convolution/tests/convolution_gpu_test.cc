#include <cmath>
#include <cstdio>
#include <random>

#include "convolution/convolution.h"

using convolution::Problem;
using convolution::Tensor;

static Tensor RandomTensor(int size, std::mt19937& random) {
  Tensor values(size);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  return values;
}

int main() {
  const Problem problems[] = {
      {1, 1, 5, 5, 1, 3, 0, 1},
      {2, 3, 17, 23, 4, 5, 2, 2},
      {8, 32, 28, 28, 64, 3, 1, 1},
  };
  std::mt19937 random(1);
  int failures = 0;
  for (const Problem& p : problems) {
    const Tensor input = RandomTensor(p.input_size(), random), weights = RandomTensor(p.weights_size(), random);
    const Tensor expected = convolution::ConvolveOnCpu(p, input, weights);
    const convolution::GpuResult result = convolution::ConvolveOnGpu(p, input, weights);

    int wrong = 0;
    for (int i = 0; i < p.output_size(); ++i) wrong += !(std::abs(result.output.at(i) - expected[i]) < 1e-3f);
    std::printf("%dx%dx%dx%d: %s, workspace %zu bytes, %d of %d values wrong\n", p.batch, p.channels, p.height,
                p.width, result.method.c_str(), result.workspace_bytes, wrong, p.output_size());
    failures += wrong > 0;
  }
  return failures;
}
