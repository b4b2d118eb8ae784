/* CUDA's arrays. One that does not suit the hardware is plain device memory, without gaps between its rows.
   For C and C++. */
#ifndef HIPGEN_IMAGE_ARRAYS_H
#define HIPGEN_IMAGE_ARRAYS_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"
#include "../runtime/default_arguments.h"
#include "../runtime/nvidia_platform.h"
#include "handles.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_malloc_array(...) hipCUDAErrorTohipError(cudaMallocArray(__VA_ARGS__))
#define hipgen_malloc_3d_array(...) hipCUDAErrorTohipError(cudaMalloc3DArray(__VA_ARGS__))
#define hipgen_array_get_info(...) hipCUDAErrorTohipError(cudaArrayGetInfo(__VA_ARGS__))
#define hipgen_free_array hipFreeArray
#define hipgen_get_channel_desc hipGetChannelDesc
#define hipgen_driver_array_create hipArrayCreate
#define hipgen_driver_array_3d_create hipArray3DCreate
#define hipgen_driver_array_destroy hipArrayDestroy
#define hipgen_driver_array_get_descriptor hipArrayGetDescriptor
#define hipgen_driver_array_3d_get_descriptor hipArray3DGetDescriptor

#else

#include "choice.h"
#include "formats.h"

struct hipgen_array {
  char* texels;
  size_t row_bytes, rows, slices;
  struct hipChannelFormatDesc format;
  struct hipExtent extent; /* As it was asked for, with 0 for a dimension that the array lacks. */
  unsigned flags;
};

/* Gives null for an array of HIP's. */
static __inline__ struct hipgen_array* hipgen_software_array(hipArray_const_t array) {
  const size_t address = (size_t)array;
  return address & HIPGEN_IN_SOFTWARE ? (struct hipgen_array*)(address - HIPGEN_IN_SOFTWARE) : NULL;
}

/* The error comes from a call of HIP's, so that it becomes the thread's last error too. */
static __inline__ hipError_t hipgen_invalid_value(void) { return hipMalloc((void**)NULL, 1); }

static __inline__ int hipgen_is_array_shape(struct hipExtent extent, unsigned flags) {
  const size_t longest = 1 << 20; /* More than CUDA allows, and little enough for the fixed point. */
  if (!extent.width || extent.width > longest || extent.height > longest || extent.depth > longest / 4)
    return 0;
  if (flags & hipArrayCubemap) {
    return extent.width == extent.height && extent.depth &&
           (flags & hipArrayLayered ? extent.depth % 6 == 0 : extent.depth == 6);
  }
  return flags & hipArrayLayered ? extent.depth != 0 : extent.height || !extent.depth;
}

static __inline__ hipError_t hipgen_make_software_array(hipArray_t* handle,
                                                        struct hipChannelFormatDesc format,
                                                        struct hipExtent extent, unsigned flags) {
  struct hipgen_array* array;
  hipError_t status;
  if (!handle || !hipgen_is_texel_format(format) || !hipgen_is_array_shape(extent, flags)) {
    return hipgen_invalid_value();
  }
  array = (struct hipgen_array*)malloc(sizeof *array);
  if (!array) return hipErrorOutOfMemory;
  array->row_bytes = extent.width * hipgen_texel_bytes(format);
  array->rows = extent.height ? extent.height : 1;
  array->slices = extent.depth ? extent.depth : 1;
  array->format = format;
  array->extent = extent;
  array->flags = flags;
  status = hipMalloc((void**)&array->texels, array->row_bytes * array->rows * array->slices);
  if (status == hipSuccess) {
    *handle = (hipArray_t)((size_t)array + HIPGEN_IN_SOFTWARE);
  } else {
    free(array);
  }
  return status;
}

static __inline__ hipError_t hipgen_malloc_3d_array(hipArray_t* array,
                                                    const struct hipChannelFormatDesc* format,
                                                    struct hipExtent extent,
                                                    unsigned flags HIPGEN_DEFAULT(0)) {
  if (!format || hipgen_array_suits_hardware(extent.depth, flags)) {
    return hipMalloc3DArray(array, format, extent, flags);
  }
  return hipgen_make_software_array(array, *format, extent, flags);
}

