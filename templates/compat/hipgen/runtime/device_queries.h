/* What the host learns about a device agrees with what translated kernels see: compute capability 8.0,
   and warps of 32 lanes. Members that HIP fills wrongly are corrected too. For C and C++. */
#ifndef HIPGEN_DEVICE_QUERIES_H
#define HIPGEN_DEVICE_QUERIES_H

#include <hip/hip_runtime_api.h>

#include "../version.h"
#include "nvidia_platform.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_get_device_properties hipGetDeviceProperties
#define hipgen_device_get_attribute hipDeviceGetAttribute
#define hipgen_device_compute_capability hipDeviceComputeCapability
#define hipgen_set_valid_devices(...) hipCUDAErrorTohipError(cudaSetValidDevices(__VA_ARGS__))

#else

#include "../images/size_limits.h"

/* Attributes that HIP does not name. One stands for a feature that AMD's GPUs lack, and the others for a
   member of the properties, by its offset. */
#define HIPGEN_ABSENT_FEATURE ((hipDeviceAttribute_t)0x7000)
#define HIPGEN_PROPERTY(member) ((hipDeviceAttribute_t)(0x7001 + __builtin_offsetof(hipDeviceProp_t, member)))

/* Every device with virtual memory can share it through a file descriptor. Older releases are not known to. */
#if HIP_VERSION >= 60400000
#define HIPGEN_SHARES_BY_DESCRIPTOR hipDeviceAttributeVirtualMemoryManagementSupported
#else
#define HIPGEN_SHARES_BY_DESCRIPTOR HIPGEN_ABSENT_FEATURE
#endif

static __inline__ int hipgen_warp_size_for_wave(int wave_size) {
#ifdef HIPGEN_NATIVE_WARPS
  return wave_size;
#else
  return wave_size < 32 ? wave_size : 32;
#endif
}

static __inline__ hipError_t hipgen_get_device_properties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status != hipSuccess) return status;
#if HIP_VERSION_MAJOR >= 6
  /* HIP gives the count for the largest blocks. The smallest take one wave each. */
  properties->maxBlocksPerMultiProcessor = properties->maxThreadsPerMultiProcessor / properties->warpSize;
  /* Before ROCm 7.2 the first is the whole device's. Before 6.3 the second is 0. */
  properties->sharedMemPerMultiprocessor = properties->maxSharedMemoryPerMultiProcessor;
  properties->sharedMemPerBlockOptin = properties->sharedMemPerBlock;
  /* HIP's member says whether the host can read device memory. Addresses are always unified. */
  properties->unifiedAddressing = 1;
#endif
  hipgen_complete_texture_limits(properties);
  properties->major = HIPGEN_CAPABILITY_MAJOR;
  properties->minor = HIPGEN_CAPABILITY_MINOR;
  properties->warpSize = hipgen_warp_size_for_wave(properties->warpSize);
  return status;
}

static __inline__ hipError_t hipgen_device_get_attribute(int* value, hipDeviceAttribute_t attribute,
                                                         int device) {
  int wave_size = 0, threads = 0;
  /* This query checks the device and the pointer. It is cheaper than reading all properties. */
  hipError_t status = hipDeviceGetAttribute(value ? &wave_size : NULL, hipDeviceAttributeWarpSize, device);
  if (status != hipSuccess) return status;
  if (attribute == hipDeviceAttributeWarpSize) {
    *value = hipgen_warp_size_for_wave(wave_size);
  } else if (attribute == hipDeviceAttributeComputeCapabilityMajor) {
    *value = HIPGEN_CAPABILITY_MAJOR;
  } else if (attribute == hipDeviceAttributeComputeCapabilityMinor) {
    *value = HIPGEN_CAPABILITY_MINOR;
  } else if (attribute == hipDeviceAttributeMaxBlocksPerMultiProcessor) {
    status = hipDeviceGetAttribute(&threads, hipDeviceAttributeMaxThreadsPerMultiProcessor, device);
    *value = threads / wave_size;
  } else if (attribute == hipDeviceAttributeSharedMemPerBlockOptin) {
    status = hipDeviceGetAttribute(value, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
  } else if (attribute == hipDeviceAttributeUnifiedAddressing) {
    *value = 1;
  } else if (attribute > HIPGEN_ABSENT_FEATURE || hipgen_texture_limit_offset(attribute)) {
    const size_t offset = attribute > HIPGEN_ABSENT_FEATURE ? (size_t)(attribute - HIPGEN_PROPERTY(name))
                                                            : hipgen_texture_limit_offset(attribute);
    hipDeviceProp_t properties;
    status = hipgen_get_device_properties(&properties, device);
    __builtin_memcpy(value, (const char*)&properties + offset, sizeof *value);
  } else if (attribute == HIPGEN_ABSENT_FEATURE || attribute == hipDeviceAttributeTccDriver ||
             attribute == hipDeviceAttributeSingleToDoublePrecisionPerfRatio) {
    /* HIP refuses these, or gives 0 for them. */
    *value = 0;
  } else {
    status = hipDeviceGetAttribute(value, attribute, device);
  }
  return status;
}

static __inline__ hipError_t hipgen_device_compute_capability(int* major, int* minor, hipDevice_t device) {
  const hipError_t status =
      hipgen_device_get_attribute(major, hipDeviceAttributeComputeCapabilityMajor, device);
  if (status != hipSuccess) return status;
  return hipgen_device_get_attribute(minor, hipDeviceAttributeComputeCapabilityMinor, device);
}

/* CUDA takes the first of these that is free, and an AMD device is never taken by another process. */
static __inline__ hipError_t hipgen_set_valid_devices(int* devices, int count) {
  if (count < 0 || (count > 0 && !devices)) return hipErrorInvalidValue;
  return count ? hipSetDevice(devices[0]) : hipSuccess;
}

#endif

#define HIPGEN_INIT_FLAGS_ARE_VALID 1u

static __inline__ hipError_t hipgen_init_device(int device, unsigned device_flags, unsigned flags) {
  int before = 0;
  hipError_t restored, status = hipGetDevice(&before);
  if (status == hipSuccess) status = hipSetDevice(device);
  if (status != hipSuccess) return status;
  if (flags & HIPGEN_INIT_FLAGS_ARE_VALID) status = hipSetDeviceFlags(device_flags);
  restored = hipSetDevice(before);
  return status == hipSuccess ? restored : status;
}

static __inline__ hipError_t hipgen_func_get_attributes(struct hipFuncAttributes* attributes,
                                                        const void* kernel) {
  const hipError_t status = hipFuncGetAttributes(attributes, kernel);
#ifndef HIPGEN_ON_NVIDIA
  if (status == hipSuccess) {
    attributes->ptxVersion = attributes->binaryVersion =
        10 * HIPGEN_CAPABILITY_MAJOR + HIPGEN_CAPABILITY_MINOR;
  }
#endif
  return status;
}

#ifdef __cplusplus
template <class Kernel>
static inline hipError_t hipgen_func_get_attributes(hipFuncAttributes* attributes, Kernel* kernel) {
  return hipgen_func_get_attributes(attributes, (const void*)kernel);
}
#endif

#endif
