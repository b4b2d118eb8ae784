/* For every translated file that the host compiler reads. */
#ifndef HIPGEN_HOST_H
#define HIPGEN_HOST_H

/* hipError_t is [[nodiscard]], and cudaError_t is not. */
#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-result"
#endif

#endif
