#include "compare.h"
#include "eigensolver/gram_kernel.h"

int main() {
  constexpr int n = eigensolver::kGramOrder, count = 3;
  // Small whole numbers, which half precision holds exactly.
  eigensolver::Batch batch{n, {}};
  for (int i = 0; i < count * n * n; ++i) batch.values.push_back(i * i % 11 - 5);

  std::vector<double> expected;
  for (int row = 0; row < count * n; ++row) {
    const int first_row = row / n * n;
    for (int other = first_row; other < first_row + n; ++other) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += batch.values[row * n + k] * batch.values[other * n + k];
      expected.push_back(sum);
    }
  }
  return Compare("Gram matrices", eigensolver::GramOnTensorCores(batch).values, expected);
}
