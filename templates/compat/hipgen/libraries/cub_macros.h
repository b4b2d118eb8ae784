// Macros of CUB that hipCUB lacks.
#ifndef HIPGEN_CUB_H
#define HIPGEN_CUB_H

#include "../version.h"

#define HIPGEN_CUB_VERSION 200302
#define HIPGEN_CUB_PTX_ARCH HIPGEN_CUDA_ARCH_AS(HIPGEN_CUDA_ARCH)
#define HIPGEN_CUB_DEBUG_EXIT(status) \
  if (HipcubDebug(status)) {          \
    exit(1);                          \
  }

#endif
