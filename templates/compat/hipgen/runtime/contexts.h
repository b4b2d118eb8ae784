/* The driver's contexts. For C and C++.

   A HIP context is only a name for a device, and all contexts of a device share its memory. HIP's own
   calls neither switch to the device of a new context nor back when one is popped, and several only
   return an error. */
#ifndef HIPGEN_CONTEXTS_H
#define HIPGEN_CONTEXTS_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA

#define HIPGEN_DRIVER_CALL(call) hipCUResultTohipError(call)
#define hipgen_context_create(...) HIPGEN_DRIVER_CALL(cuCtxCreate(__VA_ARGS__))
#define hipgen_context_destroy(...) HIPGEN_DRIVER_CALL(cuCtxDestroy(__VA_ARGS__))
#define hipgen_context_push(...) HIPGEN_DRIVER_CALL(cuCtxPushCurrent(__VA_ARGS__))
#define hipgen_context_pop(...) HIPGEN_DRIVER_CALL(cuCtxPopCurrent(__VA_ARGS__))
#define hipgen_context_get_current(...) HIPGEN_DRIVER_CALL(cuCtxGetCurrent(__VA_ARGS__))
#define hipgen_context_set_current(...) HIPGEN_DRIVER_CALL(cuCtxSetCurrent(__VA_ARGS__))
#define hipgen_context_set_flags(...) HIPGEN_DRIVER_CALL(cuCtxSetFlags(__VA_ARGS__))
#define hipgen_context_attach(...) HIPGEN_DRIVER_CALL(cuCtxAttach(__VA_ARGS__))
#define hipgen_context_detach(...) HIPGEN_DRIVER_CALL(cuCtxDetach(__VA_ARGS__))
#define hipgen_context_get_api_version(...) HIPGEN_DRIVER_CALL(cuCtxGetApiVersion(__VA_ARGS__))
#define hipgen_context_get_id(...) HIPGEN_DRIVER_CALL(cuCtxGetId(__VA_ARGS__))
#define hipgen_context_enable_peer(...) HIPGEN_DRIVER_CALL(cuCtxEnablePeerAccess(__VA_ARGS__))
#define hipgen_context_disable_peer(...) HIPGEN_DRIVER_CALL(cuCtxDisablePeerAccess(__VA_ARGS__))
#define hipgen_context_get_device(...) HIPGEN_DRIVER_CALL(cuCtxGetDevice(__VA_ARGS__))
#define hipgen_primary_context_retain(...) HIPGEN_DRIVER_CALL(cuDevicePrimaryCtxRetain(__VA_ARGS__))
#define hipgen_primary_context_release(...) HIPGEN_DRIVER_CALL(cuDevicePrimaryCtxRelease(__VA_ARGS__))
#define hipgen_primary_context_reset(...) HIPGEN_DRIVER_CALL(cuDevicePrimaryCtxReset(__VA_ARGS__))
#define hipgen_primary_context_get_state(...) HIPGEN_DRIVER_CALL(cuDevicePrimaryCtxGetState(__VA_ARGS__))
#define hipgen_primary_context_set_flags(...) HIPGEN_DRIVER_CALL(cuDevicePrimaryCtxSetFlags(__VA_ARGS__))
#define hipgen_stream_get_context(...) HIPGEN_DRIVER_CALL(cuStreamGetCtx(__VA_ARGS__))
#define hipgen_memcpy_between_contexts(...) HIPGEN_DRIVER_CALL(cuMemcpyPeer(__VA_ARGS__))
#define hipgen_memcpy_between_contexts_async(...) HIPGEN_DRIVER_CALL(cuMemcpyPeerAsync(__VA_ARGS__))

#else

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* The devices that were current before each push. All files of a program share this weak definition. */
enum { hipgen_context_stack_size = 64 };
struct hipgen_context_stack {
  int depth;
  int devices[hipgen_context_stack_size];
};
__attribute__((weak)) __thread struct hipgen_context_stack hipgen_contexts;

static __inline__ hipError_t hipgen_device_of_context(int* device, hipCtx_t context) {
  int count = 0;
  hipError_t status = hipGetDeviceCount(&count);
  for (*device = 0; status == hipSuccess && *device < count; ++*device) {
    hipCtx_t primary = NULL;
    status = hipDevicePrimaryCtxRetain(&primary, *device);
    if (status == hipSuccess) status = hipDevicePrimaryCtxRelease(*device);
    if (primary == context) return status;
  }
  return status == hipSuccess ? hipErrorInvalidContext : status;
}

/* HIP deprecates these and CUDA does not, so a direct call would stop a build with -Werror. */

static __inline__ hipError_t hipgen_context_get_current(hipCtx_t* context) {
  return hipCtxGetCurrent(context);
}

static __inline__ hipError_t hipgen_context_get_device(hipDevice_t* device) {
  return hipCtxGetDevice(device);
}

static __inline__ hipError_t hipgen_primary_context_retain(hipCtx_t* context, hipDevice_t device) {
  return hipDevicePrimaryCtxRetain(context, device);
}

static __inline__ hipError_t hipgen_primary_context_release(hipDevice_t device) {
  return hipDevicePrimaryCtxRelease(device);
}

static __inline__ hipError_t hipgen_primary_context_reset(hipDevice_t device) {
  return hipDevicePrimaryCtxReset(device);
}

