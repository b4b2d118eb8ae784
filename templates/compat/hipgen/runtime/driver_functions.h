/* Driver functions that are a HIP function with other arguments. For C and C++. */
#ifndef HIPGEN_DRIVER_H
#define HIPGEN_DRIVER_H

#include <hip/hip_runtime_api.h>

#include "../version.h"

static __inline__ hipError_t hipgen_memcpy(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy((void*)to, (const void*)from, size, hipMemcpyDefault);
}

static __inline__ hipError_t hipgen_memcpy_async(hipDeviceptr_t to, hipDeviceptr_t from, size_t size,
                                                 hipStream_t stream) {
  return hipMemcpyAsync((void*)to, (const void*)from, size, hipMemcpyDefault, stream);
}

/* HIP gives the version of AMD's architecture for both. */
static __inline__ hipError_t hipgen_function_get_attribute(int* value, hipFunction_attribute attribute,
                                                           hipFunction_t function) {
  const hipError_t status = hipFuncGetAttribute(value, attribute, function);
#ifndef HIPGEN_ON_NVIDIA
  if (status == hipSuccess &&
      (attribute == HIP_FUNC_ATTRIBUTE_PTX_VERSION || attribute == HIP_FUNC_ATTRIBUTE_BINARY_VERSION))
    *value = 10 * HIPGEN_CAPABILITY_MAJOR + HIPGEN_CAPABILITY_MINOR;
#endif
  return status;
}

/* The runtime's call takes a function of a module too. */
static __inline__ hipError_t hipgen_function_set_attribute(hipFunction_t function,
                                                           hipFunction_attribute attribute, int value) {
#ifdef HIPGEN_ON_NVIDIA
  return hipCUResultTohipError(cuFuncSetAttribute(function, attribute, value));
#else
  if (attribute == HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    return hipFuncSetAttribute(function, hipFuncAttributeMaxDynamicSharedMemorySize, value);
  if (attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
    return hipFuncSetAttribute(function, hipFuncAttributePreferredSharedMemoryCarveout, value);
  return hipErrorInvalidValue;
#endif
}

typedef size_t (*hipgen_shared_for_block)(int);

/* HIP's takes no function for the shared memory of each block size, so the sizes are tried here. */
static __inline__ hipError_t hipgen_best_block_size(int* grid, int* block, hipFunction_t function,
                                                    hipgen_shared_for_block shared_for, size_t shared,
                                                    int limit) {
  int size, most = 0, device = 0, units = 0, step = 0;
  hipError_t status =
      hipModuleOccupancyMaxPotentialBlockSize(grid, block, function, shared_for ? 0 : shared, limit);
  if (status != hipSuccess || !shared_for) return status;
  status = hipGetDevice(&device);
  if (status == hipSuccess)
    status = hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&step, hipDeviceAttributeWarpSize, device);
  for (size = *block, *grid = *block = 0; status == hipSuccess && size > 0; size = (size - 1) / step * step) {
    int blocks = 0;
    status = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, size, shared_for(size));
    if (blocks * size > most) most = blocks * size, *block = size, *grid = blocks * units;
  }
  return status;
}

/* The one flag is about a cache that AMD's GPUs cannot turn off. */
#define hipgen_best_block_size_with_flags(grid, block, function, shared_for, shared, limit, flags) \
  ((void)(flags), hipgen_best_block_size(grid, block, function, shared_for, shared, limit))

#endif
