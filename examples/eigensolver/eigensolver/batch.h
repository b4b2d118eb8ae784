#pragma once

#include <vector>

namespace eigensolver {

// Square matrices of one order, one after the other.
struct Batch {
  int order;
  std::vector<double> values;

  int count() const { return static_cast<int>(values.size()) / (order * order); }
};

}  // namespace eigensolver
