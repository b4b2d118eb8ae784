// Surfaces in AMD's hardware. HIP's own functions take a layer for a mip level.
//
// AMD's hardware reads zero and drops writes outside a surface. That serves the zero mode, and the
// trap mode of a program that stays inside.
#ifndef HIPGEN_HARDWARE_SURFACES_H
#define HIPGEN_HARDWARE_SURFACES_H

#include "surface_bytes.h"

namespace hipgen {
namespace image {

// One row of a surface. `kind` is the device library's name for the shape, and `place` its arguments.
#define HIPGEN_ROW(Name, kind, place, clamping)                                                           \
  struct Name {                                                                                           \
    __device__ format layout() const {                                                                    \
      return {__ockl_image_channel_data_type_##kind(image), __ockl_image_channel_order_##kind(image)};    \
    }                                                                                                     \
    __device__ floats4 load(int x) const { return __ockl_image_load_##kind(image, HIPGEN_SPREAD place); } \
    __device__ void store(int x, floats4 channels) const {                                                \
      __ockl_image_store_##kind(image, HIPGEN_SPREAD place, channels);                                    \
    }                                                                                                     \
    __device__ int clamp(int offset, int size) {                                                          \
      const int width = __ockl_image_width_##kind(image);                                                 \
      (void)(clamping);                                                                                   \
      return inside(offset, (width << layout().texel_shift) - size + 1);                                  \
    }                                                                                                     \
    descriptor image;                                                                                     \
    int y, z;                                                                                             \
  };
HIPGEN_ROW(row_1D, 1D, (x), 0)
HIPGEN_ROW(row_2D, 2D, (ints2{x, y}), y = inside(y, __ockl_image_height_2D(image)))
HIPGEN_ROW(row_3D, 3D, (ints4{x, y, z, 0}),
           (y = inside(y, __ockl_image_height_3D(image)), z = inside(z, __ockl_image_depth_3D(image))))
HIPGEN_ROW(row_1DLayered, 1Da, (ints2{x, z}), 0)
HIPGEN_ROW(row_2DLayered, 2Da, (ints4{x, y, z, 0}), y = inside(y, __ockl_image_height_2Da(image)))
#undef HIPGEN_ROW

}  // namespace image
}  // namespace hipgen

#endif
