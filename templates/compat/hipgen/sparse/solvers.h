// The functions of <cusolverSp.h> and <cusolverSp_LOWLEVEL_PREVIEW.h> that hipSOLVER lacks, for C++.
// The CPU computes all of them, also those whose arguments are on the device.
#ifndef HIPGEN_SPARSE_SOLVERS_H
#define HIPGEN_SPARSE_SOLVERS_H

#include <hip/hip_version.h>

#if defined(__cplusplus) && HIP_VERSION >= 60200000 && __has_include(<hipsolver/hipsolver.h>)

#include <hip/hip_complex.h>

#include <cstdint>
#include <memory>

#include "matrices.h"

namespace hipgen {
namespace sparse {

// What the calls of one factorisation share. Only the calls that pass values tell their type.
class information {
 public:
  template <class T>
  struct state : factors<T> {
    // Keeps the matrix, less `shift` on its diagonal.
    void set_up(std::vector<row<T>> given, int columns, const void* shift) {
      const T mu = read<T>(on_host, shift, 1)[0];
      matrix = std::move(given), width = columns;
      for (int i = 0; i < width && i < int(matrix.size()); ++i)
        matrix[i] = combined(T(1), matrix[i], -mu, {{i, T(1)}}, 0);
    }

    std::vector<row<T>> matrix;
    int width = 0;
  };

  template <class T>
  state<T>& start() {
    held = std::make_shared<state<T>>(), type = type_of<T>();
    return get<T>();
  }

  template <class T>
  state<T>& get() {
    require(type == type_of<T>(), HIPSOLVER_STATUS_NOT_INITIALIZED);
    return *static_cast<state<T>*>(held.get());
  }

 private:
  template <class T>
  static int type_of() {
    return sizeof(T) + std::is_floating_point<T>::value;
  }

  std::shared_ptr<void> held;
  int type = 0;
};

inline information& checked(information* given) { return require(given), *given; }

// The factors have memory of their own. A program may take a workspace of no bytes for a failed allocation.
constexpr size_t workspace_bytes = sizeof(double);

inline void give_sizes(size_t* internal, size_t* workspace) { *internal = 0, *workspace = workspace_bytes; }

template <class T>
void solve(const factors<T>& factored, side where, int height, int width, const void* b, void* x) {
  require(height == factored.height() && width == factored.size() && height >= width);
  write(where, x, factored.solve(read<T>(where, b, height)));
}

template <class T>
void factor_qr(information::state<T>& state, side where, int height, int width, const void* b, void* x) {
  state.qr(state.matrix, state.width);
  if (b && x) solve(state, where, height, width, b, x);
}

template <class T>
void solve_batch(const pattern& shape, const T* values, const T* b, T* x, int count) {
  const int entries = int(shape.columns.size());
  for (factors<T> factored; count > 0; --count, values += entries, b += shape.height, x += shape.width) {
    factored.qr(shape.rows(read<T>(on_device, values, entries).data()), shape.width);
    solve(factored, on_device, shape.height, shape.width, b, x);
  }
}

template <class Real, class T>
std::vector<Real> real_diagonal(const factors<T>& factored) {
  std::vector<Real> values;
  for (int i = 0; i < factored.size(); ++i) values.push_back(std::real(factored.diagonal(i)));
  return values;
}

inline bool is_symmetric(int size, int base, const int* starts, const int* ends, const int* columns) {
  std::set<std::pair<int, int>> given, mirrored;
  for (int i = 0; i < size; ++i)
    for (int at = starts[i] - base; at < ends[i] - base; ++at)
      given.emplace(i, columns[at] - base), mirrored.emplace(columns[at] - base, i);
  return given == mirrored;
}

// The numbers in `map` move with their entries.
inline void permute(const pattern& shape, const int* p, const int* q, int* starts, int* columns, int* map) {
  int at = shape.starts[0];
  for (const row<int>& moved : shape.rows(map, p, q)) {
    for (const entry<int>& each : moved) columns[at] = each.column + shape.base, map[at++] = each.value;
    *++starts = at + shape.base;
  }
}

// Gives the first zero pivot, or -1 and the solution.
template <class T>
int solve_square(void (factors<T>::*method)(std::vector<row<T>>, int), const pattern& shape, const T* values,
                 const T* b, double tolerance, int reorder, T* x) {
  std::vector<int> order(shape.height);
  std::iota(order.begin(), order.end(), 0);
  if (reorder) order = narrow_band(shape.neighbours());
  factors<T> factored;
  (factored.*method)(shape.rows(values, order.data(), order.data()), shape.width);
  const int zero = factored.zero_pivot(tolerance);
  if (zero >= 0) return zero;
  std::vector<T> ordered;
  for (int from : order) ordered.push_back(b[from]);
  ordered = factored.solve(ordered);
  for (int i = 0; i < shape.height; ++i) x[order[i]] = ordered[i];
  return -1;
}

}  // namespace sparse
}  // namespace hipgen

