/* Added to a project's macro that says `__host__ __device__` only where __CUDA_ARCH__ is defined. */
#ifndef HIPGEN_EXECUTION_SPACES_H
#define HIPGEN_EXECUTION_SPACES_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#define HIPGEN_BOTH_SIDES __attribute__((host)) __attribute__((device))
#else
#define HIPGEN_BOTH_SIDES
#endif

#endif
