// CUDA's surface functions. Each goes to the software or the hardware, as its handle says.
#include "../platform.h"
#include "handles.h"

#if defined(HIPGEN_AMD_COMPILER) && !defined(HIPGEN_SURFACES_H)
#define HIPGEN_SURFACES_H

#include <hip/hip_runtime.h>

#include "software.h"

#if __HIP_NO_IMAGE_SUPPORT
#define HIPGEN_IF_IN_HARDWARE(shape, place, access)
#else
#include "hardware_surfaces.h"
#define HIPGEN_IF_IN_HARDWARE(shape, place, access)                                         \
  if (!(handle & HIPGEN_IN_SOFTWARE)) {                                                     \
    hipgen::image::row_##shape row{(hipgen::image::descriptor)handle, HIPGEN_SPREAD place}; \
    if (mode == hipBoundaryModeClamp) x = row.clamp(x, sizeof(T));                          \
    return access;                                                                          \
  }
#endif

// `place` gives the row and the slice.
#define HIPGEN_SURFACE(shape, parameters, arguments, place)                                                \
  template <class T>                                                                                       \
  __device__ inline void surf##shape##write(T value, hipgen_image_handle handle, HIPGEN_SPREAD parameters, \
                                            hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {           \
    HIPGEN_IF_IN_HARDWARE(shape, place, hipgen::image::write_bytes(row, x, value))                         \
    hipgen::image::write_surface(value, handle, x, HIPGEN_SPREAD place, mode == hipBoundaryModeClamp);     \
  }                                                                                                        \
  template <class T>                                                                                       \
  __device__ inline T surf##shape##read(hipgen_image_handle handle, HIPGEN_SPREAD parameters,              \
                                        hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {               \
    HIPGEN_IF_IN_HARDWARE(shape, place, hipgen::image::read_bytes<T>(row, x))                              \
    return hipgen::image::read_surface<T>(handle, x, HIPGEN_SPREAD place, mode == hipBoundaryModeClamp);   \
  }                                                                                                        \
  template <class T>                                                                                       \
  __device__ inline void surf##shape##read(T* value, hipgen_image_handle handle, HIPGEN_SPREAD parameters, \
                                           hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {            \
    *value = surf##shape##read<T>(handle, HIPGEN_SPREAD arguments, mode);                                  \
  }
HIPGEN_SURFACE(1D, (int x), (x), (0, 0))
HIPGEN_SURFACE(2D, (int x, int y), (x, y), (y, 0))
HIPGEN_SURFACE(3D, (int x, int y, int z), (x, y, z), (y, z))
HIPGEN_SURFACE(1DLayered, (int x, int layer), (x, layer), (0, hipgen::image::surface_layer(layer)))
HIPGEN_SURFACE(2DLayered, (int x, int y, int layer), (x, y, layer), (y, hipgen::image::surface_layer(layer)))

// Cube maps are in software on every GPU.
#undef HIPGEN_IF_IN_HARDWARE
#define HIPGEN_IF_IN_HARDWARE(shape, place, access)
HIPGEN_SURFACE(Cubemap, (int x, int y, int face), (x, y, face), (y, hipgen::image::surface_layer(face)))
HIPGEN_SURFACE(CubemapLayered, (int x, int y, int layer_face), (x, y, layer_face),
               (y, hipgen::image::surface_layer(layer_face)))

#undef HIPGEN_SURFACE
#undef HIPGEN_IF_IN_HARDWARE

#endif
