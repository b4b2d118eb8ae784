// Stands for CUresult in a function that is also overloaded for cudaError_t. Both are hipError_t,
// so calls go to the cudaError_t overload wherever that is compiled.
#ifndef HIPGEN_DRIVER_STATUS_H
#define HIPGEN_DRIVER_STATUS_H

#include <hip/hip_runtime_api.h>

#ifdef __cplusplus
namespace hipgen {

struct driver_status {
  constexpr driver_status(hipError_t status) : value(status) {}
  constexpr operator hipError_t() const { return value; }
  hipError_t value;
};

}  // namespace hipgen
#define HIPGEN_DRIVER_STATUS ::hipgen::driver_status
#else
#define HIPGEN_DRIVER_STATUS hipError_t
#endif

#endif
