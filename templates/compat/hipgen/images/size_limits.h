/* The largest textures and surfaces, as a device's properties give them. For C and C++. */
#ifndef HIPGEN_IMAGE_LIMITS_H
#define HIPGEN_IMAGE_LIMITS_H

#include "choice.h"

/* HIP leaves some limits 0 on every device, and all of them where there is no texture hardware. For the
   software, these are the limits of compute capability 8.0. */
static __inline__ void hipgen_complete_texture_limits(hipDeviceProp_t* device) {
  const int in_software = hipgen_lacks_texture_hardware(device);
  int i;
  if (in_software) {
    device->maxTexture1D = device->maxTexture2D[0] = 131072;
    device->maxTexture2D[1] = 65536;
    for (i = 0; i < 3; ++i) device->maxTexture3D[i] = 16384;
    device->textureAlignment = device->texturePitchAlignment = 256;
  }
  if (device->maxTexture1DLinear < 1 << 28) device->maxTexture1DLinear = 1 << 28;
#if HIP_VERSION_MAJOR >= 6
  if (in_software) {
    device->maxSurface1D = device->maxTexture1DLayered[0] = device->maxSurface1DLayered[0] = 32768;
    device->maxTexture1DLayered[1] = device->maxSurface1DLayered[1] = 2048;
    for (i = 0; i < 2; ++i) device->maxSurface2D[i] = device->maxTexture2D[i];
    for (i = 0; i < 3; ++i) {
      device->maxSurface3D[i] = device->maxTexture3D[i];
      device->maxTexture2DLayered[i] = device->maxSurface2DLayered[i] = i < 2 ? 32768 : 2048;
    }
    device->surfaceAlignment = 256;
  }
  for (i = 0; i < 2; ++i) {
    device->maxTexture2DGather[i] = device->maxTexture2D[i];
    device->maxTextureCubemapLayered[i] = device->maxSurfaceCubemapLayered[i] = i ? 2046 : 32768;
  }
  device->maxTextureCubemap = device->maxSurfaceCubemap = 32768;
  device->maxTexture2DLinear[0] = 131072;
  device->maxTexture2DLinear[1] = 65000;
  device->maxTexture2DLinear[2] = 2097120;
#endif
}

/* The member that answers an attribute of HIP's, as an offset. Gives 0 for any other attribute. */
static __inline__ size_t hipgen_texture_limit_offset(hipDeviceAttribute_t attribute) {
#define HIPGEN_LIMIT(name, member) \
  if (attribute == hipDeviceAttribute##name) return __builtin_offsetof(hipDeviceProp_t, member)
  HIPGEN_LIMIT(MaxTexture1DWidth, maxTexture1D);
  HIPGEN_LIMIT(MaxTexture1DLinear, maxTexture1DLinear);
  HIPGEN_LIMIT(MaxTexture2DWidth, maxTexture2D[0]);
  HIPGEN_LIMIT(MaxTexture2DHeight, maxTexture2D[1]);
  HIPGEN_LIMIT(MaxTexture3DWidth, maxTexture3D[0]);
  HIPGEN_LIMIT(MaxTexture3DHeight, maxTexture3D[1]);
  HIPGEN_LIMIT(MaxTexture3DDepth, maxTexture3D[2]);
  /* These are of type size_t, whose low half comes first. */
  HIPGEN_LIMIT(TextureAlignment, textureAlignment);
  HIPGEN_LIMIT(TexturePitchAlignment, texturePitchAlignment);
#if HIP_VERSION_MAJOR >= 6
  HIPGEN_LIMIT(SurfaceAlignment, surfaceAlignment);
  HIPGEN_LIMIT(MaxSurface1D, maxSurface1D);
  HIPGEN_LIMIT(MaxTexture1DLayered, maxTexture1DLayered[0]);
  HIPGEN_LIMIT(MaxSurface1DLayered, maxSurface1DLayered[0]);
  HIPGEN_LIMIT(MaxTextureCubemap, maxTextureCubemap);
  HIPGEN_LIMIT(MaxSurfaceCubemap, maxSurfaceCubemap);
  HIPGEN_LIMIT(MaxTextureCubemapLayered, maxTextureCubemapLayered[0]);
  HIPGEN_LIMIT(MaxSurfaceCubemapLayered, maxSurfaceCubemapLayered[0]);
#else
  HIPGEN_LIMIT(MaxTexture1DLayered, maxTexture1D);
  HIPGEN_LIMIT(MaxSurface1DLayered, maxTexture1D);
  HIPGEN_LIMIT(MaxTextureCubemap, maxTexture1D);
  HIPGEN_LIMIT(MaxSurfaceCubemap, maxTexture1D);
  HIPGEN_LIMIT(MaxTextureCubemapLayered, maxTexture1D);
  HIPGEN_LIMIT(MaxSurfaceCubemapLayered, maxTexture1D);
#endif
#undef HIPGEN_LIMIT
  return 0;
}

#endif
