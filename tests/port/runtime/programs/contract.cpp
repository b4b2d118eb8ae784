// What CUDA's runtime and driver promise, and HIP's own calls do not keep.
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <string.h>

#include "check.h"

#ifdef __CUDACC__
__device__ int table[4];
__global__ void store(long* where, long value) { *where = value; }
#else
int table[4];
void store(long* where, long value) { *where = value; }
#endif

static void check_device() {
  int version = 0, value = 0;
  SUCCEEDS(cudaRuntimeGetVersion(&version));
  CHECK(version == CUDART_VERSION);
  SUCCEEDS(cudaDriverGetVersion(&version));
  CHECK(version >= 12000 && version < 100000);
  SUCCEEDS(cudaProfilerStart());
  SUCCEEDS(cudaProfilerStop());
  SUCCEEDS(cudaInitDevice(0, 0, 0));

  cudaDeviceProp device;
  SUCCEEDS(cudaGetDeviceProperties(&device, 0));
  CHECK(device.warpSize == 32 && device.unifiedAddressing == 1 && device.maxBlocksPerMultiProcessor >= 16);
  CHECK(device.sharedMemPerMultiprocessor < 2 * device.sharedMemPerBlockOptin);
  CHECK(device.maxTexture2DLinear[0] > 0);
  SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrComputeCapabilityMajor, 0));
  CHECK(value == device.major);
  SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlocksPerMultiprocessor, 0));
  CHECK(value == device.maxBlocksPerMultiProcessor);
  SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrTccDriver, 0));
  CHECK(value == 0);
  SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrMaxTexture2DLinearPitch, 0));
  CHECK(value == device.maxTexture2DLinear[2]);
  SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrClusterLaunch, 0));
  CHECK(value == (device.major >= 9));
  cudaFuncAttributes kernel;
  SUCCEEDS(cudaFuncGetAttributes(&kernel, store));
  CHECK(kernel.binaryVersion == 10 * device.major + device.minor);
  printf("capability %d.%d\n", device.major, device.minor);
}

