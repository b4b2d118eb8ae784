// To show how, hipgen.toml excludes this file on ROCm. The test that calls it drops out with it.
#include <cuda_fp16.h>
#include <mma.h>

#include "eigensolver/array_gpu.h"
#include "eigensolver/gram_kernel.h"

namespace eigensolver {
namespace {

namespace wmma = nvcuda::wmma;
constexpr int kN = kGramOrder;

// One warp for each matrix.
__global__ void Gram(const __half* matrices, float* results) {
  wmma::fragment<wmma::matrix_a, kN, kN, kN, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, kN, kN, kN, __half, wmma::col_major> transposed;
  wmma::fragment<wmma::accumulator, kN, kN, kN, float> product;
  const int start = blockIdx.x * kN * kN;
  wmma::load_matrix_sync(a, matrices + start, kN);
  wmma::load_matrix_sync(transposed, matrices + start, kN);
  wmma::fill_fragment(product, 0.0f);
  wmma::mma_sync(product, a, transposed, product);
  wmma::store_matrix_sync(results + start, product, kN, wmma::mem_row_major);
}

}  // namespace

Batch GramOnTensorCores(const Batch& batch) {
  if (batch.order != kN) throw std::invalid_argument("the matrices must be 16 by 16");
  const DeviceArray<__half> matrices(std::vector<__half>(batch.values.begin(), batch.values.end()));
  const DeviceArray<float> results(batch.values.size());
  Gram<<<batch.count(), 32>>>(matrices.data(), results.data());
  Check(cudaGetLastError());
  const std::vector<float> values = results.ToHost();
  return {kN, {values.begin(), values.end()}};
}

}  // namespace eigensolver
