/* A host file that defines CUDA_API_PER_THREAD_DEFAULT_STREAM itself. For C and C++.

   The layer reads HIP's headers before the file's first line, so HIP cannot see that definition. Each of
   these names therefore looks at the macro where it is used, and picks HIP's `_spt` function if it is set.
   A .cu file gets no such help, because nvcc too reads the runtime's header before its first line. */
#ifndef HIPGEN_THREAD_STREAMS_H
#define HIPGEN_THREAD_STREAMS_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA) || defined(HIPGEN_AMD_COMPILER) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#elif __has_include(<hip/hip_runtime_api.h>)
#include <hip/hip_runtime_api.h>

#include "overloads.h"

/* A macro that is not defined expands to its own name, and only that makes a second argument here. */
#define HIPGEN_UNSET_CUDA_API_PER_THREAD_DEFAULT_STREAM ,
#define HIPGEN_THIRD(first, second, third, ...) third
#define HIPGEN_PICK(...) HIPGEN_THIRD(__VA_ARGS__)
#define HIPGEN_BY_VALUE(value, name) HIPGEN_PICK(HIPGEN_UNSET_##value, name, name##_spt, )
#define HIPGEN_BY_MACRO(macro, name) HIPGEN_BY_VALUE(macro, name)
#define HIPGEN_FOR_THREAD(name) HIPGEN_BY_MACRO(CUDA_API_PER_THREAD_DEFAULT_STREAM, name)

#ifdef __cplusplus
HIPGEN_FALLBACK inline hipError_t hipStreamWaitEvent_spt(hipStream_t stream, hipEvent_t event) {
  return hipStreamWaitEvent_spt(stream, event, 0);
}
#endif

#define hipMemcpy HIPGEN_FOR_THREAD(hipMemcpy)
#define hipMemcpy2DToArray HIPGEN_FOR_THREAD(hipMemcpy2DToArray)
#define hipMemcpy2DFromArray HIPGEN_FOR_THREAD(hipMemcpy2DFromArray)
#define hipMemcpy3D HIPGEN_FOR_THREAD(hipMemcpy3D)
#define hipMemset HIPGEN_FOR_THREAD(hipMemset)
#define hipMemset2D HIPGEN_FOR_THREAD(hipMemset2D)
#define hipMemset3D HIPGEN_FOR_THREAD(hipMemset3D)
#define hipMemcpyAsync HIPGEN_FOR_THREAD(hipMemcpyAsync)
#define hipStreamSynchronize HIPGEN_FOR_THREAD(hipStreamSynchronize)
#define hipStreamQuery HIPGEN_FOR_THREAD(hipStreamQuery)
#define hipStreamGetPriority HIPGEN_FOR_THREAD(hipStreamGetPriority)
#define hipStreamWaitEvent HIPGEN_FOR_THREAD(hipStreamWaitEvent)
#define hipEventRecord HIPGEN_FOR_THREAD(hipEventRecord)
#define hipLaunchKernel HIPGEN_FOR_THREAD(hipLaunchKernel)
#define hipLaunchCooperativeKernel HIPGEN_FOR_THREAD(hipLaunchCooperativeKernel)
#if HIP_VERSION >= 50400000
#define hipMemset3DAsync HIPGEN_FOR_THREAD(hipMemset3DAsync)
#define hipMemset2DAsync HIPGEN_FOR_THREAD(hipMemset2DAsync)
#define hipMemsetAsync HIPGEN_FOR_THREAD(hipMemsetAsync)
#define hipMemcpy2DFromArrayAsync HIPGEN_FOR_THREAD(hipMemcpy2DFromArrayAsync)
#define hipStreamAddCallback HIPGEN_FOR_THREAD(hipStreamAddCallback)
#define hipLaunchHostFunc HIPGEN_FOR_THREAD(hipLaunchHostFunc)
#define hipGraphLaunch HIPGEN_FOR_THREAD(hipGraphLaunch)
#define hipStreamBeginCapture HIPGEN_FOR_THREAD(hipStreamBeginCapture)
#define hipStreamEndCapture HIPGEN_FOR_THREAD(hipStreamEndCapture)
#define hipStreamIsCapturing HIPGEN_FOR_THREAD(hipStreamIsCapturing)
#endif

#endif
#endif
