// Which memory a pointer leads to, and its offset there.
#ifndef HIPGEN_ADDRESS_SPACES_H
#define HIPGEN_ADDRESS_SPACES_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

// Clang 15 takes its own built-ins for these to be host functions.
extern "C" __device__ bool hipgen_is_shared(const void*) __asm("llvm.amdgcn.is.shared");
extern "C" __device__ bool hipgen_is_private(const void*) __asm("llvm.amdgcn.is.private");

HIPGEN_FALLBACK __device__ inline unsigned __isShared(const void* address) {
  return hipgen_is_shared(address);
}
HIPGEN_FALLBACK __device__ inline unsigned __isCtaShared(const void* address) {
  return hipgen_is_shared(address);
}
HIPGEN_FALLBACK __device__ inline unsigned __isLocal(const void* address) {
  return hipgen_is_private(address);
}

// On AMD's GPUs, constant memory is a part of global memory.
HIPGEN_FALLBACK __device__ inline unsigned __isGlobal(const void* address) {
  return !hipgen_is_shared(address) && !hipgen_is_private(address);
}

// `number` is the address space's in LLVM.
#define HIPGEN_ADDRESS_SPACE(name, number)                                                 \
  HIPGEN_FALLBACK __device__ inline size_t __cvta_generic_to_##name(const void* address) { \
    return (size_t)(const __attribute__((address_space(number))) char*)address;            \
  }                                                                                        \
  HIPGEN_FALLBACK __device__ inline void* __cvta_##name##_to_generic(size_t offset) {      \
    return (void*)(__attribute__((address_space(number))) char*)offset;                    \
  }
HIPGEN_ADDRESS_SPACE(global, 1)
HIPGEN_ADDRESS_SPACE(constant, 1)
HIPGEN_ADDRESS_SPACE(grid_constant, 0)  // The compiler may copy a kernel's parameter to local memory.
HIPGEN_ADDRESS_SPACE(shared, 3)
HIPGEN_ADDRESS_SPACE(local, 5)
#undef HIPGEN_ADDRESS_SPACE

// The property is a hint for NVIDIA's caches.
HIPGEN_FALLBACK __device__ inline void* __nv_associate_access_property(const void* address,
                                                                       unsigned long long) {
  return const_cast<void*>(address);
}

#endif
#endif
