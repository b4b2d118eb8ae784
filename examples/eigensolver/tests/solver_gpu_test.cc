#include "eigensolver/solver.h"

#include <random>

#include "compare.h"
#include "eigensolver/jacobi.h"

static eigensolver::Batch RandomSymmetric(int n, int count) {
  std::mt19937 random(n);
  std::uniform_real_distribution<double> draw(-1, 1);
  eigensolver::Batch batch{n, std::vector<double>(n * n * count)};
  for (int index = 0; index < count; ++index) {
    double* a = &batch.values[index * n * n];
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j <= i; ++j) a[i * n + j] = a[j * n + i] = draw(random);
    }
  }
  return batch;
}

int main() {
  const std::string solver = eigensolver::SolverVersion();
  int failures = 0;
  for (const int order : {2, 7, 32}) {
    const eigensolver::Batch batch = RandomSymmetric(order, 50);
    const std::string name = solver + ", order " + std::to_string(order);
    failures += Compare(name.c_str(), eigensolver::EigenvaluesOnGpu(batch), eigensolver::EigenvaluesOnCpu(batch));
  }
  return failures;
}
