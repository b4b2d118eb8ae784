#include "tensorlib/core/operator.h"

#include <map>
#include <stdexcept>

namespace tensorlib {
namespace {

std::map<std::string, Operator>& Registry(Device device) {
  static std::map<Device, std::map<std::string, Operator>> registries;
  return registries[device];
}

}  // namespace

Registration::Registration(Device device, const std::string& name, Operator function) {
  if (!Registry(device).emplace(name, std::move(function)).second) {
    throw std::logic_error("operator " + name + " is registered twice");
  }
}

Tensor Run(Device device, const std::string& name, const Inputs& inputs) {
  const auto found = Registry(device).find(name);
  if (found == Registry(device).end()) throw std::out_of_range("no operator " + name);
  return found->second(inputs);
}

std::vector<std::string> OperatorNames(Device device) {
  std::vector<std::string> names;
  for (const auto& entry : Registry(device)) names.push_back(entry.first);
  return names;
}

}  // namespace tensorlib
