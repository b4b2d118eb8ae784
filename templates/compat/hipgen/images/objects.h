/* The runtime's calls for texture and surface objects, with integer handles. For C and C++. */
#ifndef HIPGEN_IMAGE_OBJECTS_H
#define HIPGEN_IMAGE_OBJECTS_H

#include "arrays.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_create_texture hipCreateTextureObject
#define hipgen_destroy_texture hipDestroyTextureObject
#define hipgen_create_surface hipCreateSurfaceObject
#define hipgen_destroy_surface hipDestroySurfaceObject
#define hipgen_get_texture_resource hipGetTextureObjectResourceDesc
#define hipgen_get_texture_sampling(...) hipCUDAErrorTohipError(cudaGetTextureObjectTextureDesc(__VA_ARGS__))
#define hipgen_get_texture_view(...) hipCUDAErrorTohipError(cudaGetTextureObjectResourceViewDesc(__VA_ARGS__))

#else

#include "software_objects.h"

static __inline__ int hipgen_is_software_array(const struct hipResourceDesc* resource) {
  return resource && resource->resType == hipResourceTypeArray &&
         hipgen_software_array(resource->res.array.array);
}

static __inline__ int hipgen_samples_in_software(const struct hipResourceDesc* resource,
                                                 const struct hipTextureDesc* sampling) {
  if (resource->resType == hipResourceTypePitch2D) {
    return !hipgen_pitched_memory_suits_hardware(resource, sampling);
  }
  return resource->resType == hipResourceTypeLinear || hipgen_is_software_array(resource);
}

static __inline__ hipError_t hipgen_create_texture(hipgen_image_handle* handle,
                                                   const struct hipResourceDesc* resource,
                                                   const struct hipTextureDesc* sampling,
                                                   const struct hipResourceViewDesc* view) {
  hipTextureObject_t texture = 0;
  struct hipTextureDesc accepted;
  hipError_t status;
  if (!handle || !resource || !sampling) return hipgen_invalid_value();
  if (hipgen_samples_in_software(resource, sampling)) {
    return hipgen_make_software_object(handle, resource, sampling, view);
  }
  accepted = *sampling;
  /* HIP refuses any value but 0 for these, though they mean nothing without mipmaps. */
  if (resource->resType != hipResourceTypeMipmappedArray) accepted.mipmapLevelBias = 0;
  if (resource->resType != hipResourceTypeMipmappedArray || accepted.maxAnisotropy == 1) {
    accepted.maxAnisotropy = 0;
  }
  status = hipCreateTextureObject(&texture, resource, &accepted, view);
  if (status == hipSuccess) *handle = (hipgen_image_handle)texture;
  return status;
}

/* Freeing waits for the device, so a kernel that still uses the object is safe. */
static __inline__ hipError_t hipgen_destroy_texture(hipgen_image_handle handle) {
  if (handle & HIPGEN_IN_SOFTWARE) return hipFree(hipgen_software_object_at(handle));
  return hipDestroyTextureObject((hipTextureObject_t)handle);
}

#define HIPGEN_TEXTURE_QUERY(name, twin, Result, member)                              \
  static __inline__ hipError_t name(Result* result, hipgen_image_handle handle) {     \
    if (handle & HIPGEN_IN_SOFTWARE) return HIPGEN_READ_BACK(result, handle, member); \
    return twin(result, (hipTextureObject_t)handle);                                  \
  }
HIPGEN_TEXTURE_QUERY(hipgen_get_texture_resource, hipGetTextureObjectResourceDesc, struct hipResourceDesc,
                     resource)
HIPGEN_TEXTURE_QUERY(hipgen_get_texture_sampling, hipGetTextureObjectTextureDesc, struct hipTextureDesc,
                     sampling)
HIPGEN_TEXTURE_QUERY(hipgen_get_texture_view, hipGetTextureObjectResourceViewDesc, struct hipResourceViewDesc,
                     view)
#undef HIPGEN_TEXTURE_QUERY

/* ROCm 5 declares HIP's two calls for C++ alone. */
#if defined(__cplusplus) || HIP_VERSION_MAJOR >= 6
static __inline__ hipError_t hipgen_create_surface(hipgen_image_handle* handle,
                                                   const struct hipResourceDesc* resource) {
  hipSurfaceObject_t surface = 0;
  struct hipTextureDesc no_sampling;
  hipError_t status;
  if (!handle) return hipgen_invalid_value();
  if (hipgen_is_software_array(resource)) {
    __builtin_memset(&no_sampling, 0, sizeof no_sampling);
    return hipgen_make_software_object(handle, resource, &no_sampling, NULL);
  }
  status = hipCreateSurfaceObject(&surface, resource);
  if (status == hipSuccess) *handle = (hipgen_image_handle)surface;
  return status;
}

static __inline__ hipError_t hipgen_destroy_surface(hipgen_image_handle handle) {
  if (handle & HIPGEN_IN_SOFTWARE) return hipFree(hipgen_software_object_at(handle));
  return hipDestroySurfaceObject((hipSurfaceObject_t)handle);
}
#endif

#ifdef __cplusplus
/* A project that is half ported declares its handles with HIP's types, and makes them with CUDA's calls,
   or the other way round. A handle of HIP's type cannot lead to an array in software. */

inline hipError_t hipgen_create_texture(hipTextureObject_t* texture, const hipResourceDesc* resource,
                                        const hipTextureDesc* sampling, const hipResourceViewDesc* view) {
  if (hipgen_is_software_array(resource)) return hipgen_invalid_value();
  return hipCreateTextureObject(texture, resource, sampling, view);
}

inline hipError_t hipgen_create_surface(hipSurfaceObject_t* surface, const hipResourceDesc* resource) {
  if (hipgen_is_software_array(resource)) return hipgen_invalid_value();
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
