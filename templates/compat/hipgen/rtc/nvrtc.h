/* NVRTC's functions, apart from the one that compiles. For C and C++. */
#ifndef HIPGEN_RTC_NVRTC_H
#define HIPGEN_RTC_NVRTC_H

#include "../version.h"
#include "program.h"

#ifndef HIPGEN_TRANSLATES_AT_RUN_TIME

#define hipgen_rtc_create hiprtcCreateProgram
#define hipgen_rtc_destroy hiprtcDestroyProgram
#define hipgen_rtc_add_expression hiprtcAddNameExpression
#define hipgen_rtc_get_lowered_name hiprtcGetLoweredName
#define hipgen_rtc_get_log hiprtcGetProgramLog
#define hipgen_rtc_get_log_size hiprtcGetProgramLogSize
#define hipgen_rtc_version hiprtcVersion

#ifdef HIPGEN_ON_NVIDIA
#define HIPGEN_RTC_OF_NVIDIA(name, function, Result)                           \
  static __inline__ hiprtcResult name(hiprtcProgram program, Result* result) { \
    return nvrtcResultTohiprtcResult(function(program, result));               \
  }
HIPGEN_RTC_OF_NVIDIA(hipgen_rtc_get_ptx, nvrtcGetPTX, char)
HIPGEN_RTC_OF_NVIDIA(hipgen_rtc_get_ptx_size, nvrtcGetPTXSize, size_t)
HIPGEN_RTC_OF_NVIDIA(hipgen_rtc_get_cubin, nvrtcGetCUBIN, char)
HIPGEN_RTC_OF_NVIDIA(hipgen_rtc_get_cubin_size, nvrtcGetCUBINSize, size_t)
HIPGEN_RTC_OF_NVIDIA(hipgen_rtc_get_bitcode, nvrtcGetLTOIR, char)
HIPGEN_RTC_OF_NVIDIA(hipgen_rtc_get_bitcode_size, nvrtcGetLTOIRSize, size_t)
#undef HIPGEN_RTC_OF_NVIDIA
#define hipgen_rtc_count_architectures(count) nvrtcResultTohiprtcResult(nvrtcGetNumSupportedArchs(count))
#define hipgen_rtc_get_architectures(list) nvrtcResultTohiprtcResult(nvrtcGetSupportedArchs(list))
#else
#define hipgen_rtc_get_ptx hiprtcGetCode
#define hipgen_rtc_get_ptx_size hiprtcGetCodeSize
#define hipgen_rtc_get_cubin hiprtcGetCode
#define hipgen_rtc_get_cubin_size hiprtcGetCodeSize
#endif

#else

#include "../runtime/module_text.h"

static __inline__ hiprtcResult hipgen_rtc_create(hiprtcProgram* handle, const char* source, const char* name,
                                                 int count, const char* const* headers,
                                                 const char* const* header_names) {
  struct hipgen_rtc_program* program;
  int index;
  if (!handle) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!source || count < 0 || (count && !(headers && header_names))) return HIPRTC_ERROR_INVALID_INPUT;
  for (index = 0; index < count; ++index)
    if (!headers[index] || !header_names[index]) return HIPRTC_ERROR_INVALID_INPUT;
  program = hipgen_rtc_new_program();
  program->name = hipgen_rtc_print(program, NULL, "%s", name && *name ? name : "default_program");
  program->source = hipgen_rtc_print(program, NULL, "%s", source);
  for (index = 0; index < count; ++index) {
    hipgen_rtc_add(program, &program->header_names,
                   hipgen_rtc_print(program, NULL, "%s", header_names[index]));
    hipgen_rtc_add(program, &program->headers, hipgen_rtc_print(program, NULL, "%s", headers[index]));
  }
  *handle = (hiprtcProgram)program;
  return HIPRTC_SUCCESS;
}

static __inline__ hiprtcResult hipgen_rtc_destroy(hiprtcProgram* handle) {
  if (!handle || !*handle) return HIPRTC_ERROR_INVALID_PROGRAM;
  hipgen_rtc_release((struct hipgen_rtc_program*)*handle);
  *handle = NULL;
  return HIPRTC_SUCCESS;
}

