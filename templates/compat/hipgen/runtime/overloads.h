// The C++ overloads and default arguments of CUDA's runtime API that HIP lacks.
//
// A parameter pack that stays empty ranks a template below a function or template of the same
// form, which a later HIP or the project may have.
#ifndef HIPGEN_RUNTIME_H
#define HIPGEN_RUNTIME_H

#ifdef __cplusplus
#include <hip/hip_runtime_api.h>

#include "nvidia_platform.h"
#include "../platform.h"

#define HIPGEN_OVERLOAD             \
  template <class T, class... None> \
  inline hipError_t

namespace hipgen {

using null = decltype(nullptr);

template <class Kernel>
inline const void* entry(Kernel* kernel) {
  return (const void*)kernel;
}

template <class T>
inline void** untyped(T** pointer) {
  return (void**)pointer;
}

#ifndef HIPGEN_ON_NVIDIA
inline int device_at(hipMemLocation location) {
  return location.type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
}
#endif

}  // namespace hipgen

// Kernels as arguments

HIPGEN_OVERLOAD hipFuncSetAttribute(T* kernel, hipFuncAttribute attribute, int value, None...) {
  return hipFuncSetAttribute(hipgen::entry(kernel), attribute, value);
}

HIPGEN_OVERLOAD hipFuncSetCacheConfig(T* kernel, hipFuncCache_t config, None...) {
  return hipFuncSetCacheConfig(hipgen::entry(kernel), config);
}

HIPGEN_OVERLOAD hipFuncSetSharedMemConfig(T* kernel, hipSharedMemConfig config, None...) {
  return hipFuncSetSharedMemConfig(hipgen::entry(kernel), config);
}

HIPGEN_OVERLOAD hipLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                                hipStream_t stream = nullptr, None...) {
  return hipLaunchKernel(hipgen::entry(kernel), grid, block, arguments, shared, stream);
}

// HIP has the form with six arguments.
HIPGEN_OVERLOAD hipLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                           size_t shared = 0) {
  return hipLaunchCooperativeKernel(hipgen::entry(kernel), grid, block, arguments,
                                    static_cast<unsigned>(shared), hipStream_t());
}

// Typed pointers as arguments

HIPGEN_OVERLOAD hipMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height, None...) {
  return hipMallocPitch(hipgen::untyped(pointer), pitch, width, height);
}

HIPGEN_OVERLOAD hipHostGetDevicePointer(T** device, void* host, unsigned flags, None...) {
  return hipHostGetDevicePointer(hipgen::untyped(device), host, flags);
}

// Default arguments

HIPGEN_FALLBACK inline hipError_t hipEventCreate(hipEvent_t* event, unsigned flags) {
  return hipEventCreateWithFlags(event, flags);
}

HIPGEN_FALLBACK inline hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event) {
  return hipStreamWaitEvent(stream, event, 0);
}

HIPGEN_FALLBACK inline hipError_t hipStreamGetCaptureInfo(hipStream_t stream,
                                                          hipStreamCaptureStatus* status) {
#ifdef HIPGEN_ON_NVIDIA
  return hipCUDAErrorTohipError(cudaStreamGetCaptureInfo(stream, status));
#else
  unsigned long long id;
  return hipStreamGetCaptureInfo(stream, status, &id);
#endif
}

HIPGEN_FALLBACK inline hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* format,
                                                   hipExtent extent) {
  return hipMalloc3DArray(array, format, extent, 0);
}

#ifndef HIPGEN_ON_NVIDIA
HIPGEN_FALLBACK inline hipError_t hipMallocMipmappedArray(hipMipmappedArray_t* array,
                                                          const hipChannelFormatDesc* format,
                                                          hipExtent extent, unsigned levels) {
  return hipMallocMipmappedArray(array, format, extent, levels, 0);
}
#endif

// CUDA 12's form. HIP's hipGraphInstantiate has the five arguments of CUDA 11's.
HIPGEN_FALLBACK inline hipError_t hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph,
                                                      unsigned long long flags = 0) {
#ifdef HIPGEN_ON_NVIDIA
  return hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(executable, graph, flags));
