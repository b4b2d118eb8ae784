// What nvcc gives every .cu file unasked, and what it lets pass.
#ifndef HIPGEN_NVCC_H
#define HIPGEN_NVCC_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
// Switches that a build sets on the command line.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define HIP_API_PER_THREAD_DEFAULT_STREAM 1
#endif
#if defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define __HIP_NO_HALF_OPERATORS__ 1
#endif
#if defined(__CUDA_NO_HALF_CONVERSIONS__) && !defined(__HIP_NO_HALF_CONVERSIONS__)
#define __HIP_NO_HALF_CONVERSIONS__ 1
#endif

#include "thread_indices.h"
#endif

#include <hip/hip_runtime.h>

#ifdef HIPGEN_AMD_COMPILER
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

#include "../math/bessel.h"
#include "../math/power.h"

// Macros that HIP's headers leave behind, under names that a project may use.
#undef MASK1
#undef MASK2
#undef HW_ID
#undef __local

// Errors for clang, warnings at most for nvcc.
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wregister"
#pragma clang diagnostic ignored "-Wcuda-compat"
#pragma clang diagnostic ignored "-Wreserved-user-defined-literal"
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
// hipError_t is [[nodiscard]], and cudaError_t is not.
#pragma clang diagnostic ignored "-Wunused-result"
#pragma clang diagnostic ignored "-Wunused-value"
#endif

#endif
