// What textures and surfaces in AMD's hardware share: its descriptors, and its four channels.
#ifndef HIPGEN_IMAGE_DESCRIPTORS_H
#define HIPGEN_IMAGE_DESCRIPTORS_H

#include <hip/hip_runtime.h>

#include "channels.h"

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

template <class T>
__device__ inline T from_hardware(floats4 channels) {
  fetched<texel_type<T>::channels> result;
  for (int i = 0; i < texel_type<T>::channels; ++i) result.bits[i] = bits_of_float(channels[i]);
  return texel_type<T>::from(result);
}

}  // namespace image
}  // namespace hipgen

#endif
