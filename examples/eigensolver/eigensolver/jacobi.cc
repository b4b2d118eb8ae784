#include "eigensolver/jacobi.h"

#include <algorithm>
#include <cmath>

namespace eigensolver {
namespace {

constexpr int kSweeps = 16;  // each sweep about doubles the number of right digits

// Turns the matrix in the plane of p and q so that a[p][q] becomes zero.
void Rotate(double* a, int n, int p, int q) {
  if (a[p * n + q] == 0) return;
  const double angle = std::atan(2 * a[p * n + q] / (a[q * n + q] - a[p * n + p])) / 2;
  const double cosine = std::cos(angle), sine = std::sin(angle);
  const auto turn = [&](double& x, double& y) {
    const double turned_x = cosine * x - sine * y;
    y = sine * x + cosine * y;
    x = turned_x;
  };
  for (int k = 0; k < n; ++k) turn(a[k * n + p], a[k * n + q]);
  for (int k = 0; k < n; ++k) turn(a[p * n + k], a[q * n + k]);
}

}  // namespace

std::vector<double> EigenvaluesOnCpu(Batch batch) {
  const int n = batch.order;
  std::vector<double> eigenvalues;
  for (int index = 0; index < batch.count(); ++index) {
    double* a = &batch.values[index * n * n];
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (int p = 0; p < n; ++p) {
        for (int q = p + 1; q < n; ++q) Rotate(a, n, p, q);
      }
    }
    for (int i = 0; i < n; ++i) eigenvalues.push_back(a[i * n + i]);
    std::sort(eigenvalues.end() - n, eigenvalues.end());
  }
  return eigenvalues;
}

}  // namespace eigensolver
