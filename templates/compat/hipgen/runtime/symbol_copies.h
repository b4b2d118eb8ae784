/* Copies to and from a device variable. HIP's refuse cudaMemcpyDefault, lack some default arguments, and
   take no variable in place of its address where each thread has a default stream. For C and C++. */
#ifndef HIPGEN_SYMBOL_COPIES_H
#define HIPGEN_SYMBOL_COPIES_H

#include <hip/hip_runtime_api.h>

#include "default_arguments.h"

/* The address of `size` bytes at `offset` in a variable, if they lie inside it. */
static __inline__ hipError_t hipgen_address_in_symbol(void** address, const void* symbol, size_t size,
                                                      size_t offset) {
  size_t whole = 0;
  hipError_t status = hipGetSymbolSize(&whole, symbol);
  if (status == hipSuccess) status = hipGetSymbolAddress(address, symbol);
  if (status != hipSuccess) return status;
  if (offset > whole || size > whole - offset) return hipErrorInvalidValue;
  *address = (char*)*address + offset;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_memcpy_to_symbol(
    const void* symbol, const void* from, size_t size, size_t offset HIPGEN_DEFAULT(0),
    hipMemcpyKind kind HIPGEN_DEFAULT(hipMemcpyHostToDevice)) {
  void* to = NULL;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyToSymbol(symbol, from, size, offset, kind);
  status = hipgen_address_in_symbol(&to, symbol, size, offset);
  return status == hipSuccess ? hipMemcpy(to, from, size, kind) : status;
}

static __inline__ hipError_t hipgen_memcpy_from_symbol(
    void* to, const void* symbol, size_t size, size_t offset HIPGEN_DEFAULT(0),
    hipMemcpyKind kind HIPGEN_DEFAULT(hipMemcpyDeviceToHost)) {
  void* from = NULL;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyFromSymbol(to, symbol, size, offset, kind);
  status = hipgen_address_in_symbol(&from, symbol, size, offset);
  return status == hipSuccess ? hipMemcpy(to, from, size, kind) : status;
}

static __inline__ hipError_t hipgen_memcpy_to_symbol_async(const void* symbol, const void* from, size_t size,
                                                           size_t offset, hipMemcpyKind kind,
                                                           hipStream_t stream HIPGEN_DEFAULT(0)) {
  void* to = NULL;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyToSymbolAsync(symbol, from, size, offset, kind, stream);
  status = hipgen_address_in_symbol(&to, symbol, size, offset);
  return status == hipSuccess ? hipMemcpyAsync(to, from, size, kind, stream) : status;
}

static __inline__ hipError_t hipgen_memcpy_from_symbol_async(void* to, const void* symbol, size_t size,
                                                             size_t offset, hipMemcpyKind kind,
                                                             hipStream_t stream HIPGEN_DEFAULT(0)) {
  void* from = NULL;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyFromSymbolAsync(to, symbol, size, offset, kind, stream);
  status = hipgen_address_in_symbol(&from, symbol, size, offset);
  return status == hipSuccess ? hipMemcpyAsync(to, from, size, kind, stream) : status;
}

#ifdef __cplusplus

template <class T>
static inline hipError_t hipgen_memcpy_to_symbol(const T& symbol, const void* from, size_t size,
                                                 size_t offset = 0,
                                                 hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipgen_memcpy_to_symbol((const void*)&symbol, from, size, offset, kind);
}

template <class T>
static inline hipError_t hipgen_memcpy_from_symbol(void* to, const T& symbol, size_t size, size_t offset = 0,
                                                   hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipgen_memcpy_from_symbol(to, (const void*)&symbol, size, offset, kind);
}

template <class T>
static inline hipError_t hipgen_memcpy_to_symbol_async(const T& symbol, const void* from, size_t size,
                                                       size_t offset = 0,
                                                       hipMemcpyKind kind = hipMemcpyHostToDevice,
                                                       hipStream_t stream = 0) {
  return hipgen_memcpy_to_symbol_async((const void*)&symbol, from, size, offset, kind, stream);
}

template <class T>
static inline hipError_t hipgen_memcpy_from_symbol_async(void* to, const T& symbol, size_t size,
                                                         size_t offset = 0,
                                                         hipMemcpyKind kind = hipMemcpyDeviceToHost,
                                                         hipStream_t stream = 0) {
  return hipgen_memcpy_from_symbol_async(to, (const void*)&symbol, size, offset, kind, stream);
}

#endif
#endif
