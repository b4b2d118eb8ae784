/* Device queries that report the warp size which translated kernels see. For C and C++. */
#ifndef HIPGEN_WARP_QUERY_H
#define HIPGEN_WARP_QUERY_H

#include <hip/hip_runtime_api.h>

static __inline__ int hipgen_warp_size_for_wave(int wave_size) {
#ifdef HIPGEN_NATIVE_WARPS
  return wave_size;
#else
  return wave_size < 32 ? wave_size : 32;
#endif
}

static __inline__ hipError_t hipgen_get_device_properties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) properties->warpSize = hipgen_warp_size_for_wave(properties->warpSize);
  return status;
}

static __inline__ hipError_t hipgen_device_get_attribute(int* value, hipDeviceAttribute_t attribute,
                                                         int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) {
    *value = hipgen_warp_size_for_wave(*value);
  }
  return status;
}

#endif
