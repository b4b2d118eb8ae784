/* The driver's oldest way to launch, in which a function keeps its block's shape and its arguments.
   For C and C++. */
#ifndef HIPGEN_LAUNCH_STATE_H
#define HIPGEN_LAUNCH_STATE_H

#include <hip/hip_runtime_api.h>

struct hipgen_launch_state {
  struct hipgen_launch_state* next;
  hipFunction_t function;
  unsigned x, y, z, shared_bytes;
  size_t argument_bytes;
  char arguments[4096];
};

/* All files of a program share this weak definition. */
__attribute__((weak)) struct hipgen_launch_state* hipgen_launch_states;

/* This gives null for no function, and if there is no memory. */
static __inline__ struct hipgen_launch_state* hipgen_state_of(hipFunction_t function) {
  struct hipgen_launch_state* state = __atomic_load_n(&hipgen_launch_states, __ATOMIC_ACQUIRE);
  while (state && state->function != function) state = state->next;
  if (state || !function) return state;
  state = (struct hipgen_launch_state*)__builtin_calloc(1, sizeof *state);
  if (!state) return NULL;
  state->function = function;
  while (!__atomic_compare_exchange_n(&hipgen_launch_states, &state->next, state, 0, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return state;
}

static __inline__ hipError_t hipgen_set_block_shape(hipFunction_t function, int x, int y, int z) {
  struct hipgen_launch_state* const state = hipgen_state_of(function);
  if (!state) return hipErrorInvalidHandle;
  if (x < 1 || y < 1 || z < 1) return hipErrorInvalidValue;
  state->x = (unsigned)x, state->y = (unsigned)y, state->z = (unsigned)z;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_set_shared_size(hipFunction_t function, unsigned bytes) {
  struct hipgen_launch_state* const state = hipgen_state_of(function);
  if (!state) return hipErrorInvalidHandle;
  state->shared_bytes = bytes;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_set_argument_size(hipFunction_t function, unsigned bytes) {
  struct hipgen_launch_state* const state = hipgen_state_of(function);
  if (!state) return hipErrorInvalidHandle;
  if (bytes > sizeof state->arguments) return hipErrorInvalidValue;
  state->argument_bytes = bytes;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_set_argument(hipFunction_t function, int offset, const void* value,
                                                 unsigned bytes) {
  struct hipgen_launch_state* const state = hipgen_state_of(function);
  if (!state) return hipErrorInvalidHandle;
  if (!value || offset < 0 || (size_t)offset + bytes > sizeof state->arguments) return hipErrorInvalidValue;
  __builtin_memcpy(state->arguments + offset, value, bytes);
  return hipSuccess;
}

static __inline__ hipError_t hipgen_set_integer_argument(hipFunction_t function, int offset, unsigned value) {
  return hipgen_set_argument(function, offset, &value, sizeof value);
}

static __inline__ hipError_t hipgen_set_float_argument(hipFunction_t function, int offset, float value) {
  return hipgen_set_argument(function, offset, &value, sizeof value);
}

static __inline__ hipError_t hipgen_launch_grid_async(hipFunction_t function, int width, int height,
                                                      hipStream_t stream) {
  struct hipgen_launch_state* const state = hipgen_state_of(function);
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, NULL, HIP_LAUNCH_PARAM_BUFFER_SIZE, NULL,
                   HIP_LAUNCH_PARAM_END};
  if (!state) return hipErrorInvalidHandle;
  if (width < 1 || height < 1) return hipErrorInvalidValue;
  extra[1] = state->arguments, extra[3] = &state->argument_bytes;
  return hipModuleLaunchKernel(function, (unsigned)width, (unsigned)height, 1, state->x, state->y, state->z,
                               state->shared_bytes, stream, NULL, extra);
}

static __inline__ hipError_t hipgen_launch_grid(hipFunction_t function, int width, int height) {
  return hipgen_launch_grid_async(function, width, height, NULL);
}

static __inline__ hipError_t hipgen_launch_block(hipFunction_t function) {
  return hipgen_launch_grid(function, 1, 1);
}

#endif
