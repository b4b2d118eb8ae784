/* Hints for NVIDIA's caches. They change only speed, so on AMD they succeed and do nothing. For C and C++. */
#ifndef HIPGEN_CACHE_HINTS_H
#define HIPGEN_CACHE_HINTS_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#define HIPGEN_CARVEOUT_DEFAULT (-1)
#define HIPGEN_CARVEOUT_MAX_L1 0
#define HIPGEN_CARVEOUT_MAX_SHARED 100

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_stream_access_policy cudaStreamAttributeAccessPolicyWindow
#define hipgen_reset_persisting_l2() hipCUDAErrorTohipError(cudaCtxResetPersistingL2Cache())
#define hipgen_stream_set_attribute(...) hipCUDAErrorTohipError(cudaStreamSetAttribute(__VA_ARGS__))
#define hipgen_stream_get_attribute(...) hipCUDAErrorTohipError(cudaStreamGetAttribute(__VA_ARGS__))

#else

#define hipgen_stream_access_policy hipKernelNodeAttributeAccessPolicyWindow
#define HIPGEN_HAS_STREAM_ATTRIBUTES (HIP_VERSION >= 70100000)

static __inline__ hipError_t hipgen_reset_persisting_l2(void) { return hipSuccess; }

/* A value is a void*, because CUDA has one union for launches and streams where the layer has two. */
static __inline__ hipError_t hipgen_stream_set_attribute(hipStream_t stream, int id, const void* value) {
  (void)stream;
  if (!value) return hipErrorInvalidValue;
  if (id == hipgen_stream_access_policy) return hipSuccess;
#if HIPGEN_HAS_STREAM_ATTRIBUTES
  return hipStreamSetAttribute(stream, (hipStreamAttrID)id, (const hipStreamAttrValue*)value);
#else
  return hipErrorNotSupported;
#endif
}

static __inline__ hipError_t hipgen_stream_get_attribute(hipStream_t stream, int id, void* value) {
  (void)stream;
  if (!value) return hipErrorInvalidValue;
  if (id == hipgen_stream_access_policy) {
    __builtin_memset(value, 0, sizeof(hipAccessPolicyWindow));
    return hipSuccess;
  }
#if HIPGEN_HAS_STREAM_ATTRIBUTES
  return hipStreamGetAttribute(stream, (hipStreamAttrID)id, (hipStreamAttrValue*)value);
#else
  return hipErrorNotSupported;
#endif
}

#endif
#endif