#else
  return hipGraphInstantiateWithFlags(executable, graph, flags);
#endif
}

// CUDA 12's form, which returns both results in one structure.
#ifdef HIPGEN_ON_NVIDIA
typedef cudaGraphExecUpdateResultInfo hipgen_graph_update_result;
#else
struct hipgen_graph_update_result {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
  hipGraphNode_t errorFromNode;
};
#endif

inline hipError_t hipGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                     hipgen_graph_update_result* info) {
#ifdef HIPGEN_ON_NVIDIA
  return hipCUDAErrorTohipError(cudaGraphExecUpdate(executable, graph, info));
#else
  info->errorFromNode = nullptr;
  return hipGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
#endif
}

#ifndef HIPGEN_ON_NVIDIA
// CUDA 13's forms, which take a location in place of a device's number.

HIPGEN_FALLBACK inline hipError_t hipMemPrefetchAsync(const void* memory, size_t size, hipMemLocation to,
                                                      unsigned, hipStream_t stream = nullptr) {
  return hipMemPrefetchAsync(memory, size, hipgen::device_at(to), stream);
}

HIPGEN_FALLBACK inline hipError_t hipMemAdvise(const void* memory, size_t size, hipMemoryAdvise advice,
                                               hipMemLocation location) {
  return hipMemAdvise(memory, size, advice, hipgen::device_at(location));
}

// CUDA 13's forms with a further argument, where that is null.

#define HIPGEN_WITHOUT_EDGE_DATA(name)                                                        \
  template <class Nodes, class Count>                                                         \
  inline hipError_t name(hipGraph_t graph, Nodes from, Nodes to, hipgen::null, Count count) { \
    return name(graph, from, to, count);                                                      \
  }
HIPGEN_WITHOUT_EDGE_DATA(hipGraphAddDependencies)
HIPGEN_WITHOUT_EDGE_DATA(hipGraphRemoveDependencies)
HIPGEN_WITHOUT_EDGE_DATA(hipGraphGetEdges)
#undef HIPGEN_WITHOUT_EDGE_DATA

// The forms that also give the graph.
HIPGEN_FALLBACK inline hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status,
                                                          unsigned long long* id, hipGraph_t* graph,
                                                          const hipGraphNode_t** nodes = nullptr,
                                                          size_t* count = nullptr) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
}

HIPGEN_FALLBACK inline hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status,
                                                          unsigned long long* id, hipGraph_t* graph,
                                                          const hipGraphNode_t** nodes, hipgen::null,
                                                          size_t* count) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
}

// A device variable itself, in place of its address.

HIPGEN_OVERLOAD hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t* node, hipGraph_t graph,
                                              const hipGraphNode_t* after, size_t count, const T& symbol,
                                              const void* from, size_t size, size_t offset,
                                              hipMemcpyKind kind, None...) {
  return hipGraphAddMemcpyNodeToSymbol(node, graph, after, count, (const void*)&symbol, from, size, offset,
                                       kind);
}

HIPGEN_OVERLOAD hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t* node, hipGraph_t graph,
                                                const hipGraphNode_t* after, size_t count, void* to,
                                                const T& symbol, size_t size, size_t offset,
                                                hipMemcpyKind kind, None...) {
  return hipGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, (const void*)&symbol, size, offset,
                                         kind);
}
#endif

// HIP before 7 takes the source of a copy as a plain void*.
#if HIP_VERSION_MAJOR < 7
HIPGEN_OVERLOAD hipMemcpyHtoD(hipDeviceptr_t to, const T* from, size_t size, None...) {
  return hipMemcpyHtoD(to, const_cast<void*>(static_cast<const void*>(from)), size);
}

HIPGEN_OVERLOAD hipMemcpyHtoDAsync(hipDeviceptr_t to, const T* from, size_t size, hipStream_t stream,
                                   None...) {
  return hipMemcpyHtoDAsync(to, const_cast<void*>(static_cast<const void*>(from)), size, stream);
}
#endif

#undef HIPGEN_OVERLOAD

#endif
#endif
