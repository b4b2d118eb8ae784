/* The runtime's copies to and from arrays. For an array in software, each becomes a copy of plain memory.
   For C and C++. */
#ifndef HIPGEN_IMAGE_COPIES_H
#define HIPGEN_IMAGE_COPIES_H

#include "../runtime/pitched_copies.h"
#include "arrays.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_memcpy_2d_to_array hipMemcpy2DToArray
#define hipgen_memcpy_2d_to_array_async(...) hipCUDAErrorTohipError(cudaMemcpy2DToArrayAsync(__VA_ARGS__))
#define hipgen_memcpy_2d_from_array hipMemcpy2DFromArray
#define hipgen_memcpy_2d_from_array_async(...) hipCUDAErrorTohipError(cudaMemcpy2DFromArrayAsync(__VA_ARGS__))
#define hipgen_memcpy_2d_array_to_array(...) hipCUDAErrorTohipError(cudaMemcpy2DArrayToArray(__VA_ARGS__))
#define hipgen_memcpy_3d hipMemcpy3D
#define hipgen_memcpy_3d_async(...) hipCUDAErrorTohipError(cudaMemcpy3DAsync(__VA_ARGS__))
#define hipgen_graph_add_memcpy_node hipGraphAddMemcpyNode
#define hipgen_graph_memcpy_node_set_params hipGraphMemcpyNodeSetParams
#define hipgen_graph_exec_memcpy_node_set_params hipGraphExecMemcpyNodeSetParams

#else

static __inline__ int hipgen_fits(size_t start, size_t count, size_t size) {
  return start <= size && count <= size - start;
}

/* The address of a box whose x and width count bytes. If the box reaches outside the array, this gives null,
   which HIP's copies refuse. */
static __inline__ char* hipgen_box_in(const struct hipgen_array* array, size_t x, size_t y, size_t z,
                                      size_t width, size_t height, size_t depth) {
  const int is_inside = hipgen_fits(x, width, array->row_bytes) && hipgen_fits(y, height, array->rows) &&
                        hipgen_fits(z, depth, array->slices);
  return is_inside ? array->texels + (z * array->rows + y) * array->row_bytes + x : NULL;
}

static __inline__ hipError_t hipgen_memcpy_2d_to_array(hipArray_t to, size_t x, size_t y, const void* from,
                                                       size_t pitch, size_t width, size_t height,
                                                       hipMemcpyKind kind) {
  const struct hipgen_array* const array = hipgen_software_array(to);
  if (!array) return hipMemcpy2DToArray(to, x, y, from, pitch, width, height, kind);
  return hipgen_memcpy_2d(hipgen_box_in(array, x, y, 0, width, height, 1), array->row_bytes, from, pitch,
                          width, height, kind);
}

static __inline__ hipError_t hipgen_memcpy_2d_to_array_async(hipArray_t to, size_t x, size_t y,
                                                             const void* from, size_t pitch, size_t width,
                                                             size_t height, hipMemcpyKind kind,
                                                             hipStream_t stream HIPGEN_DEFAULT(0)) {
  const struct hipgen_array* const array = hipgen_software_array(to);
  if (!array) {
    const int is_pageable = hipgen_is_pageable(from);
    return hipgen_finish_reading(
        is_pageable, hipMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, stream), stream);
  }
  return hipgen_memcpy_2d_async(hipgen_box_in(array, x, y, 0, width, height, 1), array->row_bytes, from,
                                pitch, width, height, kind, stream);
}

static __inline__ hipError_t hipgen_memcpy_2d_from_array(void* to, size_t pitch, hipArray_const_t from,
                                                         size_t x, size_t y, size_t width, size_t height,
                                                         hipMemcpyKind kind) {
  const struct hipgen_array* const array = hipgen_software_array(from);
  if (!array) return hipMemcpy2DFromArray(to, pitch, from, x, y, width, height, kind);
  return hipgen_memcpy_2d(to, pitch, hipgen_box_in(array, x, y, 0, width, height, 1), array->row_bytes, width,
                          height, kind);
}

static __inline__ hipError_t hipgen_memcpy_2d_from_array_async(void* to, size_t pitch, hipArray_const_t from,
                                                               size_t x, size_t y, size_t width,
                                                               size_t height, hipMemcpyKind kind,
                                                               hipStream_t stream HIPGEN_DEFAULT(0)) {
  const struct hipgen_array* const array = hipgen_software_array(from);
  if (!array) return hipMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, stream);
  return hipgen_memcpy_2d_async(to, pitch, hipgen_box_in(array, x, y, 0, width, height, 1), array->row_bytes,
                                width, height, kind, stream);
}

/* Turns one end of a 3D copy into plain memory, if it is an array in software. Gives the size of its texel.
 */
static __inline__ size_t hipgen_end_as_memory(hipArray_t* handle, struct hipPos* start,
                                              struct hipPitchedPtr* memory, struct hipExtent extent) {
  const struct hipgen_array* const array = hipgen_software_array(*handle);
  size_t texel;
  int is_valid;
  if (!array) return 0;
  texel = hipgen_texel_bytes(array->format);
  start->x *= texel;
  is_valid = !memory->ptr && hipgen_box_in(array, start->x, start->y, start->z, extent.width * texel,
                                           extent.height, extent.depth);
  *memory =
      make_hipPitchedPtr(is_valid ? array->texels : NULL, array->row_bytes, array->row_bytes, array->rows);
  *handle = NULL;
  return texel;
}

