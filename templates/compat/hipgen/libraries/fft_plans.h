/* The plans behind cuFFT's integer handles, and the copy that spares a real transform's input.
   For C and C++. */
#ifndef HIPGEN_FFT_PLANS_H
#define HIPGEN_FFT_PLANS_H

#include <hip/hip_runtime_api.h>
#include <hipfft/hipfft.h>
#include <stdlib.h>

#include "fft_handle.h"

struct hipgen_fft_plan {
  struct hipgen_fft_plan* next;
  hipgen_fft_handle number;
  hipfftHandle twin;
  hipStream_t stream;
  /* How many bytes the input spans, or 0 if it is complex. */
  size_t input_size;
  void* copy;
  size_t copy_size;
};

/* All files and libraries of a program share this weak definition. */
struct hipgen_fft_list {
  struct hipgen_fft_plan* first;
  hipgen_fft_handle last_number;
  char lock;
};
__attribute__((weak, visibility("default"))) struct hipgen_fft_list hipgen_fft_plans;

static __inline__ void hipgen_fft_lock(void) {
  while (__atomic_test_and_set(&hipgen_fft_plans.lock, __ATOMIC_ACQUIRE)) continue;
}

static __inline__ void hipgen_fft_unlock(void) { __atomic_clear(&hipgen_fft_plans.lock, __ATOMIC_RELEASE); }

static __inline__ struct hipgen_fft_plan* hipgen_fft_find(hipgen_fft_handle number, int takes_it_out) {
  struct hipgen_fft_plan **link = &hipgen_fft_plans.first, *plan;
  hipgen_fft_lock();
  while (*link && (*link)->number != number) link = &(*link)->next;
  plan = *link;
  if (plan && takes_it_out) *link = plan->next;
  hipgen_fft_unlock();
  return plan;
}

static __inline__ hipfftResult hipgen_fft_create(hipgen_fft_handle* handle) {
  struct hipgen_fft_plan* plan;
  hipfftResult status;
  if (!handle) return HIPFFT_INVALID_VALUE;
  plan = (struct hipgen_fft_plan*)calloc(1, sizeof *plan);
  status = plan ? hipfftCreate(&plan->twin) : HIPFFT_ALLOC_FAILED;
  if (status != HIPFFT_SUCCESS) {
    free(plan);
    return status;
  }
  hipgen_fft_lock();
  *handle = plan->number = ++hipgen_fft_plans.last_number;
  plan->next = hipgen_fft_plans.first;
  hipgen_fft_plans.first = plan;
  hipgen_fft_unlock();
  return status;
}

static __inline__ hipfftResult hipgen_fft_destroy(hipgen_fft_handle handle) {
  struct hipgen_fft_plan* plan = hipgen_fft_find(handle, 1);
  hipfftResult status;
  if (!plan) return HIPFFT_INVALID_PLAN;
  status = hipfftDestroy(plan->twin);
  if (plan->copy && hipFree(plan->copy) != hipSuccess) status = HIPFFT_INTERNAL_ERROR;
  free(plan);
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

/* cuFFT leaves the input of an out-of-place real transform as it was, and rocFFT may use it as scratch
   memory. So this gives the address of a copy for such a transform, and `input` for any other. */
static __inline__ void* hipgen_fft_spare_input(struct hipgen_fft_plan* plan, void* input, void* output,
                                               hipfftResult* status) {
  hipDeviceptr_t start;
  size_t size = plan->input_size, allocated = 0;
  if (!size || !input || input == output) return input;
  /* A load callback may read narrower numbers, so the input can be smaller than the plan says. */
  if (hipMemGetAddressRange(&start, &allocated, (hipDeviceptr_t)input) == hipSuccess) {
    const size_t available = allocated - (size_t)((char*)input - (char*)start);
    if (available < size) size = available;
  }
  if (plan->input_size > plan->copy_size && hipgen_fft_allocate_copy(plan, plan->input_size) != hipSuccess) {
    *status = HIPFFT_ALLOC_FAILED;
  } else if (hipMemcpyAsync(plan->copy, input, size, hipMemcpyDefault, plan->stream) != hipSuccess) {
    *status = HIPFFT_EXEC_FAILED;
  }
  return plan->copy;
}

#endif
