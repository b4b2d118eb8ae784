/* CUDA's functions have default arguments in C++, and none in C. */
#ifndef HIPGEN_DEFAULT_ARGUMENTS_H
#define HIPGEN_DEFAULT_ARGUMENTS_H

#ifdef __cplusplus
#define HIPGEN_DEFAULT(value) = value
#else
#define HIPGEN_DEFAULT(value)
#endif

#endif
