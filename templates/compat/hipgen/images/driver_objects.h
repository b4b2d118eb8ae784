/* The driver's calls for texture and surface objects. They translate its descriptions into the runtime's,
   so that both take the same way. For C and C++. */
#ifndef HIPGEN_IMAGE_DRIVER_OBJECTS_H
#define HIPGEN_IMAGE_DRIVER_OBJECTS_H

#include "objects.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_driver_create_texture hipTexObjectCreate
#define hipgen_driver_create_surface(...) hipCUResultTohipError(cuSurfObjectCreate(__VA_ARGS__))
#define hipgen_driver_get_texture_resource hipTexObjectGetResourceDesc
#define hipgen_driver_get_texture_sampling hipTexObjectGetTextureDesc
#define hipgen_driver_get_texture_view hipTexObjectGetResourceViewDesc

#else

/* Members that the two descriptions of a kind share, by name and type. */
#define HIPGEN_COPY_SAMPLING(to, from)                   \
  (to).maxAnisotropy = (from).maxAnisotropy;             \
  (to).mipmapLevelBias = (from).mipmapLevelBias;         \
  (to).minMipmapLevelClamp = (from).minMipmapLevelClamp; \
  (to).maxMipmapLevelClamp = (from).maxMipmapLevelClamp; \
  __builtin_memcpy((to).borderColor, (from).borderColor, sizeof(float[4]))
#define HIPGEN_COPY_VIEW(to, from)                                                                \
  (to).width = (from).width, (to).height = (from).height, (to).depth = (from).depth;              \
  (to).firstMipmapLevel = (from).firstMipmapLevel, (to).lastMipmapLevel = (from).lastMipmapLevel; \
  (to).firstLayer = (from).firstLayer, (to).lastLayer = (from).lastLayer
#define HIPGEN_COPY_PITCHED(to, from)                     \
  (to).devPtr = (from).devPtr, (to).width = (from).width; \
  (to).height = (from).height, (to).pitchInBytes = (from).pitchInBytes

static __inline__ struct hipResourceDesc hipgen_runtime_resource(const HIP_RESOURCE_DESC* from) {
  struct hipResourceDesc to;
  __builtin_memset(&to, 0, sizeof to);
  to.resType = (enum hipResourceType)from->resType;
  if (to.resType == hipResourceTypeArray) {
    to.res.array.array = from->res.array.hArray;
  } else if (to.resType == hipResourceTypeMipmappedArray) {
    to.res.mipmap.mipmap = from->res.mipmap.hMipmappedArray;
  } else if (to.resType == hipResourceTypeLinear) {
    to.res.linear.devPtr = from->res.linear.devPtr;
    to.res.linear.sizeInBytes = from->res.linear.sizeInBytes;
    to.res.linear.desc = hipgen_runtime_format(from->res.linear.format, from->res.linear.numChannels);
  } else {
    HIPGEN_COPY_PITCHED(to.res.pitch2D, from->res.pitch2D);
    to.res.pitch2D.desc = hipgen_runtime_format(from->res.pitch2D.format, from->res.pitch2D.numChannels);
  }
  return to;
}

/* The driver normalizes by default, but only where that is possible. */
static __inline__ int hipgen_has_small_integers(const struct hipResourceDesc* resource,
                                                const struct hipResourceViewDesc* view) {
  struct hipChannelFormatDesc format = hipgen_channel_format(hipChannelFormatKindUnsigned, 8, 1);
  if (view && view->format != hipResViewFormatNone) {
    if (hipgen_is_texel_format(hipgen_view_format(view->format))) format = hipgen_view_format(view->format);
  } else if (resource->resType == hipResourceTypeLinear) {
    format = resource->res.linear.desc;
  } else if (resource->resType == hipResourceTypePitch2D) {
    format = resource->res.pitch2D.desc;
  } else if (resource->resType == hipResourceTypeArray &&
             hipgen_get_channel_desc(&format, resource->res.array.array) != hipSuccess) {
    return 0;
  }
  return format.f != hipChannelFormatKindFloat && format.x < 32;
}

