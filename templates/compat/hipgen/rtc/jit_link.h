/* Takes the place of <nvJitLink.h>. For C and C++.

   What NVRTC gives for `-dlto` is LLVM bitcode here, which hipRTC links. Any other module is linked already,
   so it can only be the one input. */
#ifndef HIPGEN_RTC_JIT_LINK_H
#define HIPGEN_RTC_JIT_LINK_H

#include "nvrtc.h"

#ifdef HIPGEN_ON_NVIDIA
#include <nvJitLink.h>
#elif !defined(HIPGEN_TRANSLATES_AT_RUN_TIME)
#error "hipgen: nvJitLink needs ROCm 6.4 or later"
#else

#include "../runtime/modules.h"

typedef enum {
  NVJITLINK_SUCCESS,
  NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
  NVJITLINK_ERROR_MISSING_ARCH,
  NVJITLINK_ERROR_INVALID_INPUT,
  NVJITLINK_ERROR_PTX_COMPILE,
  NVJITLINK_ERROR_NVVM_COMPILE,
  NVJITLINK_ERROR_INTERNAL,
  NVJITLINK_ERROR_THREADPOOL,
  NVJITLINK_ERROR_UNRECOGNIZED_INPUT
} nvJitLinkResult;

typedef enum {
  NVJITLINK_INPUT_NONE,
  NVJITLINK_INPUT_CUBIN,
  NVJITLINK_INPUT_PTX,
  NVJITLINK_INPUT_LTOIR,
  NVJITLINK_INPUT_FATBIN,
  NVJITLINK_INPUT_OBJECT,
  NVJITLINK_INPUT_LIBRARY,
  NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;

typedef struct nvJitLink {
  struct hipgen_rtc_program* program; /* owns this, and holds the log and the result */
  hiprtcLinkState state;
  int input_count, has_bitcode;
}* nvJitLinkHandle;

static __inline__ nvJitLinkResult hipgen_refuse_link(nvJitLinkHandle link, const char* cause) {
  hipgen_rtc_print(link->program, &link->program->log, "hipgen: error: %s\n", cause);
  return NVJITLINK_ERROR_INVALID_INPUT;
}

/* The options choose NVIDIA's architecture and tune its compiler. The link is for the current device. */
static __inline__ nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* link, uint32_t count,
                                                  const char* const* options) {
  struct hipgen_rtc_program* program;
  hiprtcLinkState state;
  if (!link || (count && !options)) return NVJITLINK_ERROR_INVALID_INPUT;
  if (hiprtcLinkCreate(0, NULL, NULL, &state) != HIPRTC_SUCCESS) return NVJITLINK_ERROR_INTERNAL;
  program = hipgen_rtc_new_program();
  *link = (nvJitLinkHandle)hipgen_rtc_allocate(program, sizeof **link);
  (*link)->program = program;
  (*link)->state = state;
  return NVJITLINK_SUCCESS;
}

static __inline__ nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* link) {
  if (!link || !*link) return NVJITLINK_ERROR_INVALID_INPUT;
  hiprtcLinkDestroy((*link)->state);
  hipgen_rtc_release((*link)->program);
  *link = NULL;
  return NVJITLINK_SUCCESS;
}

static __inline__ nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type,
                                                   const void* data, size_t size, const char* name) {
  const int is_bitcode = data && size >= 4 && memcmp(data, "BC\xC0\xDE", 4) == 0;
  const struct hipgen_image* image = NULL;
  struct hipgen_rtc_program* program;
  (void)type;
  if (!link || !data || !size) return NVJITLINK_ERROR_INVALID_INPUT;
  program = link->program;
  if (link->input_count++ && !(is_bitcode && link->has_bitcode))
    return hipgen_refuse_link(link, "on AMD, several inputs link only if NVRTC compiled each with -dlto");
  link->has_bitcode = is_bitcode;
  if (is_bitcode) {
    /* hipRTC makes a file of that name, and two inputs may have the same. */
    name = hipgen_rtc_print(program, NULL, "input-%d.bc", link->input_count);
    if (!hiprtcLinkAddData(link->state, HIPRTC_JIT_INPUT_LLVM_BITCODE, (void*)data, size, name, 0, NULL,
                           NULL))
      return NVJITLINK_SUCCESS;
  } else {
    void* terminated = memcpy(hipgen_rtc_allocate(program, size + 64), data, size);
    if (hipgen_read_image(&image, terminated) != hipSuccess) image = NULL;
  }
  if (!image) return hipgen_refuse_link(link, "this input is no AMD code that hipgen has built");
  memcpy(hipgen_rtc_extend(program, &program->code, image->size), image->bytes, image->size);
  return NVJITLINK_SUCCESS;
}

static __inline__ nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type,
                                                   const char* path) {
  struct hipgen_text data = {NULL, 0, 0};
  FILE* file;
  if (!link || !path) return NVJITLINK_ERROR_INVALID_INPUT;
  file = fopen(path, "rb");
  if (!file)
    return hipgen_refuse_link(link, hipgen_rtc_print(link->program, NULL, "%s cannot be read", path));
  hipgen_rtc_read(link->program, &data, file);
  return nvJitLinkAddData(link, type, data.bytes, data.size, path);
}

static __inline__ nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  void* code;
  size_t size;
  if (!link || link->program->log.size) return NVJITLINK_ERROR_INVALID_INPUT;
  if (link->program->code.size) return NVJITLINK_SUCCESS;
  if (hiprtcLinkComplete(link->state, &code, &size) != HIPRTC_SUCCESS) {
    hipgen_refuse_link(
        link, "hipRTC could not link; a function is missing or defined twice, or there is no AMD GPU");
    return NVJITLINK_ERROR_INTERNAL;
  }
  memcpy(hipgen_rtc_extend(link->program, &link->program->code, size), code, size);
  return NVJITLINK_SUCCESS;
}

/* The two functions that give a result and its size, from those of NVRTC's that do. */
#define HIPGEN_LINK_RESULT(name, Byte, function, is_there)                                                  \
  static __inline__ nvJitLinkResult nvJitLinkGet##name##Size(nvJitLinkHandle link, size_t* size) {          \
    if (!link || function##_size((hiprtcProgram)link->program, size)) return NVJITLINK_ERROR_INVALID_INPUT; \
    if (!(is_there)) *size = 0;                                                                             \
    return NVJITLINK_SUCCESS;                                                                               \
  }                                                                                                         \
  static __inline__ nvJitLinkResult nvJitLinkGet##name(nvJitLinkHandle link, Byte* result) {                \
    return !link || ((is_there) && function((hiprtcProgram)link->program, (char*)result))                   \
               ? NVJITLINK_ERROR_INVALID_INPUT                                                              \
               : NVJITLINK_SUCCESS;                                                                         \
  }
HIPGEN_LINK_RESULT(LinkedCubin, void, hipgen_rtc_get_cubin, 1)
HIPGEN_LINK_RESULT(LinkedPtx, char, hipgen_rtc_get_ptx, 1)
HIPGEN_LINK_RESULT(ErrorLog, char, hipgen_rtc_get_log, link->program->log.size)
HIPGEN_LINK_RESULT(InfoLog, char, hipgen_rtc_get_log, 0)
#undef HIPGEN_LINK_RESULT

static __inline__ nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor) {
  return hipgen_rtc_version((int*)major, (int*)minor) ? NVJITLINK_ERROR_INVALID_INPUT : NVJITLINK_SUCCESS;
}

#endif
#endif
