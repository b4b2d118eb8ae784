#include "difference.h"

#include <stdexcept>

static __device__ unsigned distance(unsigned a, unsigned b) {
  unsigned result;
  asm("vabsdiff.u32.u32.u32 %0.b0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
  return result;
}

static __global__ void add_distances(const unsigned char* a, const unsigned char* b, unsigned size,
                                     unsigned* total) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = i < size ? distance(a[i], b[i]) : 0;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

unsigned difference_on_gpu(const std::vector<unsigned char>& a, const std::vector<unsigned char>& b) {
  const unsigned size = a.size();
  unsigned char* pixels;
  unsigned* total;
  check(cudaMalloc(&pixels, 2 * size));
  check(cudaMalloc(&total, sizeof *total));
  check(cudaMemcpy(pixels, a.data(), size, cudaMemcpyHostToDevice));
  check(cudaMemcpy(pixels + size, b.data(), size, cudaMemcpyHostToDevice));
  check(cudaMemset(total, 0, sizeof *total));
  add_distances<<<size / 256 + 1, 256>>>(pixels, pixels + size, size, total);
  check(cudaGetLastError());
  unsigned result;
  check(cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost));
  check(cudaFree(pixels));
  check(cudaFree(total));
  return result;
}
