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

/* HIP's takes no function for the shared memory of each block size, so the sizes are tried here. */
static __inline__ hipError_t hipgen_best_block_size(int* grid, int* block, hipFunction_t function,
                                                    size_t (*shared_for)(int), size_t shared, int limit) {
  int size, most = 0, device = 0, units = 0, step = 0;
  hipError_t status =
      hipModuleOccupancyMaxPotentialBlockSize(grid, block, function, shared_for ? 0 : shared, limit);
  if (status != hipSuccess || !shared_for) return status;
  status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&step, hipDeviceAttributeWarpSize, device);
  for (size = *block, *grid = *block = 0; status == hipSuccess && size > 0; size = (size - 1) / step * step) {
    int blocks = 0;
    status = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, size, shared_for(size));
    if (blocks * size > most) most = blocks * size, *block = size, *grid = blocks * units;
  }
  return status;
}

#endif
