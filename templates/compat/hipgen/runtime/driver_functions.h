/* Driver functions that are a HIP function with other arguments. For C and C++. */
#ifndef HIPGEN_DRIVER_H
#define HIPGEN_DRIVER_H

#include <hip/hip_runtime_api.h>

static __inline__ hipError_t hipgen_memcpy(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy((void*)to, (const void*)from, size, hipMemcpyDefault);
}

static __inline__ hipError_t hipgen_memcpy_async(hipDeviceptr_t to, hipDeviceptr_t from, size_t size,
                                                 hipStream_t stream) {
  return hipMemcpyAsync((void*)to, (const void*)from, size, hipMemcpyDefault, stream);
}

#endif
