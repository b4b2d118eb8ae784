// Surface access with a boundary mode, and reads that return their value.
//
// AMD hardware reads zero and drops writes outside a surface. That serves the zero mode, and the
// trap mode of a program that stays inside. Clamping has no overload, and so does not compile.
#ifndef HIPGEN_SURFACE_H
#define HIPGEN_SURFACE_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#define HIPGEN_LIST(...) __VA_ARGS__
#define HIPGEN_UNLESS_CLAMPED __attribute__((enable_if(mode != hipBoundaryModeClamp, "HIP does not clamp")))
#define HIPGEN_SURFACE(kind, parameters, place)                                                 \
  template <class T, class Surface>                                                             \
  __device__ inline void surf##kind##write(T value, Surface surface, HIPGEN_LIST parameters,    \
                                           hipSurfaceBoundaryMode mode) HIPGEN_UNLESS_CLAMPED { \
    surf##kind##write(value, surface, HIPGEN_LIST place);                                       \
  }                                                                                             \
  template <class T, class Surface>                                                             \
  __device__ inline void surf##kind##read(T* value, Surface surface, HIPGEN_LIST parameters,    \
                                          hipSurfaceBoundaryMode mode) HIPGEN_UNLESS_CLAMPED {  \
    surf##kind##read(value, surface, HIPGEN_LIST place);                                        \
  }                                                                                             \
  template <class T>                                                                            \
  __device__ inline T surf##kind##read(hipSurfaceObject_t surface, HIPGEN_LIST parameters,      \
                                       hipSurfaceBoundaryMode mode = hipBoundaryModeTrap)       \
      HIPGEN_UNLESS_CLAMPED {                                                                   \
    T value;                                                                                    \
    surf##kind##read(&value, surface, HIPGEN_LIST place);                                       \
    return value;                                                                               \
  }

HIPGEN_SURFACE(1D, (int x), (x))
HIPGEN_SURFACE(2D, (int x, int y), (x, y))
HIPGEN_SURFACE(3D, (int x, int y, int z), (x, y, z))
HIPGEN_SURFACE(1DLayered, (int x, int layer), (x, layer))
HIPGEN_SURFACE(2DLayered, (int x, int y, int layer), (x, y, layer))
HIPGEN_SURFACE(Cubemap, (int x, int y, int face), (x, y, face))

#undef HIPGEN_SURFACE
#undef HIPGEN_UNLESS_CLAMPED
#undef HIPGEN_LIST

#endif
#endif
