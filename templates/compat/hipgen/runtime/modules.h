/* Loads the modules that hipgen builds in place of PTX, cubins and fatbins. For C and C++.

   A cubin or a fatbin is a bundle of AMD code objects, or a single one. For PTX see module_text.h. */
#ifndef HIPGEN_MODULES_H
#define HIPGEN_MODULES_H

#include <hip/hip_runtime_api.h>

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA

#define hipgen_module_load hipModuleLoad
#define hipgen_module_load_data hipModuleLoadData
#define hipgen_module_load_data_with_options hipModuleLoadDataEx
#define hipgen_answer_options(count, options, values) ((void)(count), (void)(options), (void)(values))

#else

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "module_text.h"

#define HIPGEN_MODULE_BUNDLE "__CLANG_OFFLOAD_BUNDLE__"

/* CUDA lets a program free an image once it is loaded, and HIP does not promise that. So each distinct
   image is kept. All files of a program share this weak definition. */
struct hipgen_image {
  struct hipgen_image* next;
  size_t size;
  unsigned char* bytes;
};
__attribute__((weak)) struct hipgen_image* hipgen_images;

static __inline__ int hipgen_starts_with(const void* data, const char* start) {
  return strncmp((const char*)data, start, strlen(start)) == 0;
}

static __inline__ int hipgen_is_nvidia_code(const void* data) {
  const char* text = (const char*)data;
  if (hipgen_starts_with(data, "\177ELF")) return (unsigned char)text[18] == 190; /* EM_CUDA */
  if (hipgen_starts_with(data, "\x50\xED\x55\xBA")) return 1;                     /* a fatbin */
  text += strspn(text, " \t\r\n");
  return (*text == '/' || *text == '.') && !hipgen_starts_with(text, HIPGEN_MODULE_TEXT);
}

/* After its name, a bundle has a count, and for each entry an offset, a size and a counted string. */
static __inline__ size_t hipgen_size_of_bundle(const char* bundle) {
  const char* entry = bundle + strlen(HIPGEN_MODULE_BUNDLE) + sizeof(uint64_t);
  uint64_t count, fields[3], end = 0;
  for (memcpy(&count, entry - sizeof count, sizeof count); count; --count) {
    memcpy(fields, entry, sizeof fields);
    entry += sizeof fields + fields[2];
    if (fields[0] + fields[1] > end) end = fields[0] + fields[1];
  }
  return (size_t)end;
}

/* The headers of its sections end a code object. */
static __inline__ size_t hipgen_size_of_code_object(const char* object) {
  uint64_t start;
  uint16_t size_and_count[2];
  memcpy(&start, object + 40, sizeof start);
  memcpy(size_and_count, object + 58, sizeof size_and_count);
  return (size_t)start + (size_t)size_and_count[0] * size_and_count[1];
}

