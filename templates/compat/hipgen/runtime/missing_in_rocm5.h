/* Names that ROCm 5 lacks, in all or in some of its releases. For C and C++. */
#ifndef HIPGEN_OLDER_ROCM_H
#define HIPGEN_OLDER_ROCM_H

#include <hip/hip_version.h>

#include "../platform.h"

#if HIP_VERSION_MAJOR < 6
#include <hip/hip_runtime_api.h>

#ifndef HIPGEN_ON_NVIDIA
static __inline__ hipError_t hipgen_give_text(const char* text, const char** out) {
  *out = text;
  return hipSuccess;
}

#define hipDrvGetErrorName(status, out) hipgen_give_text(hipGetErrorName(status), out)
#define hipDrvGetErrorString(status, out) hipgen_give_text(hipGetErrorString(status), out)
#endif

#ifndef hipEventRecordDefault
#define hipEventRecordDefault 0
#define hipEventWaitDefault 0
#endif
#endif

#endif
