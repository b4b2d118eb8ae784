// The operators for GPUs. One warp computes each row.
#include <ATen/Dispatch.h>
#include <ATen/cuda/DeviceUtils.cuh>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include "add_rms_norm.h"

namespace fused_norm {
namespace {

constexpr int kRowsPerBlock = 4;

// Every lane gets the sum.
template <class T>
__device__ T warp_sum(T value) {
  for (int distance = C10_WARP_SIZE / 2; distance > 0; distance /= 2) value += WARP_SHFL_XOR(value, distance);
  return value;
}

template <class T>
__device__ T inverse_rms(const T* x, const T* residual, int64_t columns, T eps) {
  T squares = 0;
  for (int64_t i = threadIdx.x; i < columns; i += warpSize) squares += (x[i] + residual[i]) * (x[i] + residual[i]);
  return rsqrt(warp_sum(squares) / columns + eps);
}

template <class T>
__global__ void forward_kernel(const T* x, const T* residual, const T* weight, T* y, int64_t rows,
                               int64_t columns, T eps) {
  const int64_t row = int64_t(blockIdx.x) * kRowsPerBlock + threadIdx.y, at = row * columns;
  if (row >= rows) return;
  const T scale = inverse_rms(x + at, residual + at, columns, eps);
  for (int64_t i = threadIdx.x; i < columns; i += warpSize) {
    y[at + i] = (x[at + i] + residual[at + i]) * scale * weight[i];
  }
}

template <class T>
__global__ void backward_kernel(const T* dy, const T* x, const T* residual, const T* weight, T* dx, T* dw,
                                int64_t rows, int64_t columns, T eps) {
  const int64_t row = int64_t(blockIdx.x) * kRowsPerBlock + threadIdx.y, at = row * columns;
  if (row >= rows) return;
  const T scale = inverse_rms(x + at, residual + at, columns, eps);
  T dot = 0;
  for (int64_t i = threadIdx.x; i < columns; i += warpSize) {
    dot += dy[at + i] * weight[i] * (x[at + i] + residual[at + i]) * scale;
  }
  dot = warp_sum(dot);
  for (int64_t i = threadIdx.x; i < columns; i += warpSize) {
    const T normalized = (x[at + i] + residual[at + i]) * scale;
    dx[at + i] = scale * (dy[at + i] * weight[i] - normalized * dot / columns);
    dw[at + i] = dy[at + i] * normalized;
  }
}

dim3 grid_for(const at::Tensor& x) { return dim3((x.size(0) + kRowsPerBlock - 1) / kRowsPerBlock); }
dim3 block() { return dim3(C10_WARP_SIZE, kRowsPerBlock); }

at::Tensor forward(const at::Tensor& x, const at::Tensor& residual, const at::Tensor& weight, double eps) {
  check(weight, {x, residual});
  const c10::cuda::CUDAGuard guard(x.device());
  at::Tensor y = x.new_empty(x.sizes());
  if (x.numel() == 0) return y;
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "forward", [&] {
    forward_kernel<scalar_t><<<grid_for(x), block(), 0, c10::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), residual.data_ptr<scalar_t>(), weight.data_ptr<scalar_t>(),
        y.data_ptr<scalar_t>(), x.size(0), x.size(1), eps);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}

std::tuple<at::Tensor, at::Tensor> backward(const at::Tensor& dy, const at::Tensor& x,
                                            const at::Tensor& residual, const at::Tensor& weight, double eps) {
  check(weight, {dy, x, residual});
  const c10::cuda::CUDAGuard guard(x.device());
  at::Tensor dx = x.new_empty(x.sizes()), dw = x.new_empty(x.sizes());
  if (x.numel() == 0) return {dx, dw};
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "backward", [&] {
    backward_kernel<scalar_t><<<grid_for(x), block(), 0, c10::cuda::getCurrentCUDAStream()>>>(
        dy.data_ptr<scalar_t>(), x.data_ptr<scalar_t>(), residual.data_ptr<scalar_t>(),
        weight.data_ptr<scalar_t>(), dx.data_ptr<scalar_t>(), dw.data_ptr<scalar_t>(), x.size(0), x.size(1), eps);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return {dx, dw};
}

}  // namespace

// PyTorch for ROCm calls its GPUs "CUDA" too.
TORCH_LIBRARY_IMPL(fused_norm, CUDA, m) {
  m.impl("forward", &forward);
  m.impl("backward", &backward);
}

}  // namespace fused_norm
