/* The driver's copies that may name an array. For C and C++. */
#ifndef HIPGEN_IMAGE_DRIVER_COPIES_H
#define HIPGEN_IMAGE_DRIVER_COPIES_H

#include "copies.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_driver_memcpy_2d hipMemcpyParam2D
#define hipgen_driver_memcpy_2d_async hipMemcpyParam2DAsync
#define hipgen_driver_memcpy_2d_unaligned hipDrvMemcpy2DUnaligned
#define hipgen_driver_memcpy_3d hipDrvMemcpy3D
#define hipgen_driver_memcpy_3d_async hipDrvMemcpy3DAsync
#define hipgen_memcpy_host_to_array hipMemcpyHtoA
#define hipgen_memcpy_host_to_array_async hipMemcpyHtoAAsync
#define hipgen_memcpy_array_to_host hipMemcpyAtoH
#define hipgen_memcpy_array_to_host_async hipMemcpyAtoHAsync
#define hipgen_memcpy_device_to_array hipMemcpyDtoA
#define hipgen_memcpy_array_to_device hipMemcpyAtoD
#define hipgen_memcpy_array_to_array hipMemcpyAtoA

#else

/* Turns the end `src` or `dst` of `*plain` into device memory, if it is an array in software. */
#define HIPGEN_END_AS_MEMORY(end, z, depth, set_rows)                                                     \
  array = plain->end##MemoryType == hipMemoryTypeArray ? hipgen_software_array(plain->end##Array) : NULL; \
  if (array) {                                                                                            \
    if (!hipgen_box_in(array, plain->end##XInBytes, plain->end##Y, z, plain->WidthInBytes, plain->Height, \
                       depth)) {                                                                          \
      return NULL;                                                                                        \
    }                                                                                                     \
    plain->end##MemoryType = hipMemoryTypeDevice;                                                         \
    plain->end##Array = NULL;                                                                             \
    plain->end##Device = array->texels;                                                                   \
    plain->end##Pitch = array->row_bytes;                                                                 \
    set_rows;                                                                                             \
  }

/* These give null for a copy that reaches outside its array. */
static __inline__ const hip_Memcpy2D* hipgen_plain_2d_copy(const hip_Memcpy2D* copy, hip_Memcpy2D* plain) {
  const struct hipgen_array* array;
  if (!copy) return NULL;
  *plain = *copy;
  HIPGEN_END_AS_MEMORY(src, 0, 1, )
  HIPGEN_END_AS_MEMORY(dst, 0, 1, )
  return plain;
}

static __inline__ const HIP_MEMCPY3D* hipgen_plain_3d_copy(const HIP_MEMCPY3D* copy, HIP_MEMCPY3D* plain) {
  const struct hipgen_array* array;
  if (!copy) return NULL;
  *plain = *copy;
  HIPGEN_END_AS_MEMORY(src, plain->srcZ, plain->Depth, plain->srcHeight = array->rows)
  HIPGEN_END_AS_MEMORY(dst, plain->dstZ, plain->Depth, plain->dstHeight = array->rows)
  return plain;
}
#undef HIPGEN_END_AS_MEMORY

static __inline__ hipError_t hipgen_driver_memcpy_2d(const hip_Memcpy2D* copy) {
  hip_Memcpy2D plain;
  return hipgen_plain_2d_copy(copy, &plain) ? hipMemcpyParam2D(&plain) : hipgen_invalid_value();
}

static __inline__ hipError_t hipgen_driver_memcpy_2d_unaligned(const hip_Memcpy2D* copy) {
  hip_Memcpy2D plain;
  return hipgen_plain_2d_copy(copy, &plain) ? hipDrvMemcpy2DUnaligned(&plain) : hipgen_invalid_value();
}

static __inline__ hipError_t hipgen_driver_memcpy_2d_async(const hip_Memcpy2D* copy, hipStream_t stream) {
  hip_Memcpy2D plain;
  int is_pageable;
  if (!hipgen_plain_2d_copy(copy, &plain)) return hipgen_invalid_value();
  is_pageable = copy->srcMemoryType == hipMemoryTypeHost && hipgen_is_pageable(copy->srcHost);
  return hipgen_finish_reading(is_pageable, hipMemcpyParam2DAsync(&plain, stream), stream);
}

static __inline__ hipError_t hipgen_driver_memcpy_3d(const HIP_MEMCPY3D* copy) {
  HIP_MEMCPY3D plain;
  return hipgen_plain_3d_copy(copy, &plain) ? hipDrvMemcpy3D(&plain) : hipgen_invalid_value();
}

static __inline__ hipError_t hipgen_driver_memcpy_3d_async(const HIP_MEMCPY3D* copy, hipStream_t stream) {
  HIP_MEMCPY3D plain;
  int is_pageable;
  if (!hipgen_plain_3d_copy(copy, &plain)) return hipgen_invalid_value();
  is_pageable = copy->srcMemoryType == hipMemoryTypeHost && hipgen_is_pageable(copy->srcHost);
  return hipgen_finish_reading(is_pageable, hipDrvMemcpy3DAsync(&plain, stream), stream);
}

/* The other calls are for arrays of one row. */

static __inline__ hipError_t hipgen_memcpy_host_to_array(hipArray_t to, size_t x, const void* from,
                                                         size_t bytes) {
  return hipgen_memcpy_2d_to_array(to, x, 0, from, bytes, bytes, 1, hipMemcpyHostToDevice);
}

static __inline__ hipError_t hipgen_memcpy_host_to_array_async(hipArray_t to, size_t x, const void* from,
                                                               size_t bytes, hipStream_t stream) {
  return hipgen_memcpy_2d_to_array_async(to, x, 0, from, bytes, bytes, 1, hipMemcpyHostToDevice, stream);
}

static __inline__ hipError_t hipgen_memcpy_device_to_array(hipArray_t to, size_t x, hipDeviceptr_t from,
                                                           size_t bytes) {
  return hipgen_memcpy_2d_to_array(to, x, 0, from, bytes, bytes, 1, hipMemcpyDeviceToDevice);
}

static __inline__ hipError_t hipgen_memcpy_array_to_host(void* to, hipArray_t from, size_t x, size_t bytes) {
  return hipgen_memcpy_2d_from_array(to, bytes, from, x, 0, bytes, 1, hipMemcpyDeviceToHost);
}

static __inline__ hipError_t hipgen_memcpy_array_to_host_async(void* to, hipArray_t from, size_t x,
                                                               size_t bytes, hipStream_t stream) {
  return hipgen_memcpy_2d_from_array_async(to, bytes, from, x, 0, bytes, 1, hipMemcpyDeviceToHost, stream);
}

static __inline__ hipError_t hipgen_memcpy_array_to_device(hipDeviceptr_t to, hipArray_t from, size_t x,
                                                           size_t bytes) {
  return hipgen_memcpy_2d_from_array(to, bytes, from, x, 0, bytes, 1, hipMemcpyDeviceToDevice);
}

static __inline__ hipError_t hipgen_memcpy_array_to_array(hipArray_t to, size_t to_x, hipArray_t from,
                                                          size_t from_x, size_t bytes) {
  return hipgen_memcpy_2d_array_to_array(to, to_x, 0, from, from_x, 0, bytes, 1, hipMemcpyDeviceToDevice);
}

#endif
#endif
