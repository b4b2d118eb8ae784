/* The driver's linker. For C and C++.

   HIP's own takes only LLVM bitcode and SPIR-V. The modules that hipgen builds are linked already, so a
   link of one module gives that module, and a second module is refused. */
#ifndef HIPGEN_MODULE_LINKS_H
#define HIPGEN_MODULE_LINKS_H

#include <hip/hip_version.h>

#include "modules.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_link_create hipLinkCreate
#define hipgen_link_add_data hipLinkAddData
#define hipgen_link_add_file hipLinkAddFile
#define hipgen_link_complete hipLinkComplete
#define hipgen_link_destroy hipLinkDestroy

#elif HIP_VERSION >= 60400000

struct hipgen_link {
  const struct hipgen_image* image;
};

static __inline__ hipError_t hipgen_link_create(unsigned count, hipJitOption* options, void** values,
                                                hipLinkState_t* state) {
  if (!state) return hipErrorInvalidValue;
  hipgen_answer_options(count, options, values);
  *state = (hipLinkState_t)calloc(1, sizeof(struct hipgen_link));
  return *state ? hipSuccess : hipErrorOutOfMemory;
}

static __inline__ hipError_t hipgen_link_add_data(hipLinkState_t state, hipJitInputType type, void* data,
                                                  size_t size, const char* name, unsigned count,
                                                  hipJitOption* options, void** values) {
  struct hipgen_link* link = (struct hipgen_link*)state;
  const struct hipgen_image* image;
  const hipError_t status = link ? hipgen_read_image(&image, data) : hipErrorInvalidHandle;
  (void)type, (void)size, (void)name;
  hipgen_answer_options(count, options, values);
  if (status != hipSuccess) return status;
  if (!image || link->image) {
    fputs("hipgen: on AMD, a link at run time takes one module that hipgen built, and nothing else\n", stderr);
    return hipErrorNotSupported;
  }
  link->image = image;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_link_add_file(hipLinkState_t state, hipJitInputType type, const char* path,
                                                  unsigned count, hipJitOption* options, void** values) {
  char* data;
  hipError_t status = hipgen_read_module_file(&data, path);
  if (status == hipSuccess) status = hipgen_link_add_data(state, type, data, 0, path, count, options, values);
  free(data);
  return status;
}

static __inline__ hipError_t hipgen_link_complete(hipLinkState_t state, void** data, size_t* size) {
  const struct hipgen_link* link = (const struct hipgen_link*)state;
  if (!link || !link->image || !data) return hipErrorInvalidValue;
  *data = link->image->bytes;
  if (size) *size = link->image->size;
  return hipSuccess;
}

static __inline__ hipError_t hipgen_link_destroy(hipLinkState_t state) {
  free(state);
  return hipSuccess;
}

#endif
#endif
