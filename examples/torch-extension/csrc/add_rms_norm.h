// y = h / sqrt(mean(h * h) + eps) * weight, with h = x + residual, for each row of a matrix.
#pragma once

#include <ATen/core/Tensor.h>

namespace fused_norm {

// All are contiguous. `rows` are matrices of one shape, and `weight` has one value for each column.
inline void check(const at::Tensor& weight, std::initializer_list<at::Tensor> rows) {
  for (const at::Tensor& each : rows) {
    TORCH_CHECK(each.dim() == 2 && each.sizes() == rows.begin()->sizes(), "expected matrices of one shape");
    TORCH_CHECK(weight.dim() == 1 && weight.size(0) == each.size(1), "expected one weight for each column");
    TORCH_CHECK(each.is_contiguous() && weight.is_contiguous(), "expected contiguous tensors");
    TORCH_CHECK(each.device() == weight.device(), "expected tensors on one device");
  }
}

}  // namespace fused_norm
