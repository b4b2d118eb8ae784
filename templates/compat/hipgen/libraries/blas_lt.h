// What cuBLASLt takes and hipBLASLt does not: hints for NVIDIA's kernels, and a cuBLAS handle.
#ifndef HIPGEN_BLAS_LT_H
#define HIPGEN_BLAS_LT_H

#include "blas.h"

#if defined(__cplusplus) && __has_include(<hipblaslt/hipblaslt.h>)
#include <hipblaslt/hipblaslt.h>

#include <cstring>
#include <map>
#include <mutex>

namespace hipgen {
namespace blas_lt {

// The attributes that hipBLASLt lacks have a type of their own, so they reach the overloads below.
enum extra_attribute { hint, scale_type, compute_type };

struct operation_types {
  hipblasComputeType_t compute;
  hipDataType scale;
};

struct records {
  std::mutex mutex;
  // For each handle that the program uses, the hipBLASLt handle that serves it.
  std::map<void*, hipblasLtHandle_t> handles;
  std::map<hipblasLtMatmulDesc_t, operation_types> operations;
};

// It is never destroyed, because a program may free its handles in a destructor that runs later.
inline records& shared() {
  static records* const all = new records;
  return *all;
}

// cuBLASLt takes a cuBLAS handle in place of its own. Such a handle gets a companion at its first use.
inline hipblasLtHandle_t own_handle(void* handle) {
  const std::lock_guard<std::mutex> lock(shared().mutex);
  hipblasLtHandle_t& own = shared().handles[handle];
  if (handle && !own && hipblasLtCreate(&own) != HIPBLAS_STATUS_SUCCESS) own = nullptr;
  return own;
}

inline operation_types types_of(hipblasLtMatmulDesc_t operation) {
  const std::lock_guard<std::mutex> lock(shared().mutex);
  return shared().operations[operation];
}

}  // namespace blas_lt
}  // namespace hipgen

inline hipblasStatus_t hipgen_blas_lt_create(hipblasLtHandle_t* handle) {
  const hipblasStatus_t status = hipblasLtCreate(handle);
  const std::lock_guard<std::mutex> lock(hipgen::blas_lt::shared().mutex);
  if (status == HIPBLAS_STATUS_SUCCESS) hipgen::blas_lt::shared().handles[*handle] = *handle;
  return status;
}

inline hipblasStatus_t hipgen_blas_lt_destroy(hipblasLtHandle_t handle) {
  const std::lock_guard<std::mutex> lock(hipgen::blas_lt::shared().mutex);
  hipgen::blas_lt::shared().handles.erase(handle);
  return hipblasLtDestroy(handle);
}

inline hipblasStatus_t hipgen_blas_lt_matmul(void* handle, hipblasLtMatmulDesc_t operation, const void* alpha,
                                             const void* a, hipblasLtMatrixLayout_t a_layout, const void* b,
                                             hipblasLtMatrixLayout_t b_layout, const void* beta,
                                             const void* c, hipblasLtMatrixLayout_t c_layout, void* d,
                                             hipblasLtMatrixLayout_t d_layout,
                                             const hipblasLtMatmulAlgo_t* algorithm, void* workspace,
                                             size_t workspace_size, hipStream_t stream) {
  // cuBLASLt needs no C when beta is zero, and hipBLASLt then does not read the one that it demands.
  return hipblasLtMatmul(hipgen::blas_lt::own_handle(handle), operation, alpha, a, a_layout, b, b_layout,
                         beta, c ? c : d, c_layout ? c_layout : d_layout, d, d_layout, algorithm, workspace,
                         workspace_size, stream);
}

