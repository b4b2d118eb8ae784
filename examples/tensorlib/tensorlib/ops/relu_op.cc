#include <algorithm>

#include "tensorlib/core/operator.h"

namespace tensorlib {
namespace {

const Registration relu(Device::kCpu, "Relu", [](const Inputs& inputs) {
  Tensor output = inputs.at(0);
  for (float& value : output) value = std::max(value, 0.0f);
  return output;
});

}  // namespace
}  // namespace tensorlib
