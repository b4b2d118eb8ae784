#include <iostream>

#include "tensorlib/core/operator.h"

int main() {
  using tensorlib::Device;
  for (const Device device : {Device::kCpu, Device::kGpu}) {
    std::cout << (device == Device::kCpu ? "cpu:" : "gpu:");
    for (const std::string& name : tensorlib::OperatorNames(device)) std::cout << ' ' << name;
    std::cout << '\n';
  }
}
