/* For a file that names bfloat16 and leaves the include to another header, as <cublas_v2.h> lets it.
   A file for the host compiler is left alone, since it may have a stand-in for the type. */
#ifndef HIPGEN_BFLOAT16_IN_KERNELS_H
#define HIPGEN_BFLOAT16_IN_KERNELS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include "bfloat16.h"
#endif

#endif
