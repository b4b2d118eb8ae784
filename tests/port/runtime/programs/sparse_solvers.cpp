// cuSOLVER's sparse functions that hipSOLVER lacks.
#include <cuda_runtime.h>
#include <cusolverSp.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <algorithm>
#include <complex>
#include <numeric>
#include <vector>

#include "check.h"

using Complex = std::complex<double>;
using Numbers = std::vector<Complex>;
static cusolverSpHandle_t handle;
static cusparseMatDescr_t from_one;
static const int side = 7, n = side * side;

static cuDoubleComplex* z(Numbers& numbers) { return (cuDoubleComplex*)numbers.data(); }

template <class T>
static T* on_device(const T* values, size_t count) {
  T* copy;
  cudaMalloc(&copy, count * sizeof(T)), cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

struct Matrix {
  template <class Entry>
  Matrix(int height, int width, Entry entry) {
    for (int i = 0; i < height; ++i, starts.push_back(size() + 1))
      for (int j = 0; j < width; ++j)
        if (entry(i, j) != 0.0) columns.push_back(j + 1), values.push_back(entry(i, j));
  }
  int size() const { return int(values.size()); }
  Numbers operator*(const Numbers& x) const {
    Numbers b(starts.size() - 1);
    for (size_t i = 0; i < b.size(); ++i)
      for (int at = starts[i] - 1; at < starts[i + 1] - 1; ++at) b[i] += values[at] * x[columns[at] - 1];
    return b;
  }
  std::vector<int> starts{1}, columns;
  Numbers values;
};
#define PATTERN(a) a.size(), from_one, a.starts.data(), a.columns.data()
#define VALUES(a) a.size(), from_one, z(a.values), a.starts.data(), a.columns.data()

// A Hermitian, positive definite matrix of a grid whose points are numbered in no order.
static Complex grid(int i, int j) {
  const int a = i * 20 % n, b = j * 20 % n, distance = abs(a / side - b / side) + abs(a % side - b % side);
  return distance == 0 ? 6 : distance == 1 ? Complex(-1, i < j ? 0.5 : -0.5) : 0;
}
static Complex lopsided(int i, int j) { return j == (i + 3) % n ? 9 : i == j ? 0 : grid(i, j); }

static Numbers solution() {
  Numbers x;
  for (int i = 0; i < n; ++i) x.emplace_back(i - 20, i % 5);
  return x;
}

static bool is_solution(const Numbers& x) {
  const auto is_near = [](Complex a, Complex b) { return abs(a - b) < 1e-9; };
  return std::equal(x.begin(), x.end(), solution().begin(), is_near);
}

static void check_orderings() {
  Matrix a(n, n, grid), b(n, n, lopsided);
  int is_symmetric = -1;
  SUCCEEDS(cusolverSpXcsrissymHost(handle, n, a.size(), from_one, &a.starts[0], &a.starts[1], &a.columns[0],
                                   &is_symmetric));
  CHECK(is_symmetric == 1);
  SUCCEEDS(cusolverSpXcsrissymHost(handle, n, b.size(), from_one, &b.starts[0], &b.starts[1], &b.columns[0],
                                   &is_symmetric));
  CHECK(is_symmetric == 0);

  std::vector<int> all(n), p(n), q(n), map(b.size());
  std::iota(all.begin(), all.end(), 0), std::iota(map.begin(), map.end(), 0);
  SUCCEEDS(cusolverSpXcsrsymrcmHost(handle, n, PATTERN(a), p.data()));
  for (int i = 0; i < n; ++i)
    for (int j = i + side + 2; j < n; ++j) CHECK(grid(p[i], p[j]) == 0.0);
  SUCCEEDS(cusolverSpXcsrsymamdHost(handle, n, PATTERN(a), q.data()));
  CHECK(std::is_permutation(p.begin(), p.end(), all.begin()) &&
        std::is_permutation(q.begin(), q.end(), all.begin()));

  size_t bytes = 0;
  SUCCEEDS(cusolverSpXcsrperm_bufferSizeHost(handle, n, n, PATTERN(b), p.data(), q.data(), &bytes));
  SUCCEEDS(cusolverSpXcsrpermHost(handle, n, n, PATTERN(b), p.data(), q.data(), map.data(),
                                  std::vector<char>(bytes).data()));
  const Matrix moved(n, n, [&](int i, int j) { return lopsided(p[i], q[j]); });
  CHECK(b.starts == moved.starts && b.columns == moved.columns);
  for (int at = 0; at < b.size(); ++at) CHECK(b.values[map[at]] == moved.values[at]);
}

static void check_square_systems() {
  Matrix a(n, n, lopsided), singular(n, n, [](int i, int j) { return grid(i, j == 30 ? 12 : j); });
  for (auto solve : {cusolverSpZcsrlsvluHost, cusolverSpZcsrlsvqrHost}) {
    Numbers b = a * solution();
    int zero;
    for (int reorder : {0, 1, 2}) {
      Numbers x(n);
      SUCCEEDS(solve(handle, n, VALUES(a), z(b), 1e-9, reorder, z(x), &zero));
      CHECK(zero == -1 && is_solution(x));
    }
    Numbers x(n);
    SUCCEEDS(solve(handle, n, VALUES(singular), z(b), 1e-9, 0, z(x), &zero));
    CHECK(zero == 30);
  }
}

static void check_cholesky(int negative_pivot) {
  Matrix lower(n, n, [=](int i, int j) {
    return j > i ? 0 : j == i && i == negative_pivot ? -1 : grid(i, j);
  });
  Numbers b = Matrix(n, n, grid) * solution(), x(n);
  csrcholInfoHost_t info;
  size_t internal, bytes;
  int zero;
  SUCCEEDS(cusolverSpCreateCsrcholInfoHost(&info));
  SUCCEEDS(cusolverSpXcsrcholAnalysisHost(handle, n, PATTERN(lower), info));
  SUCCEEDS(cusolverSpZcsrcholBufferInfoHost(handle, n, VALUES(lower), info, &internal, &bytes));
  std::vector<char> work(bytes);
  SUCCEEDS(cusolverSpZcsrcholFactorHost(handle, n, VALUES(lower), info, work.data()));
  SUCCEEDS(cusolverSpZcsrcholZeroPivotHost(handle, info, 1e-9, &zero));
  CHECK(zero == negative_pivot);
  if (zero < 0) {
    SUCCEEDS(cusolverSpZcsrcholSolveHost(handle, n, z(b), z(x), info, work.data()));
    CHECK(is_solution(x));
  }
  SUCCEEDS(cusolverSpDestroyCsrcholInfoHost(info));
}

// The last row is repeated with two errors that cancel in a least-squares solution.
static void check_least_squares_on_the_device() {
  const int m = n + 1;
  const auto tall = [](int i, int j) {
    return i < n ? grid(i, j) : grid(n - 1, j) - (j == n - 1 ? 2.0 : 0.0);
  };
  Matrix a(m, n, tall), shifted(m, n, [&](int i, int j) { return tall(i, j) - (i == j ? 2.0 : 0.0); });
  Numbers b = shifted * solution(), x(n);
  b[n - 1] += 1, b[n] -= 1;
  const int *starts = on_device(a.starts.data(), m + 1), *columns = on_device(a.columns.data(), a.size());
  cuDoubleComplex *values = on_device(z(a.values), a.size()), *found = on_device(z(x), n);
  csrqrInfo_t info;
  size_t internal, bytes;
  void* work;
  int zero;
  SUCCEEDS(cusolverSpCreateCsrqrInfo(&info));
  SUCCEEDS(cusolverSpXcsrqrAnalysis(handle, m, n, a.size(), from_one, starts, columns, info));
  SUCCEEDS(cusolverSpZcsrqrBufferInfo(handle, m, n, a.size(), from_one, values, starts, columns, info,
                                      &internal, &bytes));
  SUCCEEDS(cudaMalloc(&work, bytes));
  SUCCEEDS(cusolverSpZcsrqrSetup(handle, m, n, a.size(), from_one, values, starts, columns, {2, 0}, info));
  SUCCEEDS(cusolverSpZcsrqrFactor(handle, m, n, a.size(), nullptr, nullptr, info, work));
  SUCCEEDS(cusolverSpZcsrqrZeroPivot(handle, info, 1e-9, &zero));
  SUCCEEDS(cusolverSpZcsrqrSolve(handle, m, n, on_device(z(b), m), found, info, work));
  SUCCEEDS(cudaMemcpy(x.data(), found, n * sizeof x[0], cudaMemcpyDeviceToHost));
  CHECK(zero == -1 && is_solution(x));
  SUCCEEDS(cusolverSpDestroyCsrqrInfo(info));
}

static void check_batches() {
  const int pattern[] = {1, 3, 4, 1, 2, 2};
  const float numbers[] = {1, 2, 4, 2, 1, 1, 5, 8, 7, 1};
  const int* starts = on_device(pattern, 6);
  const float* values = on_device(numbers, 10);
  float x[4] = {}, *found = on_device(x, 4);
  csrqrInfo_t info;
  size_t internal, bytes;
  void* work;
  SUCCEEDS(cusolverSpCreateCsrqrInfo(&info));
  SUCCEEDS(cusolverSpXcsrqrAnalysisBatched(handle, 2, 2, 3, from_one, starts, starts + 3, info));
  SUCCEEDS(cusolverSpScsrqrBufferInfoBatched(handle, 2, 2, 3, from_one, values, starts, starts + 3, 2, info,
                                             &internal, &bytes));
  SUCCEEDS(cudaMalloc(&work, bytes));
  SUCCEEDS(cusolverSpScsrqrsvBatched(handle, 2, 2, 3, from_one, values, starts, starts + 3, values + 6, found,
                                     2, info, work));
  SUCCEEDS(cudaMemcpy(x, found, sizeof x, cudaMemcpyDeviceToHost));
  CHECK(std::abs(x[0] - 1) + std::abs(x[1] - 2) + std::abs(x[2] - 3) + std::abs(x[3] - 1) < 1e-5);
}

int main() {
  SUCCEEDS(cusolverSpCreate(&handle));
  SUCCEEDS(cusparseCreateMatDescr(&from_one));
  SUCCEEDS(cusparseSetMatIndexBase(from_one, CUSPARSE_INDEX_BASE_ONE));
  check_orderings();
  check_square_systems();
  check_cholesky(-1);
  check_cholesky(n - 1);
  check_least_squares_on_the_device();
  check_batches();
  return failures;
}
