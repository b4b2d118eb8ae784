// The runtime's calls in device code, as overloads of the host's.
//
// Device code cannot launch a kernel on AMD, so its streams can hold only copies and fills. The calling
// thread does those at once. That is one of the orders that CUDA allows, and leaves nothing to wait for.
#ifndef HIPGEN_DEVICE_RUNTIME_CALLS_H
#define HIPGEN_DEVICE_RUNTIME_CALLS_H

#include "../version.h"
#include "errors.h"

#ifdef HIPGEN_AMD_COMPILER

namespace hipgen {

template <class T>
__device__ inline hipError_t give(T* result, T value, bool is_valid = true) {
  if (!result || !is_valid) return last_error::set(last_error::invalid_value);
  *result = value;
  return hipSuccess;
}

// A box within pitched memory.
struct box {
  hipPitchedPtr memory;
  hipPos start;

  __device__ char* row(size_t y, size_t z) const {
    return static_cast<char*>(memory.ptr) + ((start.z + z) * memory.ysize + start.y + y) * memory.pitch +
           start.x;
  }
};

template <class Action>
__device__ inline hipError_t for_each_row(hipExtent size, Action action) {
  for (size_t z = 0; z < size.depth; ++z)
    for (size_t y = 0; y < size.height; ++y) action(y, z);
  return hipSuccess;
}

__device__ inline hipError_t copy_box(box to, box from, hipExtent size, hipMemcpyKind kind) {
  if (kind != hipMemcpyDeviceToDevice && kind != hipMemcpyDefault)
    return last_error::set(last_error::invalid_direction);
  return for_each_row(
      size, [&](size_t y, size_t z) { __builtin_memcpy(to.row(y, z), from.row(y, z), size.width); });
}

}  // namespace hipgen

__device__ inline hipError_t hipgen_runtime_version(int* version) {
  return hipgen::give(version, HIPGEN_CUDA_VERSION);
}

// HIP gives the host these answers on every GPU.
__device__ inline hipError_t hipDeviceGetCacheConfig(hipFuncCache_t* preference) {
  return hipgen::give(preference, hipFuncCachePreferNone);
}
__device__ inline hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig* banks) {
  return hipgen::give(banks, hipSharedMemBankSizeFourByte);
}

template <class T>
__device__ inline hipError_t hipMalloc(T** memory, size_t size) {
  if (!memory || !size) return hipgen::last_error::set(hipgen::last_error::invalid_value);
  *memory = static_cast<T*>(malloc(size));
  return *memory ? hipSuccess : hipgen::last_error::set(hipgen::last_error::out_of_memory);
}

__device__ inline hipError_t hipFree(void* memory) {
  free(memory);
  return hipSuccess;
}

// A stream or an event has no state, so its handle need only differ from the null stream's.
__device__ inline hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return hipgen::give(stream, reinterpret_cast<hipStream_t>(8), flags <= hipStreamNonBlocking);
}
__device__ inline hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return hipgen::give(event, reinterpret_cast<hipEvent_t>(8), flags == hipEventDisableTiming);
}
__device__ inline hipError_t hipStreamDestroy(hipStream_t) { return hipSuccess; }
__device__ inline hipError_t hipEventDestroy(hipEvent_t) { return hipSuccess; }
__device__ inline hipError_t hipEventRecord(hipEvent_t, hipStream_t = 0) { return hipSuccess; }
__device__ inline hipError_t hipEventRecordWithFlags(hipEvent_t, hipStream_t = 0, unsigned = 0) {
  return hipSuccess;
}
__device__ inline hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned = 0) { return hipSuccess; }

__device__ inline hipError_t hipgen_memcpy_3d_async(const hipMemcpy3DParms* copy, hipStream_t = 0) {
  if (!copy || copy->srcArray || copy->dstArray)
    return hipgen::last_error::set(hipgen::last_error::invalid_value);
  return hipgen::copy_box({copy->dstPtr, copy->dstPos}, {copy->srcPtr, copy->srcPos}, copy->extent,
                          copy->kind);
}

__device__ inline hipError_t hipgen_memcpy_2d_async(void* to, size_t to_pitch, const void* from,
                                                    size_t from_pitch, size_t width, size_t height,
                                                    hipMemcpyKind kind, hipStream_t = 0) {
  return hipgen::copy_box({{to, to_pitch, width, height}, {}},
                          {{const_cast<void*>(from), from_pitch, width, height}, {}}, {width, height, 1},
                          kind);
}

__device__ inline hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind,
                                            hipStream_t = 0) {
  return hipgen_memcpy_2d_async(to, size, from, size, size, 1, kind);
}

__device__ inline hipError_t hipMemset3DAsync(hipPitchedPtr memory, int byte, hipExtent size,
                                              hipStream_t = 0) {
  const hipgen::box to{memory, {}};
  return hipgen::for_each_row(size,
                              [&](size_t y, size_t z) { __builtin_memset(to.row(y, z), byte, size.width); });
}

__device__ inline hipError_t hipMemset2DAsync(void* to, size_t pitch, int byte, size_t width, size_t height,
                                              hipStream_t = 0) {
  return hipMemset3DAsync({to, pitch, width, height}, byte, {width, height, 1});
}

__device__ inline hipError_t hipMemsetAsync(void* to, int byte, size_t size, hipStream_t = 0) {
  return hipMemset2DAsync(to, size, byte, size, 1);
}

#endif
#endif
