/* cudaLaunchKernelEx, for every ROCm. It behaves as on an sm_80 device: a launch may be cooperative, hints
   about order and caches change nothing, and a cluster of more than one block is refused. For C and C++. */
#ifndef HIPGEN_LAUNCH_CONFIG_H
#define HIPGEN_LAUNCH_CONFIG_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA

typedef cudaLaunchAttributeID hipgen_launch_attribute_id;
typedef cudaLaunchAttributeValue hipgen_launch_value;
typedef cudaLaunchAttribute hipgen_launch_attribute;
typedef cudaLaunchConfig_t hipgen_launch_config;
#define hipgen_launch_kernel(...) hipCUDAErrorTohipError(cudaLaunchKernelEx(__VA_ARGS__))
#define hipgen_launch_kernel_c(...) hipCUDAErrorTohipError(cudaLaunchKernelExC(__VA_ARGS__))

#else

typedef enum hipgen_launch_attribute_id { hipgen_launch_attribute_limit = 31 } hipgen_launch_attribute_id;

typedef union hipgen_launch_value {
  char pad[64];
  hipAccessPolicyWindow accessPolicyWindow;
  int cooperative, priority, programmaticStreamSerializationAllowed;
  int syncPolicy, memSyncDomain, clusterSchedulingPolicyPreference;
  unsigned sharedMemCarveout;
  struct {
    unsigned x, y, z;
  } clusterDim;
} hipgen_launch_value;

typedef struct hipgen_launch_attribute {
  hipgen_launch_attribute_id id;
  char pad[4];
  hipgen_launch_value val;
} hipgen_launch_attribute;

typedef struct hipgen_launch_config {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  hipgen_launch_attribute* attrs;
  unsigned numAttrs;
} hipgen_launch_config;

#endif

/* CUDA's numbers. */
#define HIPGEN_LAUNCH_IGNORE ((hipgen_launch_attribute_id)0)
#define HIPGEN_LAUNCH_ACCESS_POLICY ((hipgen_launch_attribute_id)1)
#define HIPGEN_LAUNCH_COOPERATIVE ((hipgen_launch_attribute_id)2)
#define HIPGEN_LAUNCH_CLUSTER_SIZE ((hipgen_launch_attribute_id)4)
#define HIPGEN_LAUNCH_EARLY_START ((hipgen_launch_attribute_id)6)
#define HIPGEN_LAUNCH_PRIORITY ((hipgen_launch_attribute_id)8)
#define HIPGEN_LAUNCH_SYNC_DOMAIN ((hipgen_launch_attribute_id)10)
#define HIPGEN_LAUNCH_CARVEOUT ((hipgen_launch_attribute_id)14)

#ifndef HIPGEN_ON_NVIDIA

static __inline__ hipError_t hipgen_launch_kernel_c(const hipgen_launch_config* config, const void* kernel,
                                                    void** arguments) {
  int is_cooperative = 0;
  unsigned i;
  if (!config) return hipErrorInvalidValue;
  for (i = 0; i < config->numAttrs; ++i) {
    const hipgen_launch_value* value = &config->attrs[i].val;
    if (config->attrs[i].id == HIPGEN_LAUNCH_COOPERATIVE) is_cooperative = value->cooperative;
    if (config->attrs[i].id == HIPGEN_LAUNCH_CLUSTER_SIZE &&
        value->clusterDim.x * value->clusterDim.y * value->clusterDim.z > 1) {
      /* A launch of empty blocks fails, and so sets the last error for programs that look only there. */
      dim3 empty = config->blockDim;
      empty.x = 0;
      return hipLaunchKernel(kernel, config->gridDim, empty, arguments, 0, config->stream);
    }
  }
  if (is_cooperative) {
    return hipLaunchCooperativeKernel(kernel, config->gridDim, config->blockDim, arguments,
                                      (unsigned)config->dynamicSmemBytes, config->stream);
  }
  return hipLaunchKernel(kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes,
                         config->stream);
}

#ifdef __cplusplus
namespace hipgen {

/* Calling this converts each argument to the type that the kernel takes. */
template <class... Parameters>
struct typed_launch {
  static hipError_t start(const hipgen_launch_config* config, const void* kernel, Parameters... values) {
    void* addresses[] = {const_cast<void*>(static_cast<const void*>(__builtin_addressof(values)))...,
                         nullptr};
    return hipgen_launch_kernel_c(config, kernel, addresses);
  }
};

}  // namespace hipgen

template <class... Parameters, class... Arguments>
inline hipError_t hipgen_launch_kernel(const hipgen_launch_config* config, void (*kernel)(Parameters...),
                                       Arguments&&... arguments) {
  return hipgen::typed_launch<Parameters...>::start(config, (const void*)kernel,
                                                    static_cast<Arguments&&>(arguments)...);
}
#endif

#endif
#endif
