/* Stands for <curand.h>. hipRAND's header names a type that only C++ has, and calls it `half`. */
#ifndef HIPGEN_RAND_H
#define HIPGEN_RAND_H

#ifdef __cplusplus
#include <hiprand/hiprand.h>
#else
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

/* A C program may have a `half` of its own, since cuRAND leaves that name alone. */
#pragma push_macro("half")
#pragma push_macro("__half")
#undef half
#undef __half
#define half hipgen_rand_half
#define __half unsigned short
#include <hiprand/hiprand.h>
#pragma pop_macro("__half")
#pragma pop_macro("half")
#endif

#endif