static __inline__ hipError_t hipgen_driver_create_texture(hipgen_image_handle* handle,
                                                          const HIP_RESOURCE_DESC* driver_resource,
                                                          const HIP_TEXTURE_DESC* driver_sampling,
                                                          const HIP_RESOURCE_VIEW_DESC* driver_view) {
  struct hipResourceDesc resource;
  struct hipTextureDesc sampling;
  struct hipResourceViewDesc view;
  int i;
  if (!driver_resource || !driver_sampling) return hipgen_invalid_value();
  resource = hipgen_runtime_resource(driver_resource);
  __builtin_memset(&view, 0, sizeof view);
  if (driver_view) {
    view.format = (enum hipResourceViewFormat)driver_view->format;
    HIPGEN_COPY_VIEW(view, *driver_view);
  }
  __builtin_memset(&sampling, 0, sizeof sampling);
  HIPGEN_COPY_SAMPLING(sampling, *driver_sampling);
  for (i = 0; i < 3; ++i)
    sampling.addressMode[i] = (enum hipTextureAddressMode)driver_sampling->addressMode[i];
  sampling.filterMode = (enum hipTextureFilterMode)driver_sampling->filterMode;
  sampling.mipmapFilterMode = (enum hipTextureFilterMode)driver_sampling->mipmapFilterMode;
  sampling.normalizedCoords = (driver_sampling->flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.sRGB = (driver_sampling->flags & HIP_TRSF_SRGB) != 0;
  if (!(driver_sampling->flags & HIP_TRSF_READ_AS_INTEGER) && hipgen_has_small_integers(&resource, &view)) {
    sampling.readMode = hipReadModeNormalizedFloat;
  }
  return hipgen_create_texture(handle, &resource, &sampling, driver_view ? &view : NULL);
}

#if defined(__cplusplus) || HIP_VERSION_MAJOR >= 6
static __inline__ hipError_t hipgen_driver_create_surface(hipgen_image_handle* handle,
                                                          const HIP_RESOURCE_DESC* driver_resource) {
  struct hipResourceDesc resource;
  if (!driver_resource) return hipgen_invalid_value();
  resource = hipgen_runtime_resource(driver_resource);
  return hipgen_create_surface(handle, &resource);
}
#endif

static __inline__ hipError_t hipgen_driver_get_texture_resource(HIP_RESOURCE_DESC* to,
                                                                hipgen_image_handle handle) {
  struct hipResourceDesc from;
  const hipError_t status = to ? hipgen_get_texture_resource(&from, handle) : hipgen_invalid_value();
  if (!to || status != hipSuccess) return status;
  __builtin_memset(to, 0, sizeof *to);
  to->resType = (HIPresourcetype)from.resType;
  if (from.resType == hipResourceTypeArray) {
    to->res.array.hArray = from.res.array.array;
  } else if (from.resType == hipResourceTypeMipmappedArray) {
    to->res.mipmap.hMipmappedArray = from.res.mipmap.mipmap;
  } else if (from.resType == hipResourceTypeLinear) {
    to->res.linear.devPtr = from.res.linear.devPtr;
    to->res.linear.sizeInBytes = from.res.linear.sizeInBytes;
    to->res.linear.format = hipgen_driver_format(from.res.linear.desc);
    to->res.linear.numChannels = (unsigned)hipgen_channel_count(from.res.linear.desc);
  } else {
    HIPGEN_COPY_PITCHED(to->res.pitch2D, from.res.pitch2D);
    to->res.pitch2D.format = hipgen_driver_format(from.res.pitch2D.desc);
    to->res.pitch2D.numChannels = (unsigned)hipgen_channel_count(from.res.pitch2D.desc);
  }
  return status;
}

static __inline__ hipError_t hipgen_driver_get_texture_sampling(HIP_TEXTURE_DESC* to,
                                                                hipgen_image_handle handle) {
  struct hipTextureDesc from;
  const hipError_t status = to ? hipgen_get_texture_sampling(&from, handle) : hipgen_invalid_value();
  int i;
  if (!to || status != hipSuccess) return status;
  __builtin_memset(to, 0, sizeof *to);
  HIPGEN_COPY_SAMPLING(*to, from);
  for (i = 0; i < 3; ++i) to->addressMode[i] = (HIPaddress_mode)from.addressMode[i];
  to->filterMode = (HIPfilter_mode)from.filterMode;
  to->mipmapFilterMode = (HIPfilter_mode)from.mipmapFilterMode;
  to->flags = (from.readMode == hipReadModeElementType ? HIP_TRSF_READ_AS_INTEGER : 0) |
              (from.normalizedCoords ? HIP_TRSF_NORMALIZED_COORDINATES : 0) | (from.sRGB ? HIP_TRSF_SRGB : 0);
  return status;
}

static __inline__ hipError_t hipgen_driver_get_texture_view(HIP_RESOURCE_VIEW_DESC* to,
                                                            hipgen_image_handle handle) {
  struct hipResourceViewDesc from;
  const hipError_t status = to ? hipgen_get_texture_view(&from, handle) : hipgen_invalid_value();
  if (!to || status != hipSuccess) return status;
  __builtin_memset(to, 0, sizeof *to);
  to->format = (HIPresourceViewFormat)from.format;
  HIPGEN_COPY_VIEW(*to, from);
  return status;
}

#undef HIPGEN_COPY_SAMPLING
#undef HIPGEN_COPY_VIEW
#undef HIPGEN_COPY_PITCHED

#endif
#endif