/* If one end is an array, CUDA counts its texels in the x of the other end too. HIP counts bytes there. */
static __inline__ int hipgen_count_bytes(hipArray_t array, struct hipPos* start, hipArray_t other) {
  struct hipChannelFormatDesc format;
  if (array || !other || !start->x) return 1;
  if (hipgen_get_channel_desc(&format, other) != hipSuccess) return 0;
  start->x *= hipgen_texel_bytes(format);
  return 1;
}

/* Fills `plain` with the same copy, but without arrays in software, and gives its address. */
static __inline__ const hipMemcpy3DParms* hipgen_plain_copy(const hipMemcpy3DParms* copy,
                                                            hipMemcpy3DParms* plain) {
  size_t from_texel, to_texel;
  if (!copy) return NULL;
  *plain = *copy;
  if (!hipgen_count_bytes(copy->srcArray, &plain->srcPos, copy->dstArray) ||
      !hipgen_count_bytes(copy->dstArray, &plain->dstPos, copy->srcArray)) {
    return NULL;
  }
  from_texel = hipgen_end_as_memory(&plain->srcArray, &plain->srcPos, &plain->srcPtr, copy->extent);
  to_texel = hipgen_end_as_memory(&plain->dstArray, &plain->dstPos, &plain->dstPtr, copy->extent);
  if (from_texel && to_texel && from_texel != to_texel) return NULL;
  /* The width counts texels as long as one end is an array. */
  if ((from_texel || to_texel) && !plain->srcArray && !plain->dstArray) {
    plain->extent.width *= from_texel ? from_texel : to_texel;
  }
  return plain;
}

static __inline__ hipError_t hipgen_memcpy_3d(const hipMemcpy3DParms* copy) {
  hipMemcpy3DParms plain;
  return hipMemcpy3D(hipgen_plain_copy(copy, &plain));
}

static __inline__ hipError_t hipgen_memcpy_3d_async(const hipMemcpy3DParms* copy,
                                                    hipStream_t stream HIPGEN_DEFAULT(0)) {
  const int is_pageable = copy && hipgen_is_pageable(copy->srcPtr.ptr);
  hipMemcpy3DParms plain;
  return hipgen_finish_reading(is_pageable, hipMemcpy3DAsync(hipgen_plain_copy(copy, &plain), stream),
                               stream);
}

static __inline__ hipError_t hipgen_memcpy_2d_array_to_array(
    hipArray_t to, size_t to_x, size_t to_y, hipArray_const_t from, size_t from_x, size_t from_y,
    size_t width, size_t height, hipMemcpyKind kind HIPGEN_DEFAULT(hipMemcpyDeviceToDevice)) {
  const struct hipgen_array* array = hipgen_software_array(from);
  hip_Memcpy2D copy;
  if (array) {
    return hipgen_memcpy_2d_to_array(to, to_x, to_y,
                                     hipgen_box_in(array, from_x, from_y, 0, width, height, 1),
                                     array->row_bytes, width, height, kind);
  }
  array = hipgen_software_array(to);
  if (array) {
    return hipMemcpy2DFromArray(hipgen_box_in(array, to_x, to_y, 0, width, height, 1), array->row_bytes, from,
                                from_x, from_y, width, height, kind);
  }
  /* Older ROCm releases have only the driver's form of this call. */
  __builtin_memset(&copy, 0, sizeof copy);
  copy.srcMemoryType = copy.dstMemoryType = hipMemoryTypeArray;
  copy.srcArray = (hipArray_t)from, copy.srcXInBytes = from_x, copy.srcY = from_y;
  copy.dstArray = to, copy.dstXInBytes = to_x, copy.dstY = to_y;
  copy.WidthInBytes = width, copy.Height = height;
  return hipMemcpyParam2D(&copy);
}

static __inline__ hipError_t hipgen_graph_add_memcpy_node(hipGraphNode_t* node, hipGraph_t graph,
                                                          const hipGraphNode_t* dependencies, size_t count,
                                                          const hipMemcpy3DParms* copy) {
  hipMemcpy3DParms plain;
  return hipGraphAddMemcpyNode(node, graph, dependencies, count, hipgen_plain_copy(copy, &plain));
}

static __inline__ hipError_t hipgen_graph_memcpy_node_set_params(hipGraphNode_t node,
                                                                 const hipMemcpy3DParms* copy) {
  hipMemcpy3DParms plain;
  return hipGraphMemcpyNodeSetParams(node, hipgen_plain_copy(copy, &plain));
}

static __inline__ hipError_t hipgen_graph_exec_memcpy_node_set_params(hipGraphExec_t graph,
                                                                      hipGraphNode_t node,
                                                                      const hipMemcpy3DParms* copy) {
  hipMemcpy3DParms plain;
  return hipGraphExecMemcpyNodeSetParams(graph, node, hipgen_plain_copy(copy, &plain) ? &plain : NULL);
}

#endif
#endif
