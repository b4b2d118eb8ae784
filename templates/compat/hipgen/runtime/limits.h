/* The device's limits. HIP knows those of the stack and the heap, and refuses the others. For C and C++. */
#ifndef HIPGEN_LIMITS_H
#define HIPGEN_LIMITS_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

/* CUDA's numbers, which HIP shares for the limits that it names. */
#define HIPGEN_LIMIT_STACK_SIZE ((hipgen_limit)0)
#define HIPGEN_LIMIT_PRINTF_BUFFER ((hipgen_limit)1)
#define HIPGEN_LIMIT_HEAP_SIZE ((hipgen_limit)2)
#define HIPGEN_LIMIT_SYNC_DEPTH ((hipgen_limit)3)
#define HIPGEN_LIMIT_PENDING_LAUNCHES ((hipgen_limit)4)
#define HIPGEN_LIMIT_L2_FETCH_SIZE ((hipgen_limit)5)
#define HIPGEN_LIMIT_PERSISTING_L2 ((hipgen_limit)6)

#ifdef HIPGEN_ON_NVIDIA

typedef enum cudaLimit hipgen_limit;
#define hipgen_set_limit(...) hipCUDAErrorTohipError(cudaDeviceSetLimit(__VA_ARGS__))
#define hipgen_get_limit(...) hipCUDAErrorTohipError(cudaDeviceGetLimit(__VA_ARGS__))

#else

typedef enum hipgen_limit { hipgen_limit_count = 7 } hipgen_limit;

/* The values that AMD's runtime has no use for, beginning with CUDA's defaults. They only read back. */
__attribute__((weak)) size_t hipgen_limits[hipgen_limit_count] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

static __inline__ hipError_t hipgen_set_limit(int limit, size_t value) {
  if (limit < 0 || limit >= hipgen_limit_count) return hipErrorUnsupportedLimit;
#if HIP_VERSION >= 50300000
  if (limit == HIPGEN_LIMIT_STACK_SIZE || limit == HIPGEN_LIMIT_HEAP_SIZE) {
    const hipError_t status = hipDeviceSetLimit((enum hipLimit_t)limit, value);
    if (status != hipSuccess) return status;
  }
#else
  /* This ROCm cannot give a thread a larger stack. */
  if (limit == HIPGEN_LIMIT_STACK_SIZE && value > hipgen_limits[limit]) return hipErrorUnsupportedLimit;
#endif
  if (limit != HIPGEN_LIMIT_PERSISTING_L2) hipgen_limits[limit] = value;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_get_limit(size_t* value, int limit) {
  if (!value) return hipErrorInvalidValue;
  if (limit < 0 || limit >= hipgen_limit_count) return hipErrorUnsupportedLimit;
#if HIP_VERSION >= 50300000
  if (limit == HIPGEN_LIMIT_STACK_SIZE) return hipDeviceGetLimit(value, hipLimitStackSize);
#endif
  *value = hipgen_limits[limit];
  return hipSuccess;
}

#endif
#endif