inline hipblasStatus_t hipgen_blas_lt_heuristic(void* handle, hipblasLtMatmulDesc_t operation,
                                                hipblasLtMatrixLayout_t a_layout,
                                                hipblasLtMatrixLayout_t b_layout,
                                                hipblasLtMatrixLayout_t c_layout,
                                                hipblasLtMatrixLayout_t d_layout,
                                                hipblasLtMatmulPreference_t preference, int wanted,
                                                hipblasLtMatmulHeuristicResult_t* results, int* found) {
  return hipblasLtMatmulAlgoGetHeuristic(hipgen::blas_lt::own_handle(handle), operation, a_layout, b_layout,
                                         c_layout ? c_layout : d_layout, d_layout, preference, wanted,
                                         results, found);
}

inline hipblasStatus_t hipgen_blas_lt_transform(void* handle, hipblasLtMatrixTransformDesc_t transform,
                                                const void* alpha, const void* a,
                                                hipblasLtMatrixLayout_t a_layout, const void* beta,
                                                const void* b, hipblasLtMatrixLayout_t b_layout, void* c,
                                                hipblasLtMatrixLayout_t c_layout, hipStream_t stream) {
  return hipblasLtMatrixTransform(hipgen::blas_lt::own_handle(handle), transform, alpha, a, a_layout, beta, b,
                                  b_layout, c, c_layout, stream);
}

inline hipblasStatus_t hipgen_blas_lt_create_operation(hipblasLtMatmulDesc_t* operation,
                                                       hipblasComputeType_t compute, hipDataType scale) {
  const hipblasStatus_t status = hipblasLtMatmulDescCreate(operation, hipgen_blas_plain_type(compute), scale);
  const std::lock_guard<std::mutex> lock(hipgen::blas_lt::shared().mutex);
  if (status == HIPBLAS_STATUS_SUCCESS) hipgen::blas_lt::shared().operations[*operation] = {compute, scale};
  return status;
}

inline hipblasStatus_t hipgen_blas_lt_destroy_operation(hipblasLtMatmulDesc_t operation) {
  const std::lock_guard<std::mutex> lock(hipgen::blas_lt::shared().mutex);
  hipgen::blas_lt::shared().operations.erase(operation);
  return hipblasLtMatmulDescDestroy(operation);
}

// hipBLASLt fixes both types when an operation is made, so setting one can only confirm it.
inline hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t operation,
                                                       hipgen::blas_lt::extra_attribute attribute,
                                                       const void* value, size_t size) {
  if (attribute == hipgen::blas_lt::hint) return HIPBLAS_STATUS_SUCCESS;
  int wanted = 0;
  if (!value || size != sizeof wanted) return HIPBLAS_STATUS_INVALID_VALUE;
  std::memcpy(&wanted, value, size);
  const hipgen::blas_lt::operation_types types = hipgen::blas_lt::types_of(operation);
  const bool is_same =
      attribute == hipgen::blas_lt::scale_type
          ? wanted == types.scale
          : hipgen_blas_plain_type(hipblasComputeType_t(wanted)) == hipgen_blas_plain_type(types.compute);
  return is_same ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED;
}

inline hipblasStatus_t hipblasLtMatmulDescGetAttribute(hipblasLtMatmulDesc_t operation,
                                                       hipgen::blas_lt::extra_attribute attribute,
                                                       void* value, size_t size, size_t* written) {
  if (attribute == hipgen::blas_lt::hint) return HIPBLAS_STATUS_NOT_SUPPORTED;
  const hipgen::blas_lt::operation_types types = hipgen::blas_lt::types_of(operation);
  const int type = attribute == hipgen::blas_lt::scale_type ? int(types.scale) : int(types.compute);
  if (written) *written = sizeof type;
  if (size == 0 && written) return HIPBLAS_STATUS_SUCCESS;
  if (!value || size != sizeof type) return HIPBLAS_STATUS_INVALID_VALUE;
  std::memcpy(value, &type, size);
  return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t hipblasLtMatmulPreferenceSetAttribute(hipblasLtMatmulPreference_t,
                                                             hipgen::blas_lt::extra_attribute, const void*,
                                                             size_t) {
  return HIPBLAS_STATUS_SUCCESS;
}

inline size_t hipgen_blas_lt_version() { return HIPGEN_CUBLAS_VERSION; }

#endif
#endif