#define HIPGEN_LIST(...) __VA_ARGS__
#define HIPGEN_SPARSE(name, parameters, ...)                                                      \
  inline hipsolverStatus_t cusolverSp##name(hipsolverSpHandle_t handle, HIPGEN_LIST parameters) { \
    using namespace hipgen::sparse;                                                               \
    return status_of(handle, [&] { __VA_ARGS__; });                                               \
  }
#define HIPGEN_CSR int entries, hipsparseMatDescr_t description, const int *starts, const int *columns
#define HIPGEN_VALUED_CSR(Given) \
  int entries, hipsparseMatDescr_t description, const Given *values, const int *starts, const int *columns
#define HIPGEN_PATTERN(where, height, width) \
  pattern(where, height, width, entries, description, starts, columns)
#define HIPGEN_ROWS(T, where, height, width) \
  HIPGEN_PATTERN(where, height, width).rows(read<T>(where, values, entries).data())

#define HIPGEN_ORDERING(name, method, ...)                          \
  HIPGEN_SPARSE(Xcsr##name##Host, (int n, HIPGEN_CSR, __VA_ARGS__), \
                write(on_host, order, method(HIPGEN_PATTERN(on_host, n, n).neighbours())))
HIPGEN_ORDERING(symrcm, narrow_band, int* order)
HIPGEN_ORDERING(symamd, minimum_degree, int* order)
HIPGEN_ORDERING(symmdq, minimum_degree, int* order)
HIPGEN_ORDERING(metisnd, minimum_degree, const int64_t*, int* order)

HIPGEN_SPARSE(XcsrissymHost,
              (int n, int, hipsparseMatDescr_t description, const int* starts, const int* ends,
               const int* columns, int* answer),
              *answer = is_symmetric(n, base_of(description), starts, ends, columns))
HIPGEN_SPARSE(Xcsrperm_bufferSizeHost, (int m, int n, HIPGEN_CSR, const int*, const int*, size_t* workspace),
              HIPGEN_PATTERN(on_host, m, n), *workspace = workspace_bytes)
HIPGEN_SPARSE(XcsrpermHost,
              (int m, int n, int entries, hipsparseMatDescr_t description, int* starts, int* columns,
               const int* p, const int* q, int* map, void*),
              permute(HIPGEN_PATTERN(on_host, m, n), p, q, starts, columns, map))

#define HIPGEN_INFORMATION(kind, Host)                                                              \
  struct csr##kind##Info##Host : hipgen::sparse::information {};                                    \
  typedef csr##kind##Info##Host* csr##kind##Info##Host##_t;                                         \
  inline hipsolverStatus_t cusolverSpCreateCsr##kind##Info##Host(csr##kind##Info##Host##_t* info) { \
    return hipgen::sparse::status_of(info, [&] { *info = new csr##kind##Info##Host; });             \
  }                                                                                                 \
  inline hipsolverStatus_t cusolverSpDestroyCsr##kind##Info##Host(csr##kind##Info##Host##_t info) { \
    return hipgen::sparse::status_of(info, [&] { delete info; });                                   \
  }

