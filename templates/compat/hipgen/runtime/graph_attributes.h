/* CUDA copies a kernel node's attributes from its second argument to its first, and HIP the other way. */
#ifndef HIPGEN_GRAPH_ATTRIBUTES_H
#define HIPGEN_GRAPH_ATTRIBUTES_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA)
#define hipgen_copy_node_attributes(...) \
  hipCUDAErrorTohipError(cudaGraphKernelNodeCopyAttributes(__VA_ARGS__))
#elif HIP_VERSION >= 50500000
static __inline__ hipError_t hipgen_copy_node_attributes(hipGraphNode_t to, hipGraphNode_t from) {
  return hipGraphKernelNodeCopyAttributes(from, to);
}
#endif

#endif
