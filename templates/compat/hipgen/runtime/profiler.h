/* Without a profiler, CUDA's calls to start and stop one succeed and do nothing. HIP's always fail. */
#ifndef HIPGEN_PROFILER_H
#define HIPGEN_PROFILER_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA
#define hipgen_profiler_start hipProfilerStart
#define hipgen_profiler_stop hipProfilerStop
#else
static __inline__ hipError_t hipgen_profiler_start(void) { return hipSuccess; }
static __inline__ hipError_t hipgen_profiler_stop(void) { return hipSuccess; }
#endif

#endif
