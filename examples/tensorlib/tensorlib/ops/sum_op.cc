#include <numeric>

#include "tensorlib/core/operator.h"

namespace tensorlib {
namespace {

const Registration sum(Device::kCpu, "Sum", [](const Inputs& inputs) {
  return Tensor{std::accumulate(inputs.at(0).begin(), inputs.at(0).end(), 0.0f)};
});

}  // namespace
}  // namespace tensorlib
