#include "eigensolver/jacobi.h"

#include "compare.h"

int main() {
  using eigensolver::EigenvaluesOnCpu;

  // The second-difference matrix, whose eigenvalues are known in closed form.
  const int n = 12;
  eigensolver::Batch chain{n, std::vector<double>(n * n)};
  std::vector<double> expected;
  for (int i = 0; i < n; ++i) {
    chain.values[i * n + i] = 2;
    if (i > 0) chain.values[i * n + i - 1] = chain.values[(i - 1) * n + i] = -1;
    expected.push_back(2 - 2 * std::cos((i + 1) * std::acos(-1.0) / (n + 1)));
  }
  return Compare("second differences", EigenvaluesOnCpu(chain), expected) +
         Compare("a batch of two", EigenvaluesOnCpu({2, {2, 1, 1, 2, 7, 0, 0, -3}}), {1, 3, -3, 7});
}
