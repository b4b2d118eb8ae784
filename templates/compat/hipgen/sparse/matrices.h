// Reads the arguments of cuSOLVER's sparse functions, from the host's memory or the device's.
#ifndef HIPGEN_SPARSE_MATRICES_H
#define HIPGEN_SPARSE_MATRICES_H

#include <hip/hip_runtime_api.h>
#include <hipsolver/hipsolver.h>
#include <hipsparse/hipsparse.h>

#include <new>

#include "factors.h"
#include "orderings.h"

namespace hipgen {
namespace sparse {

enum side { on_host, on_device };

inline void require(bool holds, hipsolverStatus_t otherwise = HIPSOLVER_STATUS_INVALID_VALUE) {
  if (!holds) throw otherwise;
}

// Runs a function's body, and gives what that throws as its status.
template <class Body>
hipsolverStatus_t status_of(const void* handle, Body body) {
  try {
    require(handle, HIPSOLVER_STATUS_NOT_INITIALIZED);
    body();
    return HIPSOLVER_STATUS_SUCCESS;
  } catch (hipsolverStatus_t status) {
    return status;
  } catch (const std::bad_alloc&) {
    return HIPSOLVER_STATUS_ALLOC_FAILED;
  }
}

// hipSOLVER does not tell a handle's stream, so a copy waits for all of them.
inline void copy(side where, void* to, const void* from, size_t bytes) {
  if (!bytes) return;
  require(to && from);
  if (where == on_host) return (void)__builtin_memcpy(to, from, bytes);
  require(hipDeviceSynchronize() == hipSuccess && hipMemcpy(to, from, bytes, hipMemcpyDefault) == hipSuccess,
          HIPSOLVER_STATUS_EXECUTION_FAILED);
}

template <class T>
std::vector<T> read(side where, const void* from, int count) {
  require(count >= 0);
  std::vector<T> values(count);
  copy(where, values.data(), from, values.size() * sizeof(T));
  return values;
}

template <class T>
void write(side where, void* to, const std::vector<T>& values) {
  copy(where, to, values.data(), values.size() * sizeof(T));
}

// The number of a matrix's first row and column.
inline int base_of(hipsparseMatDescr_t description) {
  require(description);
  require(hipsparseGetMatType(description) == HIPSPARSE_MATRIX_TYPE_GENERAL,
          HIPSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return hipsparseGetMatIndexBase(description) == HIPSPARSE_INDEX_BASE_ONE;
}

// Where a matrix in the CSR format has entries, counted from 0.
struct pattern {
  pattern(side where, int row_count, int column_count, int entries, hipsparseMatDescr_t description,
          const int* row_starts, const int* entry_columns)
      : height(row_count),
        width(column_count),
        base(base_of(description)),
        starts(read<int>(where, row_starts, height + 1)),
        columns(read<int>(where, entry_columns, entries)) {
    require(height > 0 && width > 0);
    for (int& start : starts) start -= base;
    for (int& column : columns) column -= base, require(column >= 0 && column < width);
    require(starts[0] >= 0 && starts[height] <= entries && std::is_sorted(starts.begin(), starts.end()));
  }

  // That of the matrix plus its transpose, without the diagonal.
  graph neighbours() const {
    graph found(height);
    for (int i = 0; i < height; ++i)
      for (int at = starts[i]; at < starts[i + 1]; ++at)
        if (columns[at] != i) found[i].push_back(columns[at]), found[columns[at]].push_back(i);
    for (std::vector<int>& list : found) {
      std::sort(list.begin(), list.end());
      list.erase(std::unique(list.begin(), list.end()), list.end());
    }
    return found;
  }

  // The rows with these values. If they are given, `p` and `q` are the new orders of the rows and columns.
  template <class T>
  std::vector<row<T>> rows(const T* values, const int* p = nullptr, const int* q = nullptr) const {
    const std::vector<int> places = inverse(q, q ? width : 0);
    std::vector<row<T>> found(height);
    for (int i = 0; i < height; ++i) {
      const int from = p ? p[i] : i;
      for (int at = starts[from]; at < starts[from + 1]; ++at)
        found[i].push_back({q ? places[columns[at]] : columns[at], values[at]});
      std::sort(found[i].begin(), found[i].end());
    }
    return found;
  }

  int height, width, base;
  std::vector<int> starts, columns;
};

}  // namespace sparse
}  // namespace hipgen

#endif
