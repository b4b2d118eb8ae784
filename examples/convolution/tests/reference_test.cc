#include <cstdio>

#include "convolution/convolution.h"

using convolution::Problem;
using convolution::Tensor;

static int Expect(const char* name, const Problem& problem, const Tensor& input, const Tensor& weights,
                  const Tensor& expected) {
  const bool right = convolution::ConvolveOnCpu(problem, input, weights) == expected;
  std::printf("%s: %s\n", name, right ? "right" : "WRONG");
  return !right;
}

int main() {
  const Tensor image = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  return Expect("the filter is not flipped", {1, 1, 3, 3, 1, 2, 0, 1}, image, {1, 2, 3, 4}, {37, 47, 67, 77}) +
         Expect("padding and stride", {1, 1, 3, 3, 1, 3, 1, 2}, image, Tensor(9, 1), {12, 16, 24, 28}) +
         Expect("images, channels and filters", {2, 2, 1, 1, 2, 1, 0, 1}, {1, 2, 3, 4}, {1, 10, 100, 1000},
                {21, 2100, 43, 4300});
}
