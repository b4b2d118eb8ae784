// The errors of runtime calls in device code: each thread's last one, and their names.
#ifndef HIPGEN_DEVICE_RUNTIME_ERRORS_H
#define HIPGEN_DEVICE_RUNTIME_ERRORS_H

#include "../math/atomics.h"

#ifdef HIPGEN_AMD_COMPILER

// Clang 15 has no built-in for this, the launch's number within its queue.
extern "C" __device__ unsigned long long hipgen_dispatch_id() __asm("llvm.amdgcn.dispatch.id");

namespace hipgen {

// A GPU has no thread-local storage, and nothing initialises shared memory. So a word there holds the errors
// of eight threads and a check of their launch and block. A word that fails the check holds no error.
class last_error {
 public:
  enum kind : unsigned { none, invalid_value, out_of_memory, invalid_direction };

  __device__ static hipError_t peek() {
    return status(own_part(__hip_atomic_load(word(), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)));
  }

  __device__ static hipError_t set(kind error) {
    atomic_update<__HIP_MEMORY_SCOPE_WORKGROUP>(
        word(), [=](bits old) { return (checked(old) & ~(bits(3) << shift())) | bits(error) << shift(); });
    return status(error);
  }

 private:
  using bits = unsigned long long;

  __device__ static unsigned thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static unsigned shift() { return thread() % 8 * 2; }
  __device__ static bits* word() {
    __shared__ bits words[1024 / 8];
    return words + thread() / 8;
  }

  __device__ static bits checked(bits value) {
    const bits parts[] = {bits(__builtin_amdgcn_dispatch_ptr()), hipgen_dispatch_id(), blockIdx.x, blockIdx.y,
                          blockIdx.z};
    bits check = 0;
    for (bits part : parts) check = ((check ^ check >> 29) + part) * 0x9e3779b97f4a7c15ull;
    return (value ^ check) >> 16 == 0 ? value : check >> 16 << 16;
  }
  __device__ static kind own_part(bits value) { return kind(checked(value) >> shift() & 3); }

  __device__ static hipError_t status(kind error) {
    const hipError_t statuses[] = {hipSuccess, hipErrorInvalidValue, hipErrorOutOfMemory,
                                   hipErrorInvalidMemcpyDirection};
    return statuses[error];
  }
};

}  // namespace hipgen

__device__ inline hipError_t hipPeekAtLastError() { return hipgen::last_error::peek(); }

__device__ inline hipError_t hipGetLastError() {
  const hipError_t status = hipgen::last_error::peek();
  if (status != hipSuccess) hipgen::last_error::set(hipgen::last_error::none);
  return status;
}

__device__ inline const char* hipGetErrorName(hipError_t status) {
#define HIPGEN_NAME(name) \
  case hipError##name: return "hipError" #name;
  switch (status) {
    case hipSuccess: return "hipSuccess";
    HIPGEN_NAME(InvalidValue) HIPGEN_NAME(OutOfMemory) HIPGEN_NAME(NotInitialized)
    HIPGEN_NAME(Deinitialized) HIPGEN_NAME(ProfilerDisabled) HIPGEN_NAME(ProfilerNotInitialized)
    HIPGEN_NAME(ProfilerAlreadyStarted) HIPGEN_NAME(ProfilerAlreadyStopped)
    HIPGEN_NAME(InvalidConfiguration) HIPGEN_NAME(InvalidPitchValue) HIPGEN_NAME(InvalidSymbol)
    HIPGEN_NAME(InvalidDevicePointer) HIPGEN_NAME(InvalidMemcpyDirection) HIPGEN_NAME(InsufficientDriver)
    HIPGEN_NAME(MissingConfiguration) HIPGEN_NAME(PriorLaunchFailure) HIPGEN_NAME(InvalidDeviceFunction)
    HIPGEN_NAME(NoDevice) HIPGEN_NAME(InvalidDevice) HIPGEN_NAME(InvalidImage) HIPGEN_NAME(InvalidContext)
    HIPGEN_NAME(ContextAlreadyCurrent) HIPGEN_NAME(MapFailed) HIPGEN_NAME(UnmapFailed)
    HIPGEN_NAME(ArrayIsMapped) HIPGEN_NAME(AlreadyMapped) HIPGEN_NAME(NoBinaryForGpu)
    HIPGEN_NAME(AlreadyAcquired) HIPGEN_NAME(NotMapped) HIPGEN_NAME(NotMappedAsArray)
    HIPGEN_NAME(NotMappedAsPointer) HIPGEN_NAME(ECCNotCorrectable) HIPGEN_NAME(UnsupportedLimit)
    HIPGEN_NAME(ContextAlreadyInUse) HIPGEN_NAME(PeerAccessUnsupported) HIPGEN_NAME(InvalidKernelFile)
    HIPGEN_NAME(InvalidGraphicsContext) HIPGEN_NAME(InvalidSource) HIPGEN_NAME(FileNotFound)
    HIPGEN_NAME(SharedObjectSymbolNotFound) HIPGEN_NAME(SharedObjectInitFailed)
    HIPGEN_NAME(OperatingSystem) HIPGEN_NAME(InvalidHandle) HIPGEN_NAME(IllegalState)
    HIPGEN_NAME(NotFound) HIPGEN_NAME(NotReady) HIPGEN_NAME(IllegalAddress)
    HIPGEN_NAME(LaunchOutOfResources) HIPGEN_NAME(LaunchTimeOut) HIPGEN_NAME(PeerAccessAlreadyEnabled)
    HIPGEN_NAME(PeerAccessNotEnabled) HIPGEN_NAME(SetOnActiveProcess) HIPGEN_NAME(ContextIsDestroyed)
    HIPGEN_NAME(Assert) HIPGEN_NAME(HostMemoryAlreadyRegistered) HIPGEN_NAME(HostMemoryNotRegistered)
    HIPGEN_NAME(LaunchFailure) HIPGEN_NAME(CooperativeLaunchTooLarge) HIPGEN_NAME(NotSupported)
    HIPGEN_NAME(StreamCaptureUnsupported) HIPGEN_NAME(StreamCaptureInvalidated)
    HIPGEN_NAME(StreamCaptureMerge) HIPGEN_NAME(StreamCaptureUnmatched) HIPGEN_NAME(StreamCaptureUnjoined)
    HIPGEN_NAME(StreamCaptureIsolation) HIPGEN_NAME(StreamCaptureImplicit) HIPGEN_NAME(CapturedEvent)
    HIPGEN_NAME(StreamCaptureWrongThread) HIPGEN_NAME(GraphExecUpdateFailure) HIPGEN_NAME(RuntimeMemory)
    HIPGEN_NAME(RuntimeOther)
    default: return "hipErrorUnknown";
  }
#undef HIPGEN_NAME
}

// The errors that arise in device code have the host's text, and the others their name.
__device__ inline const char* hipGetErrorString(hipError_t status) {
  switch (status) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorInvalidMemcpyDirection: return "invalid copy direction for memcpy";
    default: return hipGetErrorName(status);
  }
}

#endif
#endif
