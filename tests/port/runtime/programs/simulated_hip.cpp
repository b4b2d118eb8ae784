// Stands in for HIP 6.4 on two gfx90a devices. It refuses, forgets and delays what the real runtime's
// source does, for the calls that the programs beside it make. Device memory is host memory.
#include <hip/hip_runtime_api.h>
#include <hipfft/hipfft.h>
#include <hipsolver/hipsolver.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <vector>

namespace {

struct Allocation {
  size_t size;
  bool is_managed;
};
std::map<const char*, Allocation> allocations;
std::vector<std::function<void()>> queued;
int contexts[2], current;
hipError_t last_error;

hipError_t finish(hipError_t status) {
  static const bool keeps_errors = getenv("DEBUG_HIP_7_PREVIEW") && atoi(getenv("DEBUG_HIP_7_PREVIEW"));
  if (status != hipSuccess || !keeps_errors) last_error = status;
  return status;
}

hipError_t only_if(bool is_valid) { return finish(is_valid ? hipSuccess : hipErrorInvalidValue); }

template <class T, class Value>
hipError_t give(T* result, Value value) {
  *result = (T)value;
  return finish(hipSuccess);
}

hipError_t allocate(void** pointer, size_t size, bool is_managed) {
  *pointer = calloc(1, size);
  allocations[(char*)*pointer] = {size, is_managed};
  return finish(hipSuccess);
}

}  // namespace

extern "C" {

hipError_t hipGetLastError() {
  const hipError_t status = last_error;
  last_error = hipSuccess;
  return status;
}

hipError_t hipGetDeviceCount(int* count) { return give(count, 2); }
hipError_t hipGetDevice(int* device) { return give(device, current); }
hipError_t hipSetDevice(int device) {
  return device < 2 ? give(&current, device) : finish(hipErrorInvalidDevice);
}
hipError_t hipSetDeviceFlags(unsigned) { return finish(hipSuccess); }
hipError_t hipCtxGetCurrent(hipCtx_t* context) { return give(context, &contexts[current]); }
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  return give(context, &contexts[device]);
}
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t) { return finish(hipSuccess); }
hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t) {
  return only_if(limit == hipLimitStackSize || limit == hipLimitMallocHeapSize);
}
hipError_t hipDeviceGetLimit(size_t* value, hipLimit_t limit) {
  return limit == hipLimitStackSize ? give(value, 1024) : only_if(false);
}
hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void*) {
  return give(&attributes->binaryVersion, 90);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* device, int) {
  *device = {};
  device->major = 9;
  device->warpSize = 64;
  device->maxThreadsPerMultiProcessor = 2048;
  device->maxBlocksPerMultiProcessor = 2;
  device->sharedMemPerBlock = device->sharedMemPerBlockOptin = device->maxSharedMemoryPerMultiProcessor =
      65536;
  device->sharedMemPerMultiprocessor = 104 * 65536;
  device->maxTexture2D[0] = device->maxTexture2D[1] = 16384;
  return finish(hipSuccess);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int) {
  if (attribute == hipDeviceAttributeWarpSize) return give(value, 64);
  if (attribute == hipDeviceAttributeComputeCapabilityMajor) return give(value, 9);
  if (attribute == hipDeviceAttributeMaxBlocksPerMultiProcessor) return give(value, 2);
  if (attribute == hipDeviceAttributeVirtualMemoryManagementSupported) return give(value, 1);
  return attribute == hipDeviceAttributeMaxThreadsPerMultiProcessor ? give(value, 2048) : only_if(false);
}

hipError_t hipMalloc(void** pointer, size_t size) { return allocate(pointer, size, false); }
hipError_t hipMallocManaged(void** pointer, size_t size, unsigned) {
  return size ? allocate(pointer, size, true) : only_if(false);
}
hipError_t hipFree(void* pointer) { return only_if(allocations.erase((char*)pointer)); }
hipError_t hipFreeAsync(void* pointer, hipStream_t) { return only_if(pointer); }
hipError_t hipFreeArray(hipArray_t array) { return only_if(array); }
hipError_t hipFreeMipmappedArray(hipMipmappedArray_t array) { return only_if(array); }

hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* size, hipDeviceptr_t pointer) {
  *start = pointer;
  return give(size, allocations.at((char*)pointer).size);
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  if (!pointer) return only_if(false);
  return give(&attributes->type,
              allocations.count((const char*)pointer) ? hipMemoryTypeDevice : hipMemoryTypeUnregistered);
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  const bool is_managed = allocations.at((char*)pointer).is_managed;
  if (attribute == HIP_POINTER_ATTRIBUTE_IS_MANAGED) return give((unsigned*)value, is_managed);
  return give((unsigned*)value, is_managed ? hipMemoryTypeHost : hipMemoryTypeDevice);
}

hipError_t hipGetSymbolAddress(void** address, const void* symbol) { return give(address, symbol); }
hipError_t hipGetSymbolSize(size_t* size, const void*) { return give(size, sizeof(int[4])); }
hipError_t hipMemcpyToSymbol(const void*, const void*, size_t, size_t, hipMemcpyKind kind) {
  return only_if(kind != hipMemcpyDefault);
}
hipError_t hipMemcpyFromSymbol(void*, const void*, size_t, size_t, hipMemcpyKind kind) {
  return only_if(kind != hipMemcpyDefault);
}

hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind) {
  memcpy(to, from, size);
  return finish(hipSuccess);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind, hipStream_t) {
  return hipMemcpy(to, from, size, kind);
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                            size_t height, hipMemcpyKind, hipStream_t) {
  for (size_t y = 0; y < height; ++y) {
    queued.push_back([=] { memcpy((char*)to + y * to_pitch, (const char*)from + y * from_pitch, width); });
  }
  return finish(hipSuccess);
}

hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  if (to_pitch < width || from_pitch < width) return finish(hipErrorInvalidPitchValue);
  hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, nullptr);
  return hipStreamSynchronize(nullptr);
}

hipError_t hipStreamAttachMemAsync(hipStream_t stream, void*, size_t, unsigned flags) {
  return only_if(stream || flags != hipMemAttachSingle);
}

hipError_t hipStreamSynchronize(hipStream_t) {
  for (const auto& work : queued) work();
  queued.clear();
  return finish(hipSuccess);
}

hipError_t hipDeviceSynchronize() { return hipStreamSynchronize(nullptr); }
hipError_t hipStreamIsCapturing(hipStream_t, hipStreamCaptureStatus* status) {
  return give(status, hipStreamCaptureStatusNone);
}
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode*) { return finish(hipSuccess); }

// The real one takes hipStreamLegacy for an address.
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  return stream ? give(flags, *(unsigned*)stream) : only_if(false);
}

// The only kernel is `void store(long*, long)`.
hipError_t hipLaunchKernel(const void* kernel, dim3, dim3, void** arguments, size_t, hipStream_t) {
  ((void (*)(long*, long))kernel)(*(long**)arguments[0], *(long*)arguments[1]);
  return finish(hipSuccess);
}

hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned x, unsigned y, unsigned, unsigned threads,
                                 unsigned, unsigned, unsigned, hipStream_t, void**, void** extra) {
  void* arguments[] = {extra[1], (long*)extra[1] + 1};
  if (x * y * threads == 0 || *(size_t*)extra[3] != 16) return only_if(false);
  return hipLaunchKernel(kernel, {}, {}, arguments, 0, nullptr);
}

// An allocation is its properties, and the only one that is shared has the file descriptor 7.
static hipMemGenericAllocationHandle_t exported;
hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* handle, size_t, const hipMemAllocationProp* wanted,
                        unsigned long long) {
  return give(handle, new hipMemAllocationProp(*wanted));
}
hipError_t hipMemGetAllocationPropertiesFromHandle(hipMemAllocationProp* properties,
                                                   hipMemGenericAllocationHandle_t handle) {
  return give(properties, *(hipMemAllocationProp*)handle);
}
hipError_t hipMemExportToShareableHandle(void* descriptor, hipMemGenericAllocationHandle_t handle,
                                         hipMemAllocationHandleType, unsigned long long) {
  return exported = handle, give((int*)descriptor, 7);
}
hipError_t hipMemImportFromShareableHandle(hipMemGenericAllocationHandle_t* handle, void* descriptor,
                                           hipMemAllocationHandleType) {
  return *(int*)descriptor == 7 ? give(handle, exported) : only_if(false);
}

hipsolverStatus_t hipsolverSpCreate(hipsolverSpHandle_t* handle) {
  return *handle = handle, HIPSOLVER_STATUS_SUCCESS;
}

hipError_t hipLaunchCooperativeKernel(const void*, dim3, dim3, void**, unsigned, hipStream_t) {
  return only_if(false);
}

// A plan is the count of its numbers. The transform gives only their sum, and ruins its input.
hipfftResult hipfftCreate(hipfftHandle* plan) {
  *plan = (hipfftHandle) new int(0);
  return HIPFFT_SUCCESS;
}

hipfftResult hipfftDestroy(hipfftHandle plan) {
  delete (int*)plan;
  return HIPFFT_SUCCESS;
}

hipfftResult hipfftMakePlan2d(hipfftHandle plan, int x, int y, hipfftType, size_t* work_size) {
  *(int*)plan = x * y;
  *work_size = 0;
  return HIPFFT_SUCCESS;
}

hipfftResult hipfftMakePlan1d(hipfftHandle plan, int x, hipfftType type, int batch, size_t* work_size) {
  return hipfftMakePlan2d(plan, x, batch, type, work_size);
}

hipfftResult hipfftSetAutoAllocation(hipfftHandle, int) { return HIPFFT_SUCCESS; }
hipfftResult hipfftSetWorkArea(hipfftHandle, void*) { return HIPFFT_SUCCESS; }

hipfftResult hipfftExecR2C(hipfftHandle plan, hipfftReal* input, hipfftComplex* output) {
  output->x = 0;
  for (int i = 0; i < *(int*)plan; ++i) {
    output->x += input[i];
    input[i] = -1;
  }
  return HIPFFT_SUCCESS;
}
}
