/* Stands for <cufftXt.h>, with integer handles. For C and C++. */
#ifndef HIPGEN_FFT_XT_H
#define HIPGEN_FFT_XT_H

#include <hipfft/hipfft.h>
#include <hipfft/hiplibxt.h>

#include "fft.h"

/* hipFFT's header includes a C++ header, except on Windows. */
#if defined(__cplusplus) || defined(_WIN32)
#include <hipfft/hipfftXt.h>
#else
#define _WIN32
#include <hipfft/hipfftXt.h>
#undef _WIN32
#endif

HIPGEN_FFT_CALL(XtSetCallback, (void** callbacks, hipfftXtCallbackType type, void** data),
                (callbacks, type, data))
HIPGEN_FFT_CALL(XtClearCallback, (hipfftXtCallbackType type), (type))
HIPGEN_FFT_CALL(XtSetCallbackSharedSize, (hipfftXtCallbackType type, size_t size), (type, size))
HIPGEN_FFT_CALL(XtGetSizeMany,
                (int rank, long long* sizes, long long* in, long long in_stride, long long in_distance,
                 hipDataType in_type, long long* out, long long out_stride, long long out_distance,
                 hipDataType out_type, long long batch, size_t* work_size, hipDataType type),
                (rank, sizes, in, in_stride, in_distance, in_type, out, out_stride, out_distance, out_type,
                 batch, work_size, type))
HIPGEN_FFT_CALL(XtSetGPUs, (int count, int* gpus), (count, gpus))
HIPGEN_FFT_CALL(XtMalloc, (hipLibXtDesc * *descriptor, hipfftXtSubFormat format), (descriptor, format))
HIPGEN_FFT_CALL(XtMemcpy, (void* to, void* from, hipfftXtCopyType type), (to, from, type))
HIPGEN_FFT_CALL(XtExecDescriptorC2C, (hipLibXtDesc* input, hipLibXtDesc* output, int direction),
                (input, output, direction))
HIPGEN_FFT_CALL(XtExecDescriptorR2C, (hipLibXtDesc* input, hipLibXtDesc* output), (input, output))
HIPGEN_FFT_CALL(XtExecDescriptorC2R, (hipLibXtDesc* input, hipLibXtDesc* output), (input, output))
HIPGEN_FFT_CALL(XtExecDescriptorZ2Z, (hipLibXtDesc* input, hipLibXtDesc* output, int direction),
                (input, output, direction))
HIPGEN_FFT_CALL(XtExecDescriptorD2Z, (hipLibXtDesc* input, hipLibXtDesc* output), (input, output))
HIPGEN_FFT_CALL(XtExecDescriptorZ2D, (hipLibXtDesc* input, hipLibXtDesc* output), (input, output))
HIPGEN_FFT_CALL(XtExecDescriptor, (hipLibXtDesc* input, hipLibXtDesc* output, int direction),
                (input, output, direction))

HIPGEN_FFT_CALL_AFTER(XtMakePlanMany,
                      (int rank, long long* sizes, long long* in, long long in_stride, long long in_distance,
                       hipDataType in_type, long long* out, long long out_stride, long long out_distance,
                       hipDataType out_type, long long batch, size_t* work_size, hipDataType type),
                      (rank, sizes, in, in_stride, in_distance, in_type, out, out_stride, out_distance,
                       out_type, batch, work_size, type),
                      plan->input_size = hipgen_fft_input_count_64(rank, sizes, in, in_stride, in_distance,
                                                                   batch) *
                                         (in_type == HIP_R_16F   ? 2
                                          : in_type == HIP_R_32F ? 4
                                          : in_type == HIP_R_64F ? 8
                                                                 : 0))
HIPGEN_FFT_CALL_AFTER(XtExec, (void* input, void* output, int direction), (input, output, direction),
                      input = hipgen_fft_spare_input(plan, input, output, &status))

#endif
