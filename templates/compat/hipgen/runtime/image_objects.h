/* The host's calls for textures, surfaces and their arrays, with integer handles. For C and C++. */
#ifndef HIPGEN_IMAGE_OBJECTS_H
#define HIPGEN_IMAGE_OBJECTS_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"
#include "image_handles.h"
#include "nvidia_platform.h"

#ifdef HIPGEN_ON_NVIDIA
#define HIPGEN_ARRAY_CUBEMAP cudaArrayCubemap
#define HIPGEN_TEXTURE_OF(handle) (handle)
#else
/* HIP refuses cube maps, so the faces become layers. */
#define HIPGEN_ARRAY_CUBEMAP hipArrayLayered
#define HIPGEN_TEXTURE_OF(handle) ((hipTextureObject_t)((handle) & ~HIPGEN_FILTERS_IN_SOFTWARE))
#endif

/* gfx90a cannot filter an array that has a depth or layers, and HIP refuses such a texture there. */
static __inline__ int hipgen_hardware_can_filter(hipArray_t array) {
#if HIP_VERSION >= 50600000 && !defined(HIPGEN_ON_NVIDIA)
  HIP_ARRAY3D_DESCRIPTOR shape;
  hipDeviceProp_t properties;
  int device = 0;
  if (!array || hipArray3DGetDescriptor(&shape, array) != hipSuccess || shape.Depth == 0) return 1;
  if (hipGetDevice(&device) != hipSuccess || hipGetDeviceProperties(&properties, device) != hipSuccess)
    return 1;
  return __builtin_strncmp(properties.gcnArchName, "gfx90a", 6) != 0;
#else
  (void)array;
  return 1;
#endif
}

static __inline__ hipError_t hipgen_create_texture(hipgen_image_handle* handle,
                                                   const struct hipResourceDesc* resource,
                                                   const struct hipTextureDesc* sampling,
                                                   const struct hipResourceViewDesc* view) {
  hipTextureObject_t texture = 0;
  struct hipTextureDesc accepted;
  hipgen_image_handle mark = 0;
  hipError_t status;
  if (!handle || !resource || !sampling) return hipCreateTextureObject(NULL, resource, sampling, view);
  accepted = *sampling;
  /* HIP refuses any value but 0 for these, though they mean nothing without mipmaps. */
  if (resource->resType != hipResourceTypeMipmappedArray) accepted.mipmapLevelBias = 0;
  if (resource->resType != hipResourceTypeMipmappedArray || accepted.maxAnisotropy == 1) {
    accepted.maxAnisotropy = 0;
  }
  if (resource->resType == hipResourceTypeArray && accepted.filterMode == hipFilterModeLinear &&
      !hipgen_hardware_can_filter(resource->res.array.array)) {
    accepted.filterMode = hipFilterModePoint;
    mark = HIPGEN_FILTERS_IN_SOFTWARE;
  }
  status = hipCreateTextureObject(&texture, resource, &accepted, view);
  if (status == hipSuccess) *handle = (hipgen_image_handle)texture | mark;
  return status;
}

static __inline__ hipError_t hipgen_destroy_texture(hipgen_image_handle handle) {
  return hipDestroyTextureObject(HIPGEN_TEXTURE_OF(handle));
}

static __inline__ hipError_t hipgen_get_texture_resource(struct hipResourceDesc* resource,
                                                         hipgen_image_handle handle) {
  return hipGetTextureObjectResourceDesc(resource, HIPGEN_TEXTURE_OF(handle));
}

/* ROCm 5 declares these two for C++ alone. */
#if defined(__cplusplus) || HIP_VERSION_MAJOR >= 6 || defined(HIPGEN_ON_NVIDIA)
static __inline__ hipError_t hipgen_create_surface(hipgen_image_handle* handle,
                                                   const struct hipResourceDesc* resource) {
  hipSurfaceObject_t surface = 0;
  const hipError_t status = hipCreateSurfaceObject(handle ? &surface : NULL, resource);
  if (status == hipSuccess) *handle = (hipgen_image_handle)surface;
  return status;
}

static __inline__ hipError_t hipgen_destroy_surface(hipgen_image_handle handle) {
  return hipDestroySurfaceObject((hipSurfaceObject_t)handle);
}
#endif

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_get_texture_sampling(...) hipCUDAErrorTohipError(cudaGetTextureObjectTextureDesc(__VA_ARGS__))
#define hipgen_get_texture_view(...) hipCUDAErrorTohipError(cudaGetTextureObjectResourceViewDesc(__VA_ARGS__))
#define hipgen_driver_create_texture hipTexObjectCreate
#define hipgen_driver_get_texture_resource hipTexObjectGetResourceDesc
#define hipgen_driver_get_texture_sampling hipTexObjectGetTextureDesc
#define hipgen_driver_get_texture_view hipTexObjectGetResourceViewDesc