static __inline__ hipError_t hipgen_malloc_array(hipArray_t* array, const struct hipChannelFormatDesc* format,
                                                 size_t width, size_t height HIPGEN_DEFAULT(0),
                                                 unsigned flags HIPGEN_DEFAULT(0)) {
  if (!format || hipgen_array_suits_hardware(0, flags)) {
    return hipMallocArray(array, format, width, height, flags);
  }
  return hipgen_make_software_array(array, *format, make_hipExtent(width, height, 0), flags);
}

static __inline__ hipError_t hipgen_driver_array_3d_create(hipArray_t* array,
                                                           const HIP_ARRAY3D_DESCRIPTOR* shape) {
  if (!shape || hipgen_array_suits_hardware(shape->Depth, shape->Flags))
    return hipArray3DCreate(array, shape);
  return hipgen_make_software_array(array, hipgen_runtime_format(shape->Format, shape->NumChannels),
                                    make_hipExtent(shape->Width, shape->Height, shape->Depth), shape->Flags);
}

static __inline__ hipError_t hipgen_driver_array_create(hipArray_t* array,
                                                        const HIP_ARRAY_DESCRIPTOR* shape) {
  if (!shape || hipgen_array_suits_hardware(0, 0)) return hipArrayCreate(array, shape);
  return hipgen_make_software_array(array, hipgen_runtime_format(shape->Format, shape->NumChannels),
                                    make_hipExtent(shape->Width, shape->Height, 0), 0);
}

static __inline__ hipError_t hipgen_free_array(hipArray_t handle) {
  struct hipgen_array* const array = hipgen_software_array(handle);
  hipError_t status;
  if (!array) return handle ? hipFreeArray(handle) : hipSuccess;
  status = hipFree(array->texels);
  free(array);
  return status;
}

static __inline__ hipError_t hipgen_driver_array_destroy(hipArray_t array) {
  return hipgen_software_array(array) ? hipgen_free_array(array) : hipArrayDestroy(array);
}

static __inline__ hipError_t hipgen_array_get_info(struct hipChannelFormatDesc* format,
                                                   struct hipExtent* extent, unsigned* flags,
                                                   hipArray_t handle) {
  const struct hipgen_array* const array = hipgen_software_array(handle);
  if (array) {
    if (format) *format = array->format;
    if (extent) *extent = array->extent;
    if (flags) *flags = array->flags;
    return hipSuccess;
  }
#if HIP_VERSION >= 50600000
  return hipArrayGetInfo(format, extent, flags, handle);
#else
  /* This ROCm has no such call. It shows the array's members, which do not include the flags. */
  if (!handle) return hipgen_invalid_value();
  if (format) *format = handle->desc;
  if (extent) *extent = make_hipExtent(handle->width, handle->height, handle->depth);
  return flags ? hipErrorNotSupported : hipSuccess;
#endif
}

static __inline__ hipError_t hipgen_get_channel_desc(struct hipChannelFormatDesc* format,
                                                     hipArray_const_t array) {
  if (!format || !hipgen_software_array(array)) return hipGetChannelDesc(format, format ? array : NULL);
  *format = hipgen_software_array(array)->format;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_driver_array_3d_get_descriptor(HIP_ARRAY3D_DESCRIPTOR* shape,
                                                                   hipArray_t array) {
  struct hipChannelFormatDesc format;
  struct hipExtent extent;
  const hipError_t status =
      shape ? hipgen_array_get_info(&format, &extent, &shape->Flags, array) : hipgen_invalid_value();
  if (!shape || status != hipSuccess) return status;
  shape->Width = extent.width;
  shape->Height = extent.height;
  shape->Depth = extent.depth;
  shape->Format = hipgen_driver_format(format);
  shape->NumChannels = (unsigned)hipgen_channel_count(format);
  return status;
}

static __inline__ hipError_t hipgen_driver_array_get_descriptor(HIP_ARRAY_DESCRIPTOR* shape,
                                                                hipArray_t array) {
  HIP_ARRAY3D_DESCRIPTOR whole;
  const hipError_t status = hipgen_driver_array_3d_get_descriptor(shape ? &whole : NULL, array);
  if (!shape || status != hipSuccess) return status;
  shape->Width = whole.Width;
  shape->Height = whole.Height;
  shape->Format = whole.Format;
  shape->NumChannels = whole.NumChannels;
  return status;
}

#endif
#endif
