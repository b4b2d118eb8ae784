#pragma once

#include <cstdio>

#include "tensorlib/core/operator.h"

// Runs every operator on a device and gives the number of wrong results.
inline int CountWrongResults(tensorlib::Device device) {
  using tensorlib::Tensor;
  int wrong = 0;
  const auto expect = [&](const char* name, const tensorlib::Inputs& inputs, const Tensor& expected) {
    const bool right = tensorlib::Run(device, name, inputs) == expected;
    std::printf("%s of %zu values: %s\n", name, inputs[0].size(), right ? "right" : "WRONG");
    wrong += !right;
  };

  // Small whole numbers, so that sums are exact in any order. 1000 fills no whole block or warp.
  Tensor ramp(1000), twos(1000, 2.0f);
  for (int i = 0; i < 1000; ++i) ramp[i] = static_cast<float>(i);

  expect("Relu", {{-2.0f, -0.5f, 0.0f, 1.5f}}, {0.0f, 0.0f, 0.0f, 1.5f});
  expect("Relu", {ramp}, ramp);
  expect("Sum", {{1.0f, -4.0f, 0.5f}}, {-2.5f});
  expect("Sum", {ramp}, {499500.0f});
  expect("Dot", {{1.0f, 2.0f, 3.0f}, {4.0f, -5.0f, 6.0f}}, {12.0f});
  expect("Dot", {ramp, twos}, {999000.0f});
  return wrong;
}
