#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "polyval.h"

namespace vecmath {
namespace {

constexpr int kBlockSize = 256;

void Check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

std::shared_ptr<double> ToDevice(const Values& values) {
  double* data = nullptr;
  Check(cudaMalloc(&data, values.size() * sizeof(double)));
  std::shared_ptr<double> owner(data, cudaFree);
  Check(cudaMemcpy(data, values.data(), values.size() * sizeof(double), cudaMemcpyHostToDevice));
  return owner;
}

__global__ void PolyvalInPlace(const double* coefficients, size_t terms, double* points, size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double sum = 0;
  for (size_t term = 0; term < terms; ++term) sum = sum * points[i] + coefficients[term];
  points[i] = sum;
}

}  // namespace

Values PolyvalOnGpu(const Values& coefficients, const Values& points) {
  const auto on_device = ToDevice(coefficients), in_place = ToDevice(points);
  PolyvalInPlace<<<points.size() / kBlockSize + 1, kBlockSize>>>(on_device.get(), coefficients.size(),
                                                                 in_place.get(), points.size());
  Check(cudaGetLastError());
  Values results(points.size());
  Check(cudaMemcpy(results.data(), in_place.get(), results.size() * sizeof(double), cudaMemcpyDeviceToHost));
  return results;
}

}  // namespace vecmath
