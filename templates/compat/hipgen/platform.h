/* Which compiler and platform read the layer. Includes nothing: a host file that never includes
   the toolkit's headers may have stand-ins for their names. */
#ifndef HIPGEN_PLATFORM_H
#define HIPGEN_PLATFORM_H

#if defined(__HIP_PLATFORM_NVIDIA__) || (defined(__CUDACC__) && !defined(__HIP__))
#define HIPGEN_ON_NVIDIA 1
#elif defined(__HIP__)
#define HIPGEN_AMD_COMPILER 1
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define HIPGEN_EVERYWHERE __attribute__((host)) __attribute__((device)) inline
#else
#define HIPGEN_EVERYWHERE inline
#endif

/* A function that is a template only so that one of HIP or of the project with the same signature
   takes precedence over it, and does not collide with it. */
#define HIPGEN_FALLBACK template <class... Unused>

/* A function that some ROCm lacks or gets wrong. Clang takes the marked one for a separate overload,
   and prefers it. */
#ifdef HIPGEN_AMD_COMPILER
#define HIPGEN_CORRECTED __attribute__((enable_if(true, "")))
#else
#define HIPGEN_CORRECTED HIPGEN_FALLBACK
#endif

#endif
