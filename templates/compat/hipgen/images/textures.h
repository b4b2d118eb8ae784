// CUDA's texture functions. Each goes to the software or the hardware, as its handle says.
#include "../platform.h"
#include "handles.h"

#if defined(HIPGEN_AMD_COMPILER) && !defined(HIPGEN_TEXTURES_H)
#define HIPGEN_TEXTURES_H

#include <hip/hip_runtime.h>

#include "software.h"

#define HIPGEN_SOFTWARE(plain_name, plain_arguments) \
  hipgen::image::software::plain_name<T>(handle, HIPGEN_SPREAD plain_arguments)

#if __HIP_NO_IMAGE_SUPPORT
#define HIPGEN_EITHER(software, hardware) software
#else
#include "hardware_textures.h"
#define HIPGEN_EITHER(software, hardware) \
  handle& HIPGEN_IN_SOFTWARE              \
      ? software                          \
      : hipgen::image::from_hardware<T>(hipgen::image::hardware_texture(handle).hardware)
#endif

// The form that returns the texel, and the form that stores it.
#define HIPGEN_FORMS(name, parameters, first, fetch)                                            \
  template <class T>                                                                            \
  __device__ inline T name(hipgen_image_handle handle, HIPGEN_SPREAD parameters) {              \
    first;                                                                                      \
    return fetch;                                                                               \
  }                                                                                             \
  template <class T>                                                                            \
  __device__ inline void name(T* texel, hipgen_image_handle handle, HIPGEN_SPREAD parameters) { \
    first;                                                                                      \
    *texel = fetch;                                                                             \
  }

// ROCm has no sparse arrays, so every texel is resident.
#define HIPGEN_TEXTURE(name, parameters, fetch) \
  HIPGEN_FORMS(name, parameters, , fetch)       \
  HIPGEN_FORMS(name, (HIPGEN_SPREAD parameters, bool* is_resident), *is_resident = true, fetch)

// An array in software has one level of detail, so neither a level nor a gradient changes a fetch.
#define HIPGEN_SHAPE(name, parameters, arguments, Gradient)                                                  \
  HIPGEN_TEXTURE(name, parameters, HIPGEN_EITHER(HIPGEN_SOFTWARE(name, arguments), name arguments))          \
  HIPGEN_TEXTURE(name##Lod, (HIPGEN_SPREAD parameters, float level __attribute__((unused))),                 \
                 HIPGEN_EITHER(HIPGEN_SOFTWARE(name, arguments), name##Lod(HIPGEN_SPREAD arguments, level))) \
  HIPGEN_TEXTURE(                                                                                            \
      name##Grad,                                                                                            \
      (HIPGEN_SPREAD parameters, Gradient dx __attribute__((unused)), Gradient dy __attribute__((unused))),  \
      HIPGEN_EITHER(HIPGEN_SOFTWARE(name, arguments), name##Grad(HIPGEN_SPREAD arguments, dx, dy)))
HIPGEN_SHAPE(tex1D, (float x), (x), float)
HIPGEN_SHAPE(tex2D, (float x, float y), (x, y), float2)
HIPGEN_SHAPE(tex3D, (float x, float y, float z), (x, y, z), float4)
HIPGEN_SHAPE(tex1DLayered, (float x, int layer), (x, layer), float)
HIPGEN_SHAPE(tex2DLayered, (float x, float y, int layer), (x, y, layer), float2)

#define HIPGEN_GATHER HIPGEN_EITHER(HIPGEN_SOFTWARE(tex2Dgather, (x, y, channel)), tex2Dgather(x, y, channel))
HIPGEN_FORMS(tex2Dgather, (float x, float y, int channel = 0), , HIPGEN_GATHER)
HIPGEN_FORMS(tex2Dgather, (float x, float y, bool* is_resident, int channel = 0), *is_resident = true,
             HIPGEN_GATHER)

// Linear memory and cube maps are in software on every GPU.
#undef HIPGEN_EITHER
#define HIPGEN_EITHER(software, hardware) software
HIPGEN_TEXTURE(tex1Dfetch, (int x), HIPGEN_SOFTWARE(tex1Dfetch, (x)))
HIPGEN_SHAPE(texCubemap, (float x, float y, float z), (x, y, z), float4)
HIPGEN_SHAPE(texCubemapLayered, (float x, float y, float z, int layer), (x, y, z, layer), float4)

#undef HIPGEN_GATHER
#undef HIPGEN_SHAPE
#undef HIPGEN_TEXTURE
#undef HIPGEN_FORMS
#undef HIPGEN_EITHER
#undef HIPGEN_SOFTWARE

#endif
