/* Allocation and pointer queries, with the null pointers and zero sizes that CUDA takes and HIP refuses.
   For C and C++. */
#ifndef HIPGEN_ALLOCATION_H
#define HIPGEN_ALLOCATION_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"
#include "default_arguments.h"

static __inline__ hipError_t hipgen_malloc_managed(void** pointer, size_t size,
                                                   unsigned flags HIPGEN_DEFAULT(hipMemAttachGlobal)) {
  if (size || !pointer) return hipMallocManaged(pointer, size, flags);
  *pointer = NULL;
  return hipSuccess;
}

#ifdef __cplusplus
template <class T>
static inline hipError_t hipgen_malloc_managed(T** pointer, size_t size,
                                               unsigned flags = hipMemAttachGlobal) {
  return hipgen_malloc_managed((void**)pointer, size, flags);
}
#endif

static __inline__ hipError_t hipgen_free_async(void* pointer, hipStream_t stream) {
  return pointer ? hipFreeAsync(pointer, stream) : hipSuccess;
}

static __inline__ hipError_t hipgen_free_mipmapped_array(hipMipmappedArray_t array) {
  return array ? hipFreeMipmappedArray(array) : hipSuccess;
}

static __inline__ hipError_t hipgen_pointer_get_attributes(hipPointerAttribute_t* attributes,
                                                           const void* pointer) {
#if HIP_VERSION_MAJOR == 6 && !defined(HIPGEN_ON_NVIDIA)
  /* Null is unregistered memory, like the address of any local variable. */
  const char unregistered = 0;
  return hipPointerGetAttributes(attributes, pointer ? pointer : &unregistered);
#else
  return hipPointerGetAttributes(attributes, pointer);
#endif
}

/* The driver calls managed memory device memory, and HIP calls it host memory. */
static __inline__ hipError_t hipgen_driver_pointer_get_attribute(void* value, hipPointer_attribute attribute,
                                                                 hipDeviceptr_t pointer) {
  hipError_t status = hipPointerGetAttribute(value, attribute, pointer);
#ifdef HIPGEN_ON_NVIDIA
  /* There HIP passes on CUDA's number, while translated code compares it with HIP's. */
  if (status == hipSuccess && attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE) {
    *(unsigned*)value = *(unsigned*)value == CU_MEMORYTYPE_HOST ? hipMemoryTypeHost : hipMemoryTypeDevice;
  }
#else
  if (status == hipSuccess && attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE) {
    unsigned is_managed = 0;
    status = hipPointerGetAttribute(&is_managed, HIP_POINTER_ATTRIBUTE_IS_MANAGED, pointer);
    if (is_managed) *(unsigned*)value = hipMemoryTypeDevice;
  }
#endif
  return status;
}

#endif
