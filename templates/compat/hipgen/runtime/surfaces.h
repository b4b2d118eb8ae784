// Surface reads and writes through an integer handle. HIP's own take a layer for a mip level.
//
// AMD's hardware reads zero and drops writes outside a surface. That serves the zero mode, and the
// trap mode of a program that stays inside.
#ifndef HIPGEN_SURFACES_H
#define HIPGEN_SURFACES_H

#include "surface_bytes.h"

#ifdef HIPGEN_AMD_COMPILER

namespace hipgen {
namespace image {

__device__ inline int inside(int index, int count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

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

// A cube map is a layered array, with a layer for each face.
using row_Cubemap = row_2DLayered;
using row_CubemapLayered = row_2DLayered;

}  // namespace image
}  // namespace hipgen

#define HIPGEN_SURFACE(shape, parameters, place)                                                             \
  template <class T>                                                                                         \
  __device__ __hip_img_chk__ inline void surf##shape##write(                                                 \
      T value, hipgen_image_handle handle, HIPGEN_SPREAD parameters,                                         \
      hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {                                                   \
    hipgen::image::row_##shape row{(hipgen::image::descriptor)handle, HIPGEN_SPREAD place};                  \
    if (mode == hipBoundaryModeClamp) x = row.clamp(x, sizeof(T));                                           \
    hipgen::image::write_bytes(row, x, value);                                                               \
  }                                                                                                          \
  template <class T>                                                                                         \
  __device__ __hip_img_chk__ inline T surf##shape##read(hipgen_image_handle handle,                          \
                                                        HIPGEN_SPREAD parameters,                            \
                                                        hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) { \
    hipgen::image::row_##shape row{(hipgen::image::descriptor)handle, HIPGEN_SPREAD place};                  \
    if (mode == hipBoundaryModeClamp) x = row.clamp(x, sizeof(T));                                           \
    return hipgen::image::read_bytes<T>(row, x);                                                             \
  }                                                                                                          \
  template <class T>                                                                                         \
  __device__ __hip_img_chk__ inline void surf##shape##read(                                                  \
      T* value, hipgen_image_handle handle, HIPGEN_SPREAD parameters,                                        \
      hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {                                                   \
    hipgen::image::row_##shape row{(hipgen::image::descriptor)handle, HIPGEN_SPREAD place};                  \
    if (mode == hipBoundaryModeClamp) x = row.clamp(x, sizeof(T));                                           \
    *value = hipgen::image::read_bytes<T>(row, x);                                                           \
  }

HIPGEN_SURFACE(1D, (int x), (0, 0))
HIPGEN_SURFACE(2D, (int x, int y), (y, 0))
HIPGEN_SURFACE(3D, (int x, int y, int z), (y, z))
HIPGEN_SURFACE(1DLayered, (int x, int layer), (0, layer))
HIPGEN_SURFACE(2DLayered, (int x, int y, int layer), (y, layer))
HIPGEN_SURFACE(Cubemap, (int x, int y, int face), (y, face))
HIPGEN_SURFACE(CubemapLayered, (int x, int y, int layer_face), (y, layer_face))
#undef HIPGEN_SURFACE

#endif
#endif
