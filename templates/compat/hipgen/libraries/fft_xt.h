/* Stands for <cufftXt.h>. hipFFT's header includes a C++ header, except on Windows. */
#ifndef HIPGEN_FFT_XT_H
#define HIPGEN_FFT_XT_H

#include <hipfft/hipfft.h>
#include <hipfft/hiplibxt.h>

#if defined(__cplusplus) || defined(_WIN32)
#include <hipfft/hipfftXt.h>
#else
#define _WIN32
#include <hipfft/hipfftXt.h>
#undef _WIN32
#endif

#endif