#else

static __inline__ hipError_t hipgen_driver_create_texture(hipgen_image_handle* handle,
                                                          const HIP_RESOURCE_DESC* resource,
                                                          const HIP_TEXTURE_DESC* sampling,
                                                          const HIP_RESOURCE_VIEW_DESC* view) {
  hipTextureObject_t texture = 0;
  HIP_TEXTURE_DESC accepted;
  hipgen_image_handle mark = 0;
  hipError_t status;
  if (!handle || !resource || !sampling) return hipTexObjectCreate(NULL, resource, sampling, view);
  accepted = *sampling;
  if (resource->resType != HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY) accepted.mipmapLevelBias = 0;
  if (resource->resType != HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY || accepted.maxAnisotropy == 1) {
    accepted.maxAnisotropy = 0;
  }
  if (resource->resType == HIP_RESOURCE_TYPE_ARRAY && accepted.filterMode == HIP_TR_FILTER_MODE_LINEAR &&
      !hipgen_hardware_can_filter(resource->res.array.hArray)) {
    accepted.filterMode = HIP_TR_FILTER_MODE_POINT;
    mark = HIPGEN_FILTERS_IN_SOFTWARE;
  }
  status = hipTexObjectCreate(&texture, resource, &accepted, view);
  if (status == hipSuccess) *handle = (hipgen_image_handle)texture | mark;
  return status;
}

#define HIPGEN_TEXTURE_QUERY(name, twin, Result)                                  \
  static __inline__ hipError_t name(Result* result, hipgen_image_handle handle) { \
    return twin(result, HIPGEN_TEXTURE_OF(handle));                               \
  }
HIPGEN_TEXTURE_QUERY(hipgen_get_texture_view, hipGetTextureObjectResourceViewDesc, struct hipResourceViewDesc)
HIPGEN_TEXTURE_QUERY(hipgen_driver_get_texture_resource, hipTexObjectGetResourceDesc, HIP_RESOURCE_DESC)
HIPGEN_TEXTURE_QUERY(hipgen_driver_get_texture_view, hipTexObjectGetResourceViewDesc, HIP_RESOURCE_VIEW_DESC)
#undef HIPGEN_TEXTURE_QUERY

static __inline__ hipError_t hipgen_get_texture_sampling(hipTextureDesc* sampling,
                                                         hipgen_image_handle handle) {
  const hipError_t status = hipGetTextureObjectTextureDesc(sampling, HIPGEN_TEXTURE_OF(handle));
  if (status == hipSuccess && handle & HIPGEN_FILTERS_IN_SOFTWARE) sampling->filterMode = hipFilterModeLinear;
  return status;
}

static __inline__ hipError_t hipgen_driver_get_texture_sampling(HIP_TEXTURE_DESC* sampling,
                                                                hipgen_image_handle handle) {
  const hipError_t status = hipTexObjectGetTextureDesc(sampling, HIPGEN_TEXTURE_OF(handle));
  if (status == hipSuccess && handle & HIPGEN_FILTERS_IN_SOFTWARE)
    sampling->filterMode = HIP_TR_FILTER_MODE_LINEAR;
  return status;
}

#ifdef __cplusplus
/* A project that is half ported declares its handles with HIP's types, and makes them with CUDA's calls,
   or the other way round. */

inline hipError_t hipgen_create_texture(hipTextureObject_t* texture, const hipResourceDesc* resource,
                                        const hipTextureDesc* sampling, const hipResourceViewDesc* view) {
  return hipCreateTextureObject(texture, resource, sampling, view);
}

inline hipError_t hipgen_create_surface(hipSurfaceObject_t* surface, const hipResourceDesc* resource) {
  return hipCreateSurfaceObject(surface, resource);
}

template <class Texture>
inline hipError_t hipgen_destroy_texture(Texture* texture) {
  return hipDestroyTextureObject(texture);
}

template <class Surface>
inline hipError_t hipgen_destroy_surface(Surface* surface) {
  return hipDestroySurfaceObject(surface);
}

inline hipError_t hipCreateTextureObject(hipgen_image_handle* handle, const hipResourceDesc* resource,
                                         const hipTextureDesc* sampling, const hipResourceViewDesc* view) {
  return hipgen_create_texture(handle, resource, sampling, view);
}

inline hipError_t hipCreateSurfaceObject(hipgen_image_handle* handle, const hipResourceDesc* resource) {
  return hipgen_create_surface(handle, resource);
}

HIPGEN_FALLBACK inline hipError_t hipDestroyTextureObject(hipgen_image_handle handle) {
  return hipgen_destroy_texture(handle);
}

HIPGEN_FALLBACK inline hipError_t hipDestroySurfaceObject(hipgen_image_handle handle) {
  return hipgen_destroy_surface(handle);
}
#endif

#endif
#endif
