// What the texture and surface functions share: the hardware's descriptors, and its four channels.
#ifndef HIPGEN_TEXELS_H
#define HIPGEN_TEXELS_H

#include "../platform.h"
#include "image_handles.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#include <type_traits>

namespace hipgen {
namespace image {

using descriptor = unsigned __attribute__((address_space(4)))*;
typedef int ints2 __attribute__((ext_vector_type(2)));
typedef int ints4 __attribute__((ext_vector_type(4)));
typedef float floats2 __attribute__((ext_vector_type(2)));
// The hardware's channels have 32 bits each, and hold integers or floats as the image's format says.
typedef float floats4 __attribute__((ext_vector_type(4)));

// ROCm's device library has these, and HIP's headers do not declare them.
extern "C" {
__device__ int __ockl_image_width_1D(descriptor);
__device__ int __ockl_image_width_1Da(descriptor);
__device__ int __ockl_image_width_2D(descriptor);
__device__ int __ockl_image_width_2Da(descriptor);
__device__ int __ockl_image_width_3D(descriptor);
__device__ int __ockl_image_height_2D(descriptor);
__device__ int __ockl_image_height_2Da(descriptor);
__device__ int __ockl_image_height_3D(descriptor);
__device__ int __ockl_image_depth_3D(descriptor);
__device__ floats4 __ockl_image_sample_lod_1Da(descriptor, descriptor, floats2, float);
__device__ floats4 __ockl_image_sample_lod_2Da(descriptor, descriptor, floats4, float);
}

template <class T, bool = std::is_arithmetic<T>::value>
struct channel_of {
  using type = T;
};

template <class T>
struct channel_of<T, false> {
  using type = typename T::value_type;
};

template <class T>
__device__ inline T from_channels(floats4 channels) {
  using channel = typename channel_of<T>::type;
  constexpr int count = sizeof(T) / sizeof(channel);
  static_assert(sizeof(channel) <= 4 && count != 3, "a texel has 1, 2 or 4 channels of at most 32 bits");
  channel values[count];
  for (int i = 0; i < count; ++i) {
    const float bits = channels[i];
    values[i] = std::is_floating_point<channel>::value ? channel(bits) : channel(__float_as_int(bits));
  }
  T texel;
  __builtin_memcpy(static_cast<void*>(&texel), values, sizeof texel);
  return texel;
}

}  // namespace image
}  // namespace hipgen

#define HIPGEN_SPREAD(...) __VA_ARGS__

#endif
#endif
