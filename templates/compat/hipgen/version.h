/* The versions that translated code sees: CUDA 12.4 and its libraries, compiling for sm_80. */
#ifndef HIPGEN_VERSION_H
#define HIPGEN_VERSION_H

#include "platform.h"

#ifdef HIPGEN_ON_NVIDIA

#ifdef __CUDA_ARCH__
#define HIPGEN_CUDA_ARCH __CUDA_ARCH__
#endif
#ifdef __CUDACC__
#define HIPGEN_CUDA_ARCH_LIST __CUDA_ARCH_LIST__
#define HIPGEN_CUDACC_VER_MAJOR __CUDACC_VER_MAJOR__
#define HIPGEN_CUDACC_VER_MINOR __CUDACC_VER_MINOR__
#define HIPGEN_CUDACC_VER_BUILD __CUDACC_VER_BUILD__
#endif
#define HIPGEN_CUDA_VERSION CUDART_VERSION

#else

#ifdef __HIP_DEVICE_COMPILE__
#define HIPGEN_CUDA_ARCH 800
#endif
#ifdef __HIP__
#define HIPGEN_CUDA_ARCH_LIST 800
#define HIPGEN_CUDACC_VER_MAJOR 12
#define HIPGEN_CUDACC_VER_MINOR 4
#define HIPGEN_CUDACC_VER_BUILD 131
#endif
#define HIPGEN_CUDA_VERSION 12040
#define HIPGEN_CAPABILITY_MAJOR 8
#define HIPGEN_CAPABILITY_MINOR 0

#endif

#define HIPGEN_CUBLAS_VERSION 120405
#define HIPGEN_CUBLAS_VER_MAJOR 12
#define HIPGEN_CUBLAS_VER_MINOR 4
#define HIPGEN_CUFFT_VERSION 11201
#define HIPGEN_CURAND_VERSION 10305
#define HIPGEN_CUSOLVER_VERSION 11601
#define HIPGEN_CUSPARSE_VERSION 12301
#define HIPGEN_CUSPARSE_VER_MAJOR 12
#define HIPGEN_CUSPARSE_VER_MINOR 3

/* For an #if whose newest branch cannot be ported. HIPGEN_NOT_NVCC, never defined, serves the same end. */
#define HIPGEN_CUDA_VERSION_AS(version) version
#ifdef HIPGEN_CUDA_ARCH
#define HIPGEN_CUDA_ARCH_AS(architecture) architecture
#else
#define HIPGEN_CUDA_ARCH_AS(architecture) 0
#endif

#endif