static __inline__ hiprtcResult hipgen_rtc_add_expression(hiprtcProgram handle, const char* expression) {
  struct hipgen_rtc_program* program = (struct hipgen_rtc_program*)handle;
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return HIPRTC_ERROR_INVALID_INPUT;
  if (program->is_compiled) return HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  if (hipgen_rtc_index(&program->expressions, expression) == program->expressions.count)
    hipgen_rtc_add(program, &program->expressions, hipgen_rtc_print(program, NULL, "%s", expression));
  return HIPRTC_SUCCESS;
}

static __inline__ hiprtcResult hipgen_rtc_get_lowered_name(hiprtcProgram handle, const char* expression,
                                                           const char** name) {
  const struct hipgen_rtc_program* program = (const struct hipgen_rtc_program*)handle;
  size_t index;
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !name) return HIPRTC_ERROR_INVALID_INPUT;
  if (!program->is_compiled) return HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  index = hipgen_rtc_index(&program->expressions, expression);
  if (index >= program->lowered_names.count) return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = program->lowered_names.items[index];
  return HIPRTC_SUCCESS;
}

/* The two functions that give a result and its size. `size` and `copy` may use `program` and `result`. */
#define HIPGEN_RTC_RESULT(name, size, copy)                                              \
  static __inline__ hiprtcResult name##_size(hiprtcProgram handle, size_t* result) {     \
    const struct hipgen_rtc_program* program = (const struct hipgen_rtc_program*)handle; \
    if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;                                   \
    if (!result) return HIPRTC_ERROR_INVALID_INPUT;                                      \
    *result = size;                                                                      \
    return HIPRTC_SUCCESS;                                                               \
  }                                                                                      \
  static __inline__ hiprtcResult name(hiprtcProgram handle, char* result) {              \
    const struct hipgen_rtc_program* program = (const struct hipgen_rtc_program*)handle; \
    if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;                                   \
    if (!result) return HIPRTC_ERROR_INVALID_INPUT;                                      \
    copy;                                                                                \
    return HIPRTC_SUCCESS;                                                               \
  }
/* As in NVRTC, a result that the options did not ask for is empty. */
#define HIPGEN_RTC_SIZE(bitcode) (program->is_bitcode == (bitcode) ? program->code.size : 0)
#define HIPGEN_RTC_BINARY(name, bitcode)            \
  HIPGEN_RTC_RESULT(name, HIPGEN_RTC_SIZE(bitcode), \
                    if (HIPGEN_RTC_SIZE(bitcode)) memcpy(result, program->code.bytes, program->code.size))
HIPGEN_RTC_RESULT(hipgen_rtc_get_log, program->log.size + 1,
                  strcpy(result, program->log.size ? program->log.bytes : ""))
HIPGEN_RTC_RESULT(hipgen_rtc_get_ptx, hipgen_write_module_text(NULL, NULL, HIPGEN_RTC_SIZE(0)),
                  hipgen_write_module_text(result, program->code.bytes, HIPGEN_RTC_SIZE(0)))
HIPGEN_RTC_BINARY(hipgen_rtc_get_cubin, 0)
HIPGEN_RTC_BINARY(hipgen_rtc_get_bitcode, 1)
#undef HIPGEN_RTC_BINARY
#undef HIPGEN_RTC_SIZE
#undef HIPGEN_RTC_RESULT

static __inline__ hiprtcResult hipgen_rtc_version(int* major, int* minor) {
  if (!major || !minor) return HIPRTC_ERROR_INVALID_INPUT;
  *major = HIPGEN_CUDA_VERSION / 1000;
  *minor = HIPGEN_CUDA_VERSION % 1000 / 10;
  return HIPRTC_SUCCESS;
}

/* The one architecture is that which the layer gives every AMD GPU. */
static __inline__ hiprtcResult hipgen_rtc_count_architectures(int* count) {
  if (count) *count = 1;
  return count ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT;
}

static __inline__ hiprtcResult hipgen_rtc_get_architectures(int* list) {
  if (list) *list = 10 * HIPGEN_CAPABILITY_MAJOR + HIPGEN_CAPABILITY_MINOR;
  return list ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT;
}

#endif
#endif
