/* Copies of rectangles. For C and C++.

   CUDA has read pageable host memory when an asynchronous copy returns, so programs free or refill it at
   once. HIP does the same for linear copies, but reads a rectangle later. So these wait for the copy. */
#ifndef HIPGEN_PITCHED_COPIES_H
#define HIPGEN_PITCHED_COPIES_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"
#include "default_arguments.h"

static __inline__ int hipgen_is_pageable(const void* memory) {
#ifdef HIPGEN_ON_NVIDIA
  (void)memory;
  return 0;
#else
  hipPointerAttribute_t attributes;
  if (!memory) return 0;
#if HIP_VERSION_MAJOR >= 6
  return hipPointerGetAttributes(&attributes, memory) == hipSuccess &&
         attributes.type == hipMemoryTypeUnregistered;
#else
  return hipPointerGetAttributes(&attributes, memory) != hipSuccess;
#endif
#endif
}

/* A captured copy reads its source when the graph runs, in CUDA too. */
static __inline__ hipError_t hipgen_finish_reading(int is_pageable, hipError_t copied, hipStream_t stream) {
#ifdef HIPGEN_ON_NVIDIA /* where HIP declares hipStreamIsCapturing for nvcc alone */
  (void)is_pageable, (void)stream;
  return copied;
#else
  hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
  hipError_t status;
  if (!is_pageable || copied != hipSuccess) return copied;
  status = hipStreamIsCapturing(stream, &capture);
  return status == hipSuccess && capture == hipStreamCaptureStatusNone ? hipStreamSynchronize(stream)
                                                                       : status;
#endif
}

/* CUDA does not look at the pitch of a single row. HIP refuses one that is too small. */
static __inline__ size_t hipgen_pitch(size_t pitch, size_t width, size_t height) {
  return height == 1 ? width : pitch;
}

static __inline__ hipError_t hipgen_memcpy_2d(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                              size_t width, size_t height, hipMemcpyKind kind) {
  return hipMemcpy2D(to, hipgen_pitch(to_pitch, width, height), from, hipgen_pitch(from_pitch, width, height),
                     width, height, kind);
}

static __inline__ hipError_t hipgen_memcpy_2d_async(void* to, size_t to_pitch, const void* from,
                                                    size_t from_pitch, size_t width, size_t height,
                                                    hipMemcpyKind kind,
                                                    hipStream_t stream HIPGEN_DEFAULT(0)) {
  const int is_pageable = hipgen_is_pageable(from);
  return hipgen_finish_reading(
      is_pageable,
      hipMemcpy2DAsync(to, hipgen_pitch(to_pitch, width, height), from,
                       hipgen_pitch(from_pitch, width, height), width, height, kind, stream),
      stream);
}

#endif