static __inline__ hipError_t hipgen_primary_context_get_state(hipDevice_t device, unsigned* flags,
                                                              int* active) {
  return hipDevicePrimaryCtxGetState(device, flags, active);
}

static __inline__ hipError_t hipgen_context_push(hipCtx_t context) {
  int device = 0, before = 0;
  hipError_t status = hipgen_device_of_context(&device, context);
  if (status == hipSuccess) status = hipGetDevice(&before);
  if (status == hipSuccess) status = hipSetDevice(device);
  /* A program that pushes and never pops overwrites its oldest entries. */
  if (status == hipSuccess)
    hipgen_contexts.devices[hipgen_contexts.depth++ % hipgen_context_stack_size] = before;
  return status;
}

static __inline__ hipError_t hipgen_context_pop(hipCtx_t* popped) {
  const hipError_t status = popped ? hipCtxGetCurrent(popped) : hipSuccess;
  if (status != hipSuccess || hipgen_contexts.depth == 0) return status;
  return hipSetDevice(hipgen_contexts.devices[--hipgen_contexts.depth % hipgen_context_stack_size]);
}

static __inline__ hipError_t hipgen_context_set_current(hipCtx_t context) {
  int device = 0;
  hipError_t status;
  if (!context) return hipgen_context_pop(NULL);
  status = hipgen_device_of_context(&device, context);
  return status == hipSuccess ? hipSetDevice(device) : status;
}

static __inline__ hipError_t hipgen_context_set_flags(unsigned flags) {
  return hipSetDeviceFlags(flags & (hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax));
}

static __inline__ hipError_t hipgen_context_create(hipCtx_t* context, unsigned flags, hipDevice_t device) {
  hipError_t status = hipDevicePrimaryCtxRetain(context, device);
  if (status == hipSuccess) status = hipgen_context_push(*context);
  return status == hipSuccess ? hipgen_context_set_flags(flags) : status;
}

static __inline__ hipError_t hipgen_context_destroy(hipCtx_t context) {
  hipCtx_t current = NULL;
  const hipError_t status = context ? hipCtxGetCurrent(&current) : hipErrorInvalidValue;
  return status == hipSuccess && current == context ? hipgen_context_pop(NULL) : status;
}

/* These count a context's users in CUDA. A device's context lives as long as the program. */

static __inline__ hipError_t hipgen_context_attach(hipCtx_t* context, unsigned flags) {
  return flags ? hipErrorInvalidValue : hipCtxGetCurrent(context);
}

static __inline__ hipError_t hipgen_context_detach(hipCtx_t context) {
  int device = 0;
  return hipgen_device_of_context(&device, context);
}

/* Every CUDA since 3.2 answers 3020. */
static __inline__ hipError_t hipgen_context_get_api_version(hipCtx_t context, unsigned* version) {
  (void)context;
  if (!version) return hipErrorInvalidValue;
  *version = 3020;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_context_get_id(hipCtx_t context, unsigned long long* id) {
  int device = 0;
  const hipError_t status = context ? hipgen_device_of_context(&device, context) : hipGetDevice(&device);
  if (status == hipSuccess) *id = (unsigned long long)device + 1;
  return status;
}

static __inline__ hipError_t hipgen_context_enable_peer(hipCtx_t peer, unsigned flags) {
  int device = 0;
  const hipError_t status = hipgen_device_of_context(&device, peer);
  return status == hipSuccess ? hipDeviceEnablePeerAccess(device, flags) : status;
}

static __inline__ hipError_t hipgen_context_disable_peer(hipCtx_t peer) {
  int device = 0;
  const hipError_t status = hipgen_device_of_context(&device, peer);
  return status == hipSuccess ? hipDeviceDisablePeerAccess(device) : status;
}

static __inline__ hipError_t hipgen_primary_context_set_flags(hipDevice_t device, unsigned flags) {
  hipCtx_t primary = NULL;
  hipError_t popped, status = hipDevicePrimaryCtxRetain(&primary, device);
  if (status == hipSuccess) status = hipgen_context_push(primary);
  if (status != hipSuccess) return status;
  status = hipgen_context_set_flags(flags);
  popped = hipgen_context_pop(NULL);
  return status == hipSuccess ? popped : status;
}

static __inline__ hipError_t hipgen_stream_get_context(hipStream_t stream, hipCtx_t* context) {
  const int device = hipGetStreamDeviceId(stream);
  return device < 0 ? hipErrorInvalidHandle : hipDevicePrimaryCtxRetain(context, device);
}

/* All devices share one address space, so an address says whose memory it is. */

static __inline__ hipError_t hipgen_memcpy_between_contexts(hipDeviceptr_t to, hipCtx_t to_context,
                                                            hipDeviceptr_t from, hipCtx_t from_context,
                                                            size_t size) {
  (void)to_context, (void)from_context;
  return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}

static __inline__ hipError_t hipgen_memcpy_between_contexts_async(hipDeviceptr_t to, hipCtx_t to_context,
                                                                  hipDeviceptr_t from, hipCtx_t from_context,
                                                                  size_t size, hipStream_t stream) {
  (void)to_context, (void)from_context;
  return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream);
}

#ifdef __cplusplus
/* CUDA 13's form, without further parameters for the context. */
static inline hipError_t hipgen_context_create(hipCtx_t* context, decltype(nullptr), unsigned flags,
                                               hipDevice_t device) {
  return hipgen_context_create(context, flags, device);
}
#endif

#pragma GCC diagnostic pop

#endif
#endif
