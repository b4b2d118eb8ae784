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
    atomic_update<__HIP_MEMORY_SCOPE_WORKGROUP>(word(), [=](bits old) {
      return (checked(old) & ~(bits(3) << shift())) | bits(error) << shift();
    });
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

// Device code can meet only these statuses, unless the host hands it another.
#define HIPGEN_STATUSES(CASE)                                                 \
  CASE(hipSuccess, "no error")                                                \
  CASE(hipErrorInvalidValue, "invalid argument")                              \
  CASE(hipErrorOutOfMemory, "out of memory")                                  \
  CASE(hipErrorInvalidMemcpyDirection, "invalid copy direction for memcpy")

__device__ inline const char* hipGetErrorName(hipError_t status) {
#define HIPGEN_NAME(error, text) status == error ? #error:
  return HIPGEN_STATUSES(HIPGEN_NAME) "hipErrorUnknown";
#undef HIPGEN_NAME
}

__device__ inline const char* hipGetErrorString(hipError_t status) {
#define HIPGEN_TEXT(error, text) status == error ? text:
  return HIPGEN_STATUSES(HIPGEN_TEXT) "unknown error";
#undef HIPGEN_TEXT
}
#undef HIPGEN_STATUSES

#endif
#endif
