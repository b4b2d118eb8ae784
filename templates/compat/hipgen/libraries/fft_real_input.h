/* cuFFT leaves the input of an out-of-place real-to-complex transform as it was. rocFFT may use it as
   scratch memory, so such a transform reads a copy here. For C and C++. */
#ifndef HIPGEN_FFT_REAL_INPUT_H
#define HIPGEN_FFT_REAL_INPUT_H

#if __has_include(<hipfft/hipfft.h>)
#include <hip/hip_runtime_api.h>
#include <hipfft/hipfft.h>
#include <stdlib.h>

/* What hipFFT does not tell about a plan. All files of a program share the list and its lock. */
struct hipgen_fft_plan {
  struct hipgen_fft_plan* next;
  hipfftHandle handle;
  hipStream_t stream;
  size_t input_count;
  void* copy;
  size_t copy_size;
};
__attribute__((weak)) struct hipgen_fft_plan* hipgen_fft_plans;
__attribute__((weak)) char hipgen_fft_lock;

enum hipgen_fft_action { hipgen_fft_find, hipgen_fft_add, hipgen_fft_remove };

static __inline__ struct hipgen_fft_plan* hipgen_fft_record(hipfftHandle handle,
                                                            enum hipgen_fft_action action) {
  struct hipgen_fft_plan **link = &hipgen_fft_plans, *plan;
  while (__atomic_test_and_set(&hipgen_fft_lock, __ATOMIC_ACQUIRE)) continue;
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  if (!*link && action == hipgen_fft_add) {
    *link = (struct hipgen_fft_plan*)calloc(1, sizeof **link);
    if (*link) (*link)->handle = handle;
  }
  plan = *link;
  if (plan && action == hipgen_fft_remove) *link = plan->next;
  __atomic_clear(&hipgen_fft_lock, __ATOMIC_RELEASE);
  return plan;
}

static __inline__ hipfftResult hipgen_fft_planned(hipfftResult status, const hipfftHandle* handle,
                                                  hipfftType type, size_t input_count) {
  struct hipgen_fft_plan* plan;
  if (status != HIPFFT_SUCCESS || (type != HIPFFT_R2C && type != HIPFFT_D2Z)) return status;
  plan = hipgen_fft_record(*handle, hipgen_fft_add);
  if (!plan) return HIPFFT_ALLOC_FAILED;
  plan->input_count = input_count;
  return status;
}

/* How many numbers lie between the first and the last that a batch reads. */
#define HIPGEN_FFT_INPUT_COUNT(name, Size)                                                     \
  static __inline__ size_t name(int rank, const Size* sizes, const Size* storage, Size stride, \
                                Size distance, Size batch) {                                   \
    size_t last = 0;                                                                           \
    int i;                                                                                     \
    for (i = 0; sizes && i < rank && i < 3; ++i)                                               \
      last = last * (size_t)(storage ? storage : sizes)[i] + (size_t)sizes[i] - 1;             \
    return storage ? (size_t)(batch - 1) * (size_t)distance + last * (size_t)stride + 1        \
                   : (last + 1) * (size_t)batch;                                               \
  }
HIPGEN_FFT_INPUT_COUNT(hipgen_fft_input_count, int)
HIPGEN_FFT_INPUT_COUNT(hipgen_fft_input_count_64, long long)
#undef HIPGEN_FFT_INPUT_COUNT

/* cuFFT has two calls for each shape: one makes the handle too, and one gives the size of the work area. */
#define HIPGEN_LIST(...) __VA_ARGS__
#define HIPGEN_FFT_MAKE_PLAN(shape, parameters, arguments, count)                                         \
  static __inline__ hipfftResult hipgen_fft_make_plan##shape(hipfftHandle handle, HIPGEN_LIST parameters, \
                                                             size_t* work_size) {                         \
    return hipgen_fft_planned(hipfftMakePlan##shape(handle, HIPGEN_LIST arguments, work_size), &handle,   \
                              type, count);                                                               \
  }
#define HIPGEN_FFT_PLAN(shape, parameters, arguments, count)                                            \
  HIPGEN_FFT_MAKE_PLAN(shape, parameters, arguments, count)                                             \
  static __inline__ hipfftResult hipgen_fft_plan##shape(hipfftHandle* handle, HIPGEN_LIST parameters) { \
    return hipgen_fft_planned(hipfftPlan##shape(handle, HIPGEN_LIST arguments), handle, type, count);   \
  }
#define HIPGEN_FFT_MANY(Size)                                                                     \
  (int rank, Size* sizes, Size* in, Size in_stride, Size in_distance, Size* out, Size out_stride, \
   Size out_distance, hipfftType type, Size batch)
#define HIPGEN_FFT_MANY_ARGUMENTS \
  (rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch)
