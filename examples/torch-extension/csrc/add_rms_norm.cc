// The operators' schemas, and their plain form for the CPU.
#include "add_rms_norm.h"

#include <ATen/Dispatch.h>
#include <torch/library.h>

#include <cmath>

namespace fused_norm {
namespace {

template <class T>
T inverse_rms(const T* x, const T* residual, int64_t columns, double eps) {
  T squares = 0;
  for (int64_t i = 0; i < columns; ++i) squares += (x[i] + residual[i]) * (x[i] + residual[i]);
  return 1 / std::sqrt(squares / columns + T(eps));
}

at::Tensor forward(const at::Tensor& x, const at::Tensor& residual, const at::Tensor& weight, double eps) {
  check(weight, {x, residual});
  at::Tensor y = x.new_empty(x.sizes());
  const int64_t columns = x.size(1);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "forward", [&] {
    const scalar_t *a = x.data_ptr<scalar_t>(), *b = residual.data_ptr<scalar_t>();
    const scalar_t* w = weight.data_ptr<scalar_t>();
    scalar_t* out = y.data_ptr<scalar_t>();
    for (int64_t at = 0; at < x.numel(); at += columns) {
      const scalar_t scale = inverse_rms(a + at, b + at, columns, eps);
      for (int64_t i = 0; i < columns; ++i) out[at + i] = (a[at + i] + b[at + i]) * scale * w[i];
    }
  });
  return y;
}

// Gives the gradient of x and of the residual, which are the same, and each row's share of the weight's.
std::tuple<at::Tensor, at::Tensor> backward(const at::Tensor& dy, const at::Tensor& x,
                                            const at::Tensor& residual, const at::Tensor& weight, double eps) {
  check(weight, {dy, x, residual});
  at::Tensor dx = x.new_empty(x.sizes()), dw = x.new_empty(x.sizes());
  const int64_t columns = x.size(1);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "backward", [&] {
    const scalar_t *a = x.data_ptr<scalar_t>(), *b = residual.data_ptr<scalar_t>();
    const scalar_t *g = dy.data_ptr<scalar_t>(), *w = weight.data_ptr<scalar_t>();
    scalar_t *to_x = dx.data_ptr<scalar_t>(), *to_w = dw.data_ptr<scalar_t>();
    for (int64_t at = 0; at < x.numel(); at += columns) {
      const scalar_t scale = inverse_rms(a + at, b + at, columns, eps);
      scalar_t dot = 0;
      for (int64_t i = 0; i < columns; ++i) dot += g[at + i] * w[i] * (a[at + i] + b[at + i]) * scale;
      for (int64_t i = 0; i < columns; ++i) {
        const scalar_t normalized = (a[at + i] + b[at + i]) * scale;
        to_x[at + i] = scale * (g[at + i] * w[i] - normalized * dot / columns);
        to_w[at + i] = g[at + i] * normalized;
      }
    }
  });
  return {dx, dw};
}

}  // namespace

TORCH_LIBRARY(fused_norm, m) {
  m.def("forward(Tensor x, Tensor residual, Tensor weight, float eps) -> Tensor");
  m.def("backward(Tensor dy, Tensor x, Tensor residual, Tensor weight, float eps) -> (Tensor, Tensor)");
}

TORCH_LIBRARY_IMPL(fused_norm, CPU, m) {
  m.impl("forward", &forward);
  m.impl("backward", &backward);
}

}  // namespace fused_norm
