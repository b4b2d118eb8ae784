#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tensorlib {

using Tensor = std::vector<float>;
using Inputs = std::vector<Tensor>;
using Operator = std::function<Tensor(const Inputs&)>;

enum class Device { kCpu, kGpu };

// Runs a registered operator. Throws std::out_of_range if the device has none of that name.
Tensor Run(Device device, const std::string& name, const Inputs& inputs);

std::vector<std::string> OperatorNames(Device device);

// Operators register themselves before main(), so nothing refers to their object files.
struct Registration {
  Registration(Device device, const std::string& name, Operator function);
};

}  // namespace tensorlib