HIPGEN_FFT_PLAN(1d, (int x, hipfftType type, int batch), (x, type, batch), (size_t)x*(size_t)batch)
HIPGEN_FFT_PLAN(2d, (int x, int y, hipfftType type), (x, y, type), (size_t)x*(size_t)y)
HIPGEN_FFT_PLAN(3d, (int x, int y, int z, hipfftType type), (x, y, z, type), (size_t)x*(size_t)y*(size_t)z)
HIPGEN_FFT_PLAN(Many, HIPGEN_FFT_MANY(int), HIPGEN_FFT_MANY_ARGUMENTS,
                hipgen_fft_input_count(rank, sizes, in, in_stride, in_distance, batch))
HIPGEN_FFT_MAKE_PLAN(Many64, HIPGEN_FFT_MANY(long long), HIPGEN_FFT_MANY_ARGUMENTS,
                     hipgen_fft_input_count_64(rank, sizes, in, in_stride, in_distance, batch))
#undef HIPGEN_FFT_MANY_ARGUMENTS
#undef HIPGEN_FFT_MANY
#undef HIPGEN_FFT_PLAN
#undef HIPGEN_FFT_MAKE_PLAN
#undef HIPGEN_LIST

static __inline__ hipfftResult hipgen_fft_set_stream(hipfftHandle handle, hipStream_t stream) {
  const hipfftResult status = hipfftSetStream(handle, stream);
  struct hipgen_fft_plan* plan = status == HIPFFT_SUCCESS ? hipgen_fft_record(handle, hipgen_fft_add) : NULL;
  if (!plan) return status == HIPFFT_SUCCESS ? HIPFFT_ALLOC_FAILED : status;
  plan->stream = stream;
  return status;
}

static __inline__ hipfftResult hipgen_fft_destroy(hipfftHandle handle) {
  struct hipgen_fft_plan* plan = hipgen_fft_record(handle, hipgen_fft_remove);
  const hipError_t freed = plan && plan->copy ? hipFree(plan->copy) : hipSuccess;
  const hipfftResult status = hipfftDestroy(handle);
  free(plan);
  return freed == hipSuccess ? status : HIPFFT_INTERNAL_ERROR;
}

/* Allocating is forbidden during a capture unless the thread relaxes the rule. */
static __inline__ hipError_t hipgen_fft_allocate_copy(struct hipgen_fft_plan* plan, size_t size) {
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  hipError_t restored, status = hipThreadExchangeStreamCaptureMode(&mode);
  if (status != hipSuccess) return status;
  if (plan->copy) status = hipFree(plan->copy);
  plan->copy = NULL;
  if (status == hipSuccess) status = hipMalloc(&plan->copy, size);
  plan->copy_size = status == hipSuccess ? size : 0;
  restored = hipThreadExchangeStreamCaptureMode(&mode);
  return status == hipSuccess ? restored : status;
}

/* Points `input` to a copy, unless the transform is in place. */
static __inline__ hipfftResult hipgen_fft_spare_input(hipfftHandle handle, void** input, void* output,
                                                      size_t number_size) {
  struct hipgen_fft_plan* plan = hipgen_fft_record(handle, hipgen_fft_find);
  hipDeviceptr_t start;
  size_t size, allocated = 0;
  if (!plan || !plan->input_count || !*input || *input == output) return HIPFFT_SUCCESS;
  size = plan->input_count * number_size;
  if (size > plan->copy_size && hipgen_fft_allocate_copy(plan, size) != hipSuccess)
    return HIPFFT_ALLOC_FAILED;
  /* A load callback may read narrower numbers, so the input can be smaller than the plan says. */
  if (hipMemGetAddressRange(&start, &allocated, (hipDeviceptr_t)*input) == hipSuccess) {
    const size_t available = allocated - (size_t)((char*)*input - (char*)start);
    if (available < size) size = available;
  }
  if (hipMemcpyAsync(plan->copy, *input, size, hipMemcpyDefault, plan->stream) != hipSuccess)
    return HIPFFT_EXEC_FAILED;
  *input = plan->copy;
  return HIPFFT_SUCCESS;
}

static __inline__ hipfftResult hipgen_fft_exec_r2c(hipfftHandle handle, hipfftReal* input,
                                                   hipfftComplex* output) {
  void* source = input;
  const hipfftResult status = hipgen_fft_spare_input(handle, &source, output, sizeof *input);
  return status == HIPFFT_SUCCESS ? hipfftExecR2C(handle, (hipfftReal*)source, output) : status;
}

static __inline__ hipfftResult hipgen_fft_exec_d2z(hipfftHandle handle, hipfftDoubleReal* input,
                                                   hipfftDoubleComplex* output) {
  void* source = input;
  const hipfftResult status = hipgen_fft_spare_input(handle, &source, output, sizeof *input);
  return status == HIPFFT_SUCCESS ? hipfftExecD2Z(handle, (hipfftDoubleReal*)source, output) : status;
}

#endif
#endif
