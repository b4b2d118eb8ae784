/* CUDA's libraries of kernels. For C and C++. Before ROCm 7.2, a library is a module of the current device.
 */
#ifndef HIPGEN_KERNEL_LIBRARIES_H
#define HIPGEN_KERNEL_LIBRARIES_H

#include <hip/hip_version.h>

#include "driver_functions.h"
#include "modules.h"

#if HIP_VERSION >= 70200000 && !defined(HIPGEN_ON_NVIDIA)

typedef hipLibrary_t hipgen_library;
typedef hipKernel_t hipgen_kernel;
typedef hipLibraryOption hipgen_library_option;
#define HIPGEN_BINARY_IS_PRESERVED hipLibraryBinaryIsPreserved
#define hipgen_library_get_kernel hipLibraryGetKernel
#define hipgen_library_unload hipLibraryUnload

/* HIP refuses options. */
static __inline__ hipError_t hipgen_library_from_data(hipgen_library* library, const void* data) {
  const struct hipgen_image* image;
  const hipError_t status = hipgen_read_image(&image, data);
  if (status != hipSuccess) return status;
  return hipLibraryLoadData(library, image ? image->bytes : data, (hipJitOption*)NULL, NULL, 0,
                            (hipLibraryOption*)NULL, NULL, 0);
}

static __inline__ hipError_t hipgen_library_from_file(hipgen_library* library, const char* path) {
  char* data;
  const struct hipgen_image* image = NULL;
  hipError_t status = hipgen_read_module_file(&data, path);
  if (status == hipSuccess && hipgen_needs_reading(data)) status = hipgen_read_image(&image, data);
  free(data);
  if (status != hipSuccess) return status;
  return image ? hipgen_library_from_data(library, image->bytes)
               : hipLibraryLoadFromFile(library, path, (hipJitOption*)NULL, NULL, 0, (hipLibraryOption*)NULL,
                                        NULL, 0);
}

#else

typedef struct hipgen_opaque_library* hipgen_library;
typedef struct hipgen_opaque_kernel* hipgen_kernel;
typedef enum { HIPGEN_BINARY_IS_PRESERVED = 1 } hipgen_library_option;
#define hipgen_library_from_data(library, data) hipgen_module_load_data((hipModule_t*)(library), data)
#define hipgen_library_from_file(library, path) hipgen_module_load((hipModule_t*)(library), path)

static __inline__ hipError_t hipgen_library_get_kernel(hipgen_kernel* kernel, hipgen_library library,
                                                       const char* name) {
  return hipModuleGetFunction((hipFunction_t*)kernel, (hipModule_t)library, name);
}

static __inline__ hipError_t hipgen_library_unload(hipgen_library library) {
  return hipModuleUnload((hipModule_t)library);
}

#endif

/* Nothing is compiled, and the layer keeps its own copy of an image, so no option changes anything. */
#define HIPGEN_LIBRARY_LOADER(name, Source, load)                                                          \
  static __inline__ hipError_t name(hipgen_library* library, const Source* source, hipJitOption* options,  \
                                    void** values, unsigned count, hipgen_library_option* library_options, \
                                    void** library_values, unsigned library_count) {                       \
    (void)library_options, (void)library_values, (void)library_count;                                      \
    hipgen_answer_options(count, options, values);                                                         \
    return load(library, source);                                                                          \
  }
HIPGEN_LIBRARY_LOADER(hipgen_library_load_data, void, hipgen_library_from_data)
HIPGEN_LIBRARY_LOADER(hipgen_library_load_file, char, hipgen_library_from_file)
#undef HIPGEN_LIBRARY_LOADER

/* As in CUDA, a kernel can be cast to a function. */
static __inline__ hipError_t hipgen_kernel_get_function(hipFunction_t* function, hipgen_kernel kernel) {
  if (!function || !kernel) return hipErrorInvalidValue;
  *function = (hipFunction_t)kernel;
  return hipSuccess;
}

#define hipgen_kernel_get_attribute(value, attribute, kernel, device) \
  ((void)(device), hipgen_function_get_attribute(value, attribute, (hipFunction_t)(kernel)))
#define hipgen_kernel_set_attribute(attribute, value, kernel, device) \
  ((void)(device), hipgen_function_set_attribute((hipFunction_t)(kernel), attribute, value))

#endif
