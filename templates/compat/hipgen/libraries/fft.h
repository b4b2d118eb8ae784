/* cuFFT's calls, with integer handles. Each is named `hipgen_fft` and the rest of cuFFT's name.
   For C and C++. */
#ifndef HIPGEN_FFT_H
#define HIPGEN_FFT_H

#if __has_include(<hipfft/hipfft.h>)
#include "fft_plans.h"

#define HIPGEN_FFT_LIST(...) __VA_ARGS__

/* A project that is half ported passes its cufftHandle to hipFFT's own names. */
#ifdef __cplusplus
#define HIPGEN_FFT_OVERLOAD(name, Handle, parameters, arguments)                       \
  template <class... Unused>                                                           \
  static inline hipfftResult hipfft##name(Handle handle, HIPGEN_FFT_LIST parameters) { \
    return hipgen_fft##name(handle, HIPGEN_FFT_LIST arguments);                        \
  }

static inline hipfftResult hipfftCreate(hipgen_fft_handle* handle) { return hipgen_fft_create(handle); }

template <class... Unused>
static inline hipfftResult hipfftDestroy(hipgen_fft_handle handle) {
  return hipgen_fft_destroy(handle);
}
#else
#define HIPGEN_FFT_OVERLOAD(name, Handle, parameters, arguments)
#endif

/* `before` may use `plan`, and may set `status` to a failure. */
#define HIPGEN_FFT_CALL_AFTER(name, parameters, arguments, before)                                        \
  static __inline__ hipfftResult hipgen_fft##name(hipgen_fft_handle handle, HIPGEN_FFT_LIST parameters) { \
    struct hipgen_fft_plan* plan = hipgen_fft_find(handle, 0);                                            \
    hipfftResult status = plan ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN;                                    \
    if (plan) (void)(before);                                                                             \
    return status == HIPFFT_SUCCESS ? hipfft##name(plan->twin, HIPGEN_FFT_LIST arguments) : status;       \
  }                                                                                                       \
  HIPGEN_FFT_OVERLOAD(name, hipgen_fft_handle, parameters, arguments)
#define HIPGEN_FFT_CALL(name, parameters, arguments) HIPGEN_FFT_CALL_AFTER(name, parameters, arguments, 0)

#define HIPGEN_FFT_MAKE_PLAN(shape, parameters, arguments, count)                         \
  HIPGEN_FFT_CALL_AFTER(MakePlan##shape, (HIPGEN_FFT_LIST parameters, size_t* work_size), \
                        (HIPGEN_FFT_LIST arguments, work_size),                           \
                        plan->input_size = (type == HIPFFT_R2C   ? 4                      \
                                            : type == HIPFFT_D2Z ? 8                      \
                                                                 : 0) *                   \
                                           count)
#define HIPGEN_FFT_PLAN(shape, parameters, arguments, count)                            \
  HIPGEN_FFT_MAKE_PLAN(shape, parameters, arguments, count)                             \
  static __inline__ hipfftResult hipgen_fftPlan##shape(hipgen_fft_handle* handle,       \
                                                       HIPGEN_FFT_LIST parameters) {    \
    size_t work_size;                                                                   \
    hipfftResult status = hipgen_fft_create(handle);                                    \
    if (status != HIPFFT_SUCCESS) return status;                                        \
    status = hipgen_fftMakePlan##shape(*handle, HIPGEN_FFT_LIST arguments, &work_size); \
    if (status != HIPFFT_SUCCESS) hipgen_fft_destroy(*handle);                          \
    return status;                                                                      \
  }                                                                                     \
  HIPGEN_FFT_OVERLOAD(Plan##shape, hipgen_fft_handle*, parameters, arguments)

HIPGEN_FFT_PLAN(1d, (int x, hipfftType type, int batch), (x, type, batch), (size_t)x*(size_t)batch)
HIPGEN_FFT_PLAN(2d, (int x, int y, hipfftType type), (x, y, type), (size_t)x*(size_t)y)
HIPGEN_FFT_PLAN(3d, (int x, int y, int z, hipfftType type), (x, y, z, type), (size_t)x*(size_t)y*(size_t)z)
HIPGEN_FFT_PLAN(Many,
                (int rank, int* sizes, int* in, int in_stride, int in_distance, int* out, int out_stride,
                 int out_distance, hipfftType type, int batch),
                (rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch),
                hipgen_fft_input_count(rank, sizes, in, in_stride, in_distance, batch))
HIPGEN_FFT_MAKE_PLAN(Many64,
                     (int rank, long long* sizes, long long* in, long long in_stride, long long in_distance,
                      long long* out, long long out_stride, long long out_distance, hipfftType type,
                      long long batch),
                     (rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch),
                     hipgen_fft_input_count_64(rank, sizes, in, in_stride, in_distance, batch))

HIPGEN_FFT_CALL_AFTER(SetStream, (hipStream_t stream), (stream), plan->stream = stream)
HIPGEN_FFT_CALL_AFTER(ExecR2C, (hipfftReal* input, hipfftComplex* output), (input, output),
                      input = (hipfftReal*)hipgen_fft_spare_input(plan, input, output, &status))
HIPGEN_FFT_CALL_AFTER(ExecD2Z, (hipfftDoubleReal* input, hipfftDoubleComplex* output), (input, output),
                      input = (hipfftDoubleReal*)hipgen_fft_spare_input(plan, input, output, &status))
HIPGEN_FFT_CALL(GetSize1d, (int x, hipfftType type, int batch, size_t* work_size),
                (x, type, batch, work_size))
HIPGEN_FFT_CALL(GetSize2d, (int x, int y, hipfftType type, size_t* work_size), (x, y, type, work_size))
HIPGEN_FFT_CALL(GetSize3d, (int x, int y, int z, hipfftType type, size_t* work_size),
                (x, y, z, type, work_size))
HIPGEN_FFT_CALL(GetSizeMany,
                (int rank, int* sizes, int* in, int in_stride, int in_distance, int* out, int out_stride,
                 int out_distance, hipfftType type, int batch, size_t* work_size),
                (rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch,
                 work_size))
HIPGEN_FFT_CALL(GetSizeMany64,
                (int rank, long long* sizes, long long* in, long long in_stride, long long in_distance,
                 long long* out, long long out_stride, long long out_distance, hipfftType type,
                 long long batch, size_t* work_size),
                (rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch,
                 work_size))
HIPGEN_FFT_CALL(GetSize, (size_t* work_size), (work_size))
HIPGEN_FFT_CALL(SetAutoAllocation, (int allocates), (allocates))
HIPGEN_FFT_CALL(SetWorkArea, (void* area), (area))
HIPGEN_FFT_CALL(ExecC2C, (hipfftComplex* input, hipfftComplex* output, int direction),
                (input, output, direction))
HIPGEN_FFT_CALL(ExecC2R, (hipfftComplex* input, hipfftReal* output), (input, output))
HIPGEN_FFT_CALL(ExecZ2Z, (hipfftDoubleComplex* input, hipfftDoubleComplex* output, int direction),
                (input, output, direction))
HIPGEN_FFT_CALL(ExecZ2D, (hipfftDoubleComplex* input, hipfftDoubleReal* output), (input, output))

#endif
#endif
