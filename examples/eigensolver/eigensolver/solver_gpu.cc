#include <cusolverDn.h>

#include <memory>

#include "eigensolver/array_gpu.h"
#include "eigensolver/solver.h"

namespace eigensolver {
namespace {

void Check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw std::runtime_error("cuSOLVER error " + std::to_string(status));
}

}  // namespace

const char* WhySolverIsMissing() { return nullptr; }

std::string SolverVersion() {
  int major = 0, minor = 0;
  Check(cusolverGetProperty(MAJOR_VERSION, &major));
  Check(cusolverGetProperty(MINOR_VERSION, &minor));
  return "cuSOLVER " + std::to_string(major) + "." + std::to_string(minor);
}

std::vector<double> EigenvaluesOnGpu(const Batch& batch) {
  const int n = batch.order, count = batch.count();
  const DeviceArray<double> matrices(batch.values), eigenvalues(n * count);
  const DeviceArray<int> statuses(count);

  cusolverDnHandle_t handle;
  Check(cusolverDnCreate(&handle));
  const std::shared_ptr<void> handle_owner(handle, cusolverDnDestroy);
  syevjInfo_t options;
  Check(cusolverDnCreateSyevjInfo(&options));
  const std::shared_ptr<void> options_owner(options, cusolverDnDestroySyevjInfo);

  int work_size = 0;
  Check(cusolverDnDsyevjBatched_bufferSize(handle, CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, n,
                                           matrices.data(), n, eigenvalues.data(), &work_size, options, count));
  const DeviceArray<double> work(work_size);
  Check(cusolverDnDsyevjBatched(handle, CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, n, matrices.data(),
                                n, eigenvalues.data(), work.data(), work_size, statuses.data(), options, count));
  CheckConvergence(statuses);
  return eigenvalues.ToHost();
}

}  // namespace eigensolver
