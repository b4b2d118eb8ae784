/* For a file that says `struct float2`, perhaps to do without an include. In HIP that name is a typedef. */
#ifndef HIPGEN_VECTOR_TYPES_H
#define HIPGEN_VECTOR_TYPES_H

#include <hip/hip_runtime_api.h>

#endif
