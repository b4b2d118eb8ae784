#include <numeric>
#include <stdexcept>

#include "tensorlib/core/operator.h"

namespace tensorlib {
namespace {

const Registration dot(Device::kCpu, "Dot", [](const Inputs& inputs) {
  const Tensor &x = inputs.at(0), &y = inputs.at(1);
  if (x.size() != y.size()) throw std::invalid_argument("Dot needs inputs of one size");
  return Tensor{std::inner_product(x.begin(), x.end(), y.begin(), 0.0f)};
});

}  // namespace
}  // namespace tensorlib
