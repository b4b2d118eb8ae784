// The Cholesky, LU and QR factors of a sparse matrix, computed by the CPU. `T` is real or a std::complex.
#ifndef HIPGEN_SPARSE_FACTORS_H
#define HIPGEN_SPARSE_FACTORS_H

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

namespace hipgen {
namespace sparse {

template <class T>
T conjugate(T x) {
  return x;
}
template <class T>
std::complex<T> conjugate(std::complex<T> x) {
  return std::conj(x);
}

template <class T>
struct entry {
  int column;
  T value;
  bool operator<(const entry& other) const { return column < other.column; }
};

// Its columns rise.
template <class T>
using row = std::vector<entry<T>>;

// The row x * a + y * b, from this column on.
template <class T>
row<T> combined(T x, const row<T>& a, T y, const row<T>& b, int first) {
  auto i = std::lower_bound(a.begin(), a.end(), entry<T>{first, T()});
  auto j = std::lower_bound(b.begin(), b.end(), entry<T>{first, T()});
  row<T> sum;
  sum.reserve(std::max(a.end() - i, b.end() - j));
  while (i != a.end() || j != b.end()) {
    const bool in_a = i != a.end() && (j == b.end() || !(*j < *i));
    const bool in_b = j != b.end() && (i == a.end() || !(*i < *j));
    sum.push_back({in_a ? i->column : j->column, T()});
    if (in_a) sum.back().value += x * i++->value;
    if (in_b) sum.back().value += y * j++->value;
  }
  return sum;
}

template <class T>
class factors {
 public:
  // It reads the lower triangle, and stops at the first pivot that is not positive.
  void cholesky(const std::vector<row<T>>& matrix) {
    upper.assign(matrix.size(), {}), rows_given = size();
    for (int i = 0; i < size(); ++i)
      for (const entry<T>& each : matrix[i])
        if (each.column <= i) upper[each.column].push_back({i, conjugate(each.value)});
    for (int i = 0; i < size(); ++i) {
      if (!(std::real(diagonal(i)) > 0)) return upper[i].clear();
      const T root = std::sqrt(std::real(diagonal(i)));
      for (entry<T>& each : upper[i]) each.value /= root;
      for (auto each = upper[i].begin() + 1; each != upper[i].end(); ++each)
        upper[each->column] =
            combined(T(1), upper[each->column], -conjugate(each->value), upper[i], each->column);
    }
  }

  // By Givens rotations.
  void qr(std::vector<row<T>> matrix, int columns) {
    triangulate(std::move(matrix), columns, [](T a, T b) {
      const T length = std::hypot(std::abs(a), std::abs(b));
      return weights{conjugate(a) / length, conjugate(b) / length, -b / length, a / length};
    });
  }

  // With partial pivoting.
  void lu(std::vector<row<T>> matrix, int columns) {
    triangulate(std::move(matrix), columns, [](T a, T b) { return weights{T(1), T(0), -b / a, T(1)}; });
  }

  int height() const { return rows_given; }
  int size() const { return int(upper.size()); }
  T diagonal(int i) const { return !upper[i].empty() && upper[i][0].column == i ? upper[i][0].value : T(); }

  // The first pivot that is at most `tolerance`, or -1.
  int zero_pivot(double tolerance) const {
    for (int i = 0; i < size(); ++i)
      if (!(std::abs(diagonal(i)) > tolerance)) return i;
    return -1;
  }

  // After `qr`, this minimises the residual.
  std::vector<T> solve(const std::vector<T>& b) const {
    std::vector<T> x = origins.empty() ? divided_by_lower(b) : after_steps(b);
    for (int i = size() - 1; i >= 0; --i) {
      for (size_t at = 1; at < upper[i].size(); ++at) x[i] -= upper[i][at].value * x[upper[i][at].column];
      x[i] /= diagonal(i);
    }
    return x;
  }

 private:
  // Two rows x and y become a * x + b * y and c * x + d * y.
  struct weights {
    T a, b, c, d;
  };
  struct step {
    int first, second;
    weights by;
  };

  // Of the rows that start in a column, the one with the largest entry there cancels those of the others.
  template <class Cancel>
  void triangulate(std::vector<row<T>> matrix, int columns, Cancel cancel) {
    upper.assign(columns, {}), origins.assign(columns, 0), steps.clear(), rows_given = int(matrix.size());
    std::vector<std::vector<int>> starting_in(columns);
    const auto enlist = [&](int i) {
      if (!matrix[i].empty()) starting_in[matrix[i][0].column].push_back(i);
    };
    const auto is_smaller = [&](int a, int b) {
      return std::abs(matrix[a][0].value) < std::abs(matrix[b][0].value);
    };
    for (int i = 0; i < int(matrix.size()); ++i) enlist(i);
    for (int j = 0; j < columns; ++j) {
      const std::vector<int> rows = std::move(starting_in[j]);
      if (rows.empty()) continue;
      origins[j] = *std::max_element(rows.begin(), rows.end(), is_smaller);
      upper[j].swap(matrix[origins[j]]);
      for (int i : rows) {
        if (i == origins[j]) continue;
        const T lead = matrix[i][0].value;
        const weights by = lead == T() ? weights{T(1), T(0), T(0), T(1)} : cancel(diagonal(j), lead);
        row<T> rest = combined(by.c, upper[j], by.d, matrix[i], j + 1);
        if (by.b != T()) upper[j] = combined(by.a, upper[j], by.b, matrix[i], j);
        matrix[i].swap(rest), steps.push_back({origins[j], i, by}), enlist(i);
      }
    }
  }

  std::vector<T> divided_by_lower(std::vector<T> b) const {
    for (int i = 0; i < size(); ++i) {
      b[i] /= diagonal(i);
      for (size_t at = 1; at < upper[i].size(); ++at)
        b[upper[i][at].column] -= conjugate(upper[i][at].value) * b[i];
    }
    return b;
  }

  std::vector<T> after_steps(std::vector<T> b) const {
    for (const step& each : steps) {
      const T x = b[each.first], y = b[each.second];
      b[each.first] = each.by.a * x + each.by.b * y;
      b[each.second] = each.by.c * x + each.by.d * y;
    }
    std::vector<T> kept;
    for (int origin : origins) kept.push_back(b[origin]);
    return kept;
  }

  int rows_given = 0;
  std::vector<row<T>> upper;
  // `cholesky` leaves these empty: the matrix's row from which each of the triangle's came, and how.
  std::vector<int> origins;
  std::vector<step> steps;
};

}  // namespace sparse
}  // namespace hipgen

#endif