static void check_limits() {
  size_t size = 0;
  SUCCEEDS(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  CHECK(size == 8 << 20);
  const cudaLimit limits[] = {cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize};
  for (cudaLimit limit : limits) {
    SUCCEEDS(cudaDeviceSetLimit(limit, 16 << 20));
    SUCCEEDS(cudaDeviceGetLimit(&size, limit));
    CHECK(size == 16 << 20);
  }
  SUCCEEDS(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
  SUCCEEDS(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
}

static void check_memory() {
  int* managed = &failures;
  SUCCEEDS(cudaMallocManaged(&managed, 0));
  CHECK(managed == nullptr);
  SUCCEEDS(cudaFreeAsync(nullptr, 0));
  SUCCEEDS(cudaFreeArray(nullptr));
  SUCCEEDS(cudaFreeMipmappedArray(nullptr));
  cudaPointerAttributes attributes;
  SUCCEEDS(cudaPointerGetAttributes(&attributes, nullptr));
  CHECK(attributes.type == cudaMemoryTypeUnregistered);

  CUmemorytype type;
  SUCCEEDS(cudaMallocManaged(&managed, 64));
  SUCCEEDS(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)managed));
  CHECK(type == CU_MEMORYTYPE_DEVICE);

  int values[2] = {5, 6}, back[4] = {};
  SUCCEEDS(cudaMemcpyToSymbol(table, values, sizeof values, sizeof(int), cudaMemcpyDefault));
  SUCCEEDS(cudaMemcpyFromSymbol(back, table, sizeof back, 0, cudaMemcpyDefault));
  CHECK(back[0] == 0 && back[1] == 5 && back[2] == 6);
  CHECK(cudaMemcpyToSymbol(table, values, sizeof values, 12, cudaMemcpyDefault) == cudaErrorInvalidValue);

  SUCCEEDS(cudaMemcpy2D(back, 0, values, 0, sizeof values, 1, cudaMemcpyDefault));
  SUCCEEDS(cudaStreamAttachMemAsync(cudaStreamLegacy, managed));

  // The source is pageable, so it may be overwritten as soon as the call returns.
  int* rows;
  SUCCEEDS(cudaMalloc((void**)&rows, sizeof values));
  SUCCEEDS(cudaMemcpy2DAsync(rows, sizeof(int), values, sizeof(int), sizeof(int), 2, cudaMemcpyHostToDevice));
  values[0] = values[1] = 0;
  SUCCEEDS(cudaStreamSynchronize(0));
  SUCCEEDS(cudaMemcpy(back, rows, sizeof values, cudaMemcpyDeviceToHost));
  CHECK(back[0] == 5 && back[1] == 6);
}

static void check_streams() {
  unsigned flags = 7;
  SUCCEEDS(cudaStreamGetFlags(0, &flags));
  CHECK(flags == cudaStreamDefault);
  SUCCEEDS(cudaStreamGetFlags(cudaStreamLegacy, &flags));

  long* stored;
  SUCCEEDS(cudaMallocManaged(&stored, sizeof *stored));
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  config.attrs = &attribute;
  config.numAttrs = 1;
  SUCCEEDS(cudaLaunchKernelEx(&config, store, stored, short(-3)));
  SUCCEEDS(cudaStreamSynchronize(0));
  CHECK(*stored == -3);
}

static void check_contexts() {
  int count = 0, device = -1;
  unsigned version = 0;
  CUcontext first, last, popped;
  SUCCEEDS(cudaGetDeviceCount(&count));
  SUCCEEDS(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  SUCCEEDS(cuCtxGetCurrent(&first));
#if CUDA_VERSION >= 13000
  SUCCEEDS(cuCtxCreate(&last, nullptr, 0, count - 1));
#else
  SUCCEEDS(cuCtxCreate(&last, 0, count - 1));
#endif
  SUCCEEDS(cudaGetDevice(&device));
  CHECK(device == count - 1);
  SUCCEEDS(cuCtxGetApiVersion(last, &version));
  CHECK(version == 3020);
  SUCCEEDS(cuCtxPopCurrent(&popped));
  CHECK(popped == last);
  SUCCEEDS(cuCtxGetCurrent(&popped));
  CHECK(popped == first);
  SUCCEEDS(cuCtxPushCurrent(last));
  SUCCEEDS(cuCtxDestroy(last));
  SUCCEEDS(cudaGetDevice(&device));
  CHECK(device == 0);
}

static void check_virtual_memory() {
  int can_share = 0, can_compress = 0, descriptor = -1;
  SUCCEEDS(
      cuDeviceGetAttribute(&can_share, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0));
  SUCCEEDS(cuDeviceGetAttribute(&can_compress, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0));
  CHECK(can_share);
  CUmemAllocationProp wanted = {}, granted = {};
  wanted.type = CU_MEM_ALLOCATION_TYPE_PINNED, wanted.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  wanted.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  wanted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  CUmemGenericAllocationHandle made, imported;
  SUCCEEDS(cuMemCreate(&made, 2 << 20, &wanted, 0));
  SUCCEEDS(cuMemGetAllocationPropertiesFromHandle(&granted, made));
  CHECK(can_compress || granted.allocFlags.compressionType == CU_MEM_ALLOCATION_COMP_NONE);
  SUCCEEDS(cuMemExportToShareableHandle(&descriptor, made, wanted.requestedHandleTypes, 0));
  SUCCEEDS(cuMemImportFromShareableHandle(&imported, (void*)(size_t)descriptor, wanted.requestedHandleTypes));
}

static void check_launch_state() {
  CUfunction function = (CUfunction)store;
#ifdef __CUDACC__
  SUCCEEDS(cudaGetFuncBySymbol(&function, (const void*)store));
#endif
  long *where, stored = 0;
  SUCCEEDS(cudaMalloc(&where, sizeof stored));
  SUCCEEDS(cuFuncSetBlockShape(function, 4, 2, 1));
  SUCCEEDS(cuFuncSetSharedSize(function, 64));
  SUCCEEDS(cuParamSetv(function, 0, &where, sizeof where));
  SUCCEEDS(cuParamSeti(function, 8, 5));
  SUCCEEDS(cuParamSetf(function, 12, 2));
  SUCCEEDS(cuParamSetSize(function, 16));
  SUCCEEDS(cuLaunchGridAsync(function, 2, 3, 0));
  SUCCEEDS(cudaMemcpy(&stored, where, sizeof stored, cudaMemcpyDeviceToHost));
  CHECK(stored == 0x4000000000000005);
  SUCCEEDS(cuParamSeti(function, 8, 6));
  SUCCEEDS(cuLaunch(function));
  SUCCEEDS(cudaMemcpy(&stored, where, sizeof stored, cudaMemcpyDeviceToHost));
  CHECK(stored == 0x4000000000000006);
  CHECK(cuParamSeti(function, 1 << 20, 0) == CUDA_ERROR_INVALID_VALUE);
}

static void check_last_error() {
  int device;
  cudaGetLastError();
  CHECK(cudaSetDevice(999) == cudaErrorInvalidDevice);
  SUCCEEDS(cudaGetDevice(&device));
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

int main() {
  check_device();
  check_limits();
  check_memory();
  check_streams();
  check_virtual_memory();
  check_launch_state();
  check_contexts();
  check_last_error();
  return failures;
}
