#pragma once

#include <cmath>
#include <cstdio>
#include <vector>

// Prints the verdict, and gives 1 if the values differ.
inline int Compare(const char* name, const std::vector<double>& found, const std::vector<double>& expected) {
  int wrong = found.size() != expected.size();
  for (std::size_t i = 0; i < found.size() && i < expected.size(); ++i) {
    wrong += !(std::abs(found[i] - expected[i]) < 1e-10);
  }
  std::printf("%s: %d of %zu values wrong\n", name, wrong, expected.size());
  return wrong > 0;
}
