// PyTorch's questions about the device, answered as translated code's own cudaGetDeviceProperties does.
#ifndef HIPGEN_TORCH_DEVICE_H
#define HIPGEN_TORCH_DEVICE_H

#include <stdexcept>
#include <vector>

#include "../runtime/device_queries.h"

namespace at {
namespace cuda {

constexpr int hipgen_torch_warp_size() { return 32; }

// A negative index means the current device.
inline hipDeviceProp_t* hipgen_torch_getDeviceProperties(int device) {
  const auto check = [](hipError_t status) {
    if (status != hipSuccess) throw std::runtime_error(hipGetErrorString(status));
  };
  static std::vector<hipDeviceProp_t> devices = [&] {
    int count = 0;
    check(hipGetDeviceCount(&count));
    std::vector<hipDeviceProp_t> all(count);
    for (int each = 0; each < count; ++each) check(hipgen_get_device_properties(&all[each], each));
    return all;
  }();
  if (device < 0) check(hipGetDevice(&device));
  return &devices.at(device);
}

inline hipDeviceProp_t* hipgen_torch_getCurrentDeviceProperties() {
  return hipgen_torch_getDeviceProperties(-1);
}

}  // namespace cuda
}  // namespace at

#endif
