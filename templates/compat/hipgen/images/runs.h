/* Copies of a run of bytes that goes on in an array's next rows. For C and C++.

   HIP's are right only for a whole array. Of a part they copy other bytes or none, and report success. So a
   run is copied as rectangles: the rest of its first row, its whole rows, and the start of its last. */
#ifndef HIPGEN_IMAGE_RUNS_H
#define HIPGEN_IMAGE_RUNS_H

#include "copies.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_memcpy_to_array hipMemcpyToArray
#define hipgen_memcpy_from_array hipMemcpyFromArray
#define hipgen_memcpy_to_array_async(...) hipCUDAErrorTohipError(cudaMemcpyToArrayAsync(__VA_ARGS__))
#define hipgen_memcpy_from_array_async(...) hipCUDAErrorTohipError(cudaMemcpyFromArrayAsync(__VA_ARGS__))

#else

/* One of `to` and `from` is null, and stands for the array. A null `stream` makes the copy wait. */
static __inline__ hipError_t hipgen_copy_run(hipArray_t array, size_t x, size_t y, char* to, const char* from,
                                             size_t bytes, hipMemcpyKind kind, const hipStream_t* stream) {
  struct hipChannelFormatDesc format;
  struct hipExtent extent;
  size_t row, done, width, height;
  hipError_t status = hipgen_array_get_info(&format, &extent, NULL, array);
  if (status != hipSuccess || !bytes) return status;
  row = extent.width * hipgen_texel_bytes(format);
  if ((!to && !from) || x >= row) return hipgen_invalid_value();
  for (done = 0; done < bytes && status == hipSuccess; done += width * height, x = 0, y += height) {
    width = bytes - done < row - x ? bytes - done : row - x;
    height = width == row ? (bytes - done) / row : 1;
    if (to && stream)
      status = hipgen_memcpy_2d_from_array_async(to + done, width, array, x, y, width, height, kind, *stream);
    else if (to)
      status = hipgen_memcpy_2d_from_array(to + done, width, array, x, y, width, height, kind);
    else if (stream)
      status = hipgen_memcpy_2d_to_array_async(array, x, y, from + done, width, width, height, kind, *stream);
    else
      status = hipgen_memcpy_2d_to_array(array, x, y, from + done, width, width, height, kind);
  }
  return status;
}

static __inline__ hipError_t hipgen_memcpy_to_array(hipArray_t to, size_t x, size_t y, const void* from,
                                                    size_t bytes, hipMemcpyKind kind) {
  return hipgen_copy_run(to, x, y, NULL, (const char*)from, bytes, kind, NULL);
}

static __inline__ hipError_t hipgen_memcpy_to_array_async(hipArray_t to, size_t x, size_t y, const void* from,
                                                          size_t bytes, hipMemcpyKind kind,
                                                          hipStream_t stream HIPGEN_DEFAULT(0)) {
  return hipgen_copy_run(to, x, y, NULL, (const char*)from, bytes, kind, &stream);
}

static __inline__ hipError_t hipgen_memcpy_from_array(void* to, hipArray_const_t from, size_t x, size_t y,
                                                      size_t bytes, hipMemcpyKind kind) {
  return hipgen_copy_run((hipArray_t)from, x, y, (char*)to, NULL, bytes, kind, NULL);
}

static __inline__ hipError_t hipgen_memcpy_from_array_async(void* to, hipArray_const_t from, size_t x,
                                                            size_t y, size_t bytes, hipMemcpyKind kind,
                                                            hipStream_t stream HIPGEN_DEFAULT(0)) {
  return hipgen_copy_run((hipArray_t)from, x, y, (char*)to, NULL, bytes, kind, &stream);
}

#endif
#endif
