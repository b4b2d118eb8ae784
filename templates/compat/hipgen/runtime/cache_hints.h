/* Hints for NVIDIA's caches. They change only speed, so ROCm accepts them and does nothing. */
#ifndef HIPGEN_CACHE_POLICY_H
#define HIPGEN_CACHE_POLICY_H

#include "../platform.h"

#define HIPGEN_CARVEOUT_DEFAULT (-1)
#define HIPGEN_CARVEOUT_MAX_L1 0
#define HIPGEN_CARVEOUT_MAX_SHARED 100

#ifdef __cplusplus
#include <hip/hip_runtime_api.h>

#ifdef HIPGEN_ON_NVIDIA

constexpr auto hipgen_limit_persisting_l2 = cudaLimitPersistingL2CacheSize;
constexpr auto hipgen_stream_access_policy = cudaStreamAttributeAccessPolicyWindow;

inline hipError_t hipgen_reset_persisting_l2() {
  return hipCUDAErrorTohipError(cudaCtxResetPersistingL2Cache());
}

HIPGEN_FALLBACK inline hipError_t hipStreamSetAttribute(hipStream_t stream, cudaStreamAttrID id,
                                                        const cudaStreamAttrValue* value) {
  return hipCUDAErrorTohipError(cudaStreamSetAttribute(stream, id, value));
}

#else

enum hipgen_persisting_l2_limit { hipgen_limit_persisting_l2 };
#define hipgen_stream_access_policy hipKernelNodeAttributeAccessPolicyWindow

inline hipError_t hipgen_reset_persisting_l2() { return hipSuccess; }
inline hipError_t hipDeviceSetLimit(hipgen_persisting_l2_limit, size_t) { return hipSuccess; }

inline hipError_t hipDeviceGetLimit(size_t* value, hipgen_persisting_l2_limit) {
  *value = 0;
  return hipSuccess;
}

/* ROCm 7 has its own, which takes precedence. */
HIPGEN_FALLBACK inline hipError_t hipStreamSetAttribute(hipStream_t, hipKernelNodeAttrID id,
                                                        const hipKernelNodeAttrValue*) {
  return id == hipgen_stream_access_policy ? hipSuccess : hipErrorNotSupported;
}

#endif
#endif
#endif