/* Takes over `image`, and gives the one that is kept for its bytes. */
static __inline__ const struct hipgen_image* hipgen_keep_image(struct hipgen_image* image) {
  struct hipgen_image* kept = image->next = __atomic_load_n(&hipgen_images, __ATOMIC_ACQUIRE);
  for (; kept; kept = kept->next) {
    if (kept->size == image->size && memcmp(kept->bytes, image->bytes, image->size) == 0) {
      free(image);
      return kept;
    }
  }
  while (!__atomic_compare_exchange_n(&hipgen_images, &image->next, image, 0, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return image;
}

/* `*kept` stays null for an image of another kind, such as a compressed bundle. */
static __inline__ hipError_t hipgen_read_image(const struct hipgen_image** kept, const void* data) {
  const char* start = (const char*)data;
  char* digits = NULL;
  struct hipgen_image* image;
  size_t size;
  *kept = NULL;
  if (!data) return hipErrorInvalidValue;
  if (hipgen_is_nvidia_code(data)) {
    fputs("hipgen: this module is NVIDIA's code; build it from its CUDA source with hipgen\n", stderr);
    return hipErrorNoBinaryForGpu;
  }
  if (hipgen_starts_with(data, HIPGEN_MODULE_TEXT))
    size = strtoul(start + strlen(HIPGEN_MODULE_TEXT), &digits, 10);
  else if (hipgen_starts_with(data, HIPGEN_MODULE_BUNDLE))
    size = hipgen_size_of_bundle(start);
  else if (hipgen_starts_with(data, "\177ELF"))
    size = hipgen_size_of_code_object(start);
  else
    return hipSuccess;
  if (digits && size > strlen(digits) / 2) return hipErrorInvalidImage;

  image = (struct hipgen_image*)calloc(1, sizeof *image + size);
  if (!image) return hipErrorOutOfMemory;
  image->size = size;
  image->bytes = (unsigned char*)(image + 1);
  if (!digits) {
    memcpy(image->bytes, data, size);
  } else if (!hipgen_read_hexadecimal(digits, image->bytes, size)) {
    free(image);
    return hipErrorInvalidImage;
  }
  *kept = hipgen_keep_image(image);
  return hipSuccess;
}

/* The whole file and a closing zero, for the caller to free. */
static __inline__ hipError_t hipgen_read_module_file(char** data, const char* path) {
  FILE* file = path ? fopen(path, "rb") : NULL;
  long size;
  hipError_t status = hipErrorInvalidImage;
  *data = NULL;
  if (!file) return path ? hipErrorFileNotFound : hipErrorInvalidValue;
  size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  rewind(file);
  /* No module is as short as the header of an ELF file. */
  if (size > 64) *data = (char*)calloc(1, (size_t)size + 1);
  if (*data && fread(*data, 1, (size_t)size, file) == (size_t)size) status = hipSuccess;
  fclose(file);
  return status;
}

/* Any other file goes to HIP by its name, so that it is checked against its size. */
static __inline__ int hipgen_needs_reading(const char* file) {
  return hipgen_is_nvidia_code(file) || hipgen_starts_with(file, HIPGEN_MODULE_TEXT);
}

/* Nothing is compiled at run time, so the logs are empty and no time is taken. */
static __inline__ void hipgen_answer_options(unsigned count, const hipJitOption* options, void** values) {
  unsigned index, buffer;
  for (index = 0; options && values && index < count; ++index) {
    const int option = options[index];
    if (option == hipJitOptionWallTime) memset(&values[index], 0, sizeof(float));
    if (option != hipJitOptionInfoLogBufferSizeBytes && option != hipJitOptionErrorLogBufferSizeBytes) continue;
    for (buffer = 0; values[index] && buffer < count; ++buffer)
      if ((int)options[buffer] == option - 1 && values[buffer]) *(char*)values[buffer] = '\0';
  }
}

static __inline__ hipError_t hipgen_module_load_data(hipModule_t* module, const void* data) {
  const struct hipgen_image* image;
  const hipError_t status = hipgen_read_image(&image, data);
  return status == hipSuccess ? hipModuleLoadData(module, image ? image->bytes : data) : status;
}

static __inline__ hipError_t hipgen_module_load_data_with_options(hipModule_t* module, const void* data,
                                                                  unsigned count, hipJitOption* options,
                                                                  void** values) {
  hipgen_answer_options(count, options, values);
  return hipgen_module_load_data(module, data);
}

static __inline__ hipError_t hipgen_module_load(hipModule_t* module, const char* path) {
  char* data;
  const struct hipgen_image* image = NULL;
  hipError_t status = hipgen_read_module_file(&data, path);
  if (status == hipSuccess && hipgen_needs_reading(data)) status = hipgen_read_image(&image, data);
  free(data);
  if (status != hipSuccess) return status;
  return image ? hipModuleLoadData(module, image->bytes) : hipModuleLoad(module, path);
}

#endif
#endif
