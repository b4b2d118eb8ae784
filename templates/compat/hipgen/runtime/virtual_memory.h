/* The driver's virtual memory, where HIP's differs. For C and C++. */
#ifndef HIPGEN_VIRTUAL_MEMORY_H
#define HIPGEN_VIRTUAL_MEMORY_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA
#define hipgen_memory_create hipMemCreate
#define hipgen_memory_import hipMemImportFromShareableHandle
#endif

typedef enum hipgen_compression { HIPGEN_COMPRESSION_NONE, HIPGEN_COMPRESSION_GENERIC } hipgen_compression;

#ifndef HIPGEN_ON_NVIDIA

/* Compression is a wish, and a program reads the properties back to see whether it was granted. HIP
   compresses nothing, but would repeat the wish. */
static __inline__ hipError_t hipgen_memory_create(hipMemGenericAllocationHandle_t* handle, size_t size,
                                                  const hipMemAllocationProp* wanted,
                                                  unsigned long long flags) {
  hipMemAllocationProp granted;
  if (!wanted) return hipErrorInvalidValue;
  granted = *wanted;
#if HIP_VERSION_MAJOR >= 6
  granted.allocFlags.compressionType = HIPGEN_COMPRESSION_NONE;
#endif
  return hipMemCreate(handle, size, &granted, flags);
}

/* CUDA takes a file descriptor in place of the pointer. Before ROCm 7.1, HIP reads it through the pointer. */
static __inline__ hipError_t hipgen_memory_import(hipMemGenericAllocationHandle_t* handle, void* shared,
                                                  hipMemAllocationHandleType type) {
  int descriptor = (int)(size_t)shared;
  const int is_indirect = HIP_VERSION < 70100000 && type == hipMemHandleTypePosixFileDescriptor;
  return hipMemImportFromShareableHandle(handle, is_indirect ? &descriptor : shared, type);
}

#endif
#endif