// `Given` is the type in the signature, and `T` the one to compute in. `Host` is that word or nothing.
#define HIPGEN_STEPS(letter, Given, T, Real, Host, where)                                                    \
  HIPGEN_SPARSE(letter##csrcholBufferInfo##Host,                                                             \
                (int, int, hipsparseMatDescr_t, const Given*, const int*, const int*, csrcholInfo##Host##_t, \
                 size_t* internal, size_t* workspace),                                                       \
                give_sizes(internal, workspace))                                                             \
  HIPGEN_SPARSE(letter##csrcholFactor##Host,                                                                 \
                (int n, HIPGEN_VALUED_CSR(Given), csrcholInfo##Host##_t info, void*),                        \
                checked(info).start<T>().cholesky(HIPGEN_ROWS(T, where, n, n)))                              \
  HIPGEN_SPARSE(letter##csrcholZeroPivot##Host, (csrcholInfo##Host##_t info, Real tolerance, int* position), \
                *position = checked(info).get<T>().zero_pivot(tolerance))                                    \
  HIPGEN_SPARSE(letter##csrcholSolve##Host,                                                                  \
                (int n, const Given* b, Given* x, csrcholInfo##Host##_t info, void*),                        \
                solve(checked(info).get<T>(), where, n, n, b, x))                                            \
  HIPGEN_SPARSE(letter##csrqrBufferInfo##Host,                                                               \
                (int, int, int, hipsparseMatDescr_t, const Given*, const int*, const int*,                   \
                 csrqrInfo##Host##_t, size_t* internal, size_t* workspace),                                  \
                give_sizes(internal, workspace))                                                             \
  HIPGEN_SPARSE(letter##csrqrSetup##Host,                                                                    \
                (int m, int n, HIPGEN_VALUED_CSR(Given), Given shift, csrqrInfo##Host##_t info),             \
                checked(info).start<T>().set_up(HIPGEN_ROWS(T, where, m, n), n, &shift))                     \
  HIPGEN_SPARSE(letter##csrqrFactor##Host,                                                                   \
                (int m, int n, int, Given* b, Given* x, csrqrInfo##Host##_t info, void*),                    \
                factor_qr(checked(info).get<T>(), where, m, n, b, x))                                        \
  HIPGEN_SPARSE(letter##csrqrSolve##Host,                                                                    \
                (int m, int n, Given* b, Given* x, csrqrInfo##Host##_t info, void*),                         \
                solve(checked(info).get<T>(), where, m, n, b, x))                                            \
  HIPGEN_SPARSE(letter##csrqrZeroPivot##Host, (csrqrInfo##Host##_t info, Real tolerance, int* position),     \
                *position = checked(info).get<T>().zero_pivot(tolerance))

// The pattern of the factors is found along with their values, so the analysis only checks the matrix.
#define HIPGEN_ON_ONE_SIDE(Host, where)                                                                 \
  HIPGEN_INFORMATION(chol, Host)                                                                        \
  HIPGEN_INFORMATION(qr, Host)                                                                          \
  HIPGEN_SPARSE(XcsrcholAnalysis##Host, (int n, HIPGEN_CSR, csrcholInfo##Host##_t),                     \
                HIPGEN_PATTERN(where, n, n))                                                            \
  HIPGEN_SPARSE(XcsrqrAnalysis##Host, (int m, int n, HIPGEN_CSR, csrqrInfo##Host##_t), require(m >= n), \
                HIPGEN_PATTERN(where, m, n))                                                            \
  HIPGEN_STEPS(S, float, float, float, Host, where)                                                     \
  HIPGEN_STEPS(D, double, double, double, Host, where)                                                  \
  HIPGEN_STEPS(C, hipComplex, std::complex<float>, float, Host, where)                                  \
  HIPGEN_STEPS(Z, hipDoubleComplex, std::complex<double>, double, Host, where)
HIPGEN_ON_ONE_SIDE(Host, on_host)
HIPGEN_ON_ONE_SIDE(, on_device)

HIPGEN_SPARSE(XcsrqrAnalysisBatched, (int m, int n, HIPGEN_CSR, csrqrInfo_t), require(m >= n),
              HIPGEN_PATTERN(on_device, m, n))

#define HIPGEN_SQUARE_SYSTEM(letter, method, Given, T, Real)                                             \
  HIPGEN_SPARSE(letter##csrlsv##method##Host,                                                            \
                (int n, HIPGEN_VALUED_CSR(Given), const Given* b, Real tolerance, int reorder, Given* x, \
                 int* singularity),                                                                      \
                *singularity = solve_square(&factors<T>::method, HIPGEN_PATTERN(on_host, n, n),          \
                                            (const T*)values, (const T*)b, tolerance, reorder, (T*)x))

#define HIPGEN_WHOLE_SYSTEMS(letter, Given, T, Real)                                                         \
  HIPGEN_SQUARE_SYSTEM(letter, qr, Given, T, Real)                                                           \
  HIPGEN_SQUARE_SYSTEM(letter, lu, Given, T, Real)                                                           \
  HIPGEN_SPARSE(letter##csrcholDiag, (csrcholInfo_t info, Real * diagonal),                                  \
                write(on_device, diagonal, real_diagonal<Real>(checked(info).get<T>())))                     \
  HIPGEN_SPARSE(letter##csrqrBufferInfoBatched,                                                              \
                (int, int, int, hipsparseMatDescr_t, const Given*, const int*, const int*, int, csrqrInfo_t, \
                 size_t* internal, size_t* workspace),                                                       \
                give_sizes(internal, workspace))                                                             \
  HIPGEN_SPARSE(                                                                                             \
      letter##csrqrsvBatched,                                                                                \
      (int m, int n, HIPGEN_VALUED_CSR(Given), const Given* b, Given* x, int count, csrqrInfo_t, void*),     \
      solve_batch(HIPGEN_PATTERN(on_device, m, n), (const T*)values, (const T*)b, (T*)x, count))
HIPGEN_WHOLE_SYSTEMS(S, float, float, float)
HIPGEN_WHOLE_SYSTEMS(D, double, double, double)
HIPGEN_WHOLE_SYSTEMS(C, hipComplex, std::complex<float>, float)
HIPGEN_WHOLE_SYSTEMS(Z, hipDoubleComplex, std::complex<double>, double)

#undef HIPGEN_WHOLE_SYSTEMS
#undef HIPGEN_SQUARE_SYSTEM
#undef HIPGEN_ON_ONE_SIDE
#undef HIPGEN_STEPS
#undef HIPGEN_INFORMATION
#undef HIPGEN_ORDERING
#undef HIPGEN_ROWS
#undef HIPGEN_PATTERN
#undef HIPGEN_VALUED_CSR
#undef HIPGEN_CSR
#undef HIPGEN_SPARSE
#undef HIPGEN_LIST

#endif
#endif
