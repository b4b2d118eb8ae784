/* The default streams. For C and C++. */
#ifndef HIPGEN_STREAMS_H
#define HIPGEN_STREAMS_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"
#include "default_arguments.h"

/* Several of HIP's calls take its own handle for the legacy stream for an address, and crash. The null
   stream is the same stream, except where each thread has a default stream. */
#if defined(HIPGEN_ON_NVIDIA)
#define HIPGEN_LEGACY_STREAM cudaStreamLegacy
#elif !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define HIPGEN_LEGACY_STREAM ((hipStream_t)0)
#else
#define HIPGEN_LEGACY_STREAM hipStreamLegacy
#endif

/* HIP refuses the null stream here. */
static __inline__ hipError_t hipgen_stream_get_flags(hipStream_t stream, unsigned* flags) {
  if (stream || !flags) return hipStreamGetFlags(stream, flags);
  *flags = hipStreamDefault;
  return hipSuccess;
}

/* HIP's call only checks its arguments, and refuses to attach memory to the null stream. */
static __inline__ hipError_t hipgen_stream_attach_memory(hipStream_t stream, const void* memory,
                                                         size_t size HIPGEN_DEFAULT(0),
                                                         unsigned flags HIPGEN_DEFAULT(hipMemAttachSingle)) {
  return hipStreamAttachMemAsync(stream, (hipDeviceptr_t*)memory, size,
                                 stream || flags != hipMemAttachSingle ? flags : hipMemAttachGlobal);
}

#endif
