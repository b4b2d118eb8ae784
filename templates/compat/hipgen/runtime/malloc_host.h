/* cudaMallocHost has two arguments in C, where its twin needs the flags as a third. */
#ifndef HIPGEN_HOST_ALLOC_H
#define HIPGEN_HOST_ALLOC_H

#ifndef __cplusplus
#include <hip/hip_runtime_api.h>

#define HIPGEN_HOST_MALLOC(pointer, size, flags, ...) (hipHostMalloc)(pointer, size, flags)
#define hipHostMalloc(...) HIPGEN_HOST_MALLOC(__VA_ARGS__, hipHostMallocDefault, )
#endif

#endif
