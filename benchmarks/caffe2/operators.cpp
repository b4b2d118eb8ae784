// Prints the operators that Caffe2's libraries have registered, each after its device.
#include <iostream>

#include "caffe2/core/operator.h"

int main() {
  for (const auto& name : caffe2::CPUOperatorRegistry()->Keys()) std::cout << "CPU " << name << '\n';
  for (const auto& name : caffe2::CUDAOperatorRegistry()->Keys()) std::cout << "CUDA " << name << '\n';
  for (const auto& name : caffe2::HIPOperatorRegistry()->Keys()) std::cout << "HIP " << name << '\n';
}
