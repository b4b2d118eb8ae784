/* In CUDA the last error stays until it is read. Before ROCm 7, any call that succeeds clears it.
   ROCm 6.4 has a switch for CUDA's rule, which it reads from the environment when it starts. */
#ifndef HIPGEN_LAST_ERROR_H
#define HIPGEN_LAST_ERROR_H

#include <hip/hip_version.h>

#include "../platform.h"

#if HIP_VERSION_MAJOR == 6 && !defined(HIPGEN_ON_NVIDIA) && !defined(_WIN32)

/* Declared here, because <stdlib.h> hides it under -std=c99. */
int hipgen_set_environment(const char* name, const char* value, int replace) __asm__("setenv");

/* The priority puts this before the constructors that register kernels. A user's own value stays. */
__attribute__((constructor(101))) static void hipgen_keep_last_error(void) {
  hipgen_set_environment("DEBUG_HIP_7_PREVIEW", "1", 0);
}

#endif
#endif
