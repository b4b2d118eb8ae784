/* Members of the device's properties that came with ROCm 6. For C and C++. */
#ifndef HIPGEN_PROPERTIES_H
#define HIPGEN_PROPERTIES_H

#include <hip/hip_version.h>

/* On AMD GPUs a block can have all of a multiprocessor's. */
#if HIP_VERSION_MAJOR < 6
#define HIPGEN_SHARED_MEMORY_OPT_IN sharedMemPerBlock
#define HIPGEN_SHARED_MEMORY_IN_ALL maxSharedMemoryPerMultiProcessor
#define HIPGEN_REGISTERS_IN_ALL regsPerBlock
#else
#define HIPGEN_SHARED_MEMORY_OPT_IN sharedMemPerBlockOptin
#define HIPGEN_SHARED_MEMORY_IN_ALL sharedMemPerMultiprocessor
#define HIPGEN_REGISTERS_IN_ALL regsPerMultiprocessor
#endif

#endif
