// Takes the place of solver_gpu.cc on ROCm. The calls are plain ones: hipgen.toml makes them lazy.
#include <hipgen/lazy/rocsolver.h>
#include <rocsolver/rocsolver.h>

#include <memory>

#include "eigensolver/array_gpu.h"
#include "eigensolver/solver.h"

namespace eigensolver {
namespace {

void Check(rocblas_status status) {
  if (status != rocblas_status_success) throw std::runtime_error(rocblas_status_to_string(status));
}

}  // namespace

const char* WhySolverIsMissing() { return hipgen_rocsolver_error(); }

std::string SolverVersion() {
  char version[128];
  Check(rocsolver_get_version_string(version, sizeof version));
  return std::string("rocSOLVER ") + version;
}

std::vector<double> EigenvaluesOnGpu(const Batch& batch) {
  const int n = batch.order, count = batch.count();
  const DeviceArray<double> matrices(batch.values), eigenvalues(n * count), work(n * count);
  const DeviceArray<int> statuses(count);

  rocblas_handle handle;
  Check(rocblas_create_handle(&handle));
  const std::shared_ptr<void> handle_owner(handle, rocblas_destroy_handle);

  Check(rocsolver_dsyevd_strided_batched(handle, rocblas_evect_none, rocblas_fill_lower, n, matrices.data(), n,
                                         n * n, eigenvalues.data(), n, work.data(), n, statuses.data(), count));
  CheckConvergence(statuses);
  return eigenvalues.ToHost();
}

}  // namespace eigensolver
