#include "difference.h"

#include <cstdlib>

unsigned difference_on_cpu(const std::vector<unsigned char>& a, const std::vector<unsigned char>& b) {
  unsigned sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}
