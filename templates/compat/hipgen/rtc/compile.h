/* nvrtcCompileProgram: hands hipRTC the layer, macros for the toolkit's names, and then the program's source.
   For C and C++. */
#ifndef HIPGEN_RTC_COMPILE_H
#define HIPGEN_RTC_COMPILE_H

#include "nvrtc.h"
#include "sources.h"

#ifndef HIPGEN_TRANSLATES_AT_RUN_TIME

#define hipgen_rtc_compile(program, count, options) \
  hiprtcCompileProgram(program, count, (const char**)(options))

#else

/* hipRTC pastes an expression into a string and cuts it at brackets, so it gets a macro for each. */
static __inline__ const char* hipgen_rtc_expression_macro(struct hipgen_rtc_program* program, size_t index) {
  return hipgen_rtc_print(program, NULL, "HIPGEN_EXPRESSION_%lu", (unsigned long)index);
}

static __inline__ void hipgen_rtc_copy_program(struct hipgen_rtc_sources* sources, struct hipgen_text* copy) {
  struct hipgen_rtc_program* program = sources->program;
  const struct hipgen_rtc_options* options = sources->options;
  struct hipgen_text expressions = {NULL, 0, 0};
  size_t index;
  if (options->first_lines.size) hipgen_rtc_copy(sources, copy, options->first_lines.bytes, "<options>", 1);
  hipgen_rtc_copy(sources, copy, program->source, program->name, !options->skips_source_folder);
  hipgen_rtc_print(program, &expressions, "#include <hipgen/rtc/after_source.h>\n");
  /* Only the host's side may choose among the overloads of a kernel. */
  for (index = 0; index < program->expressions.count; ++index) {
    const char* macro = hipgen_rtc_expression_macro(program, index);
    hipgen_rtc_print(program, &expressions, "constexpr auto address_%s = &*(%s);\n#define %s *address_%s\n",
                     macro, program->expressions.items[index], macro, macro);
  }
  hipgen_rtc_copy(sources, copy, expressions.bytes, "<name expressions>", 0);
}

/* All that comes before the program's own text. */
static __inline__ void hipgen_rtc_write_prelude(struct hipgen_rtc_sources* sources,
                                                struct hipgen_text* text) {
  struct hipgen_rtc_program* program = sources->program;
  const struct hipgen_rtc_tables* tables = hipgen_rtc_get_tables();
  struct hipgen_text includes = sources->ptx_headers, macros = {NULL, 0, 0};
  size_t index;
  hipgen_rtc_use(sources, hipgen_rtc_find_name("", 0)); /* the row of what every source gets */
  hipgen_rtc_print(program, text, "#define HIPGEN_ASKED_ARCHITECTURE %d\n%s", sources->options->architecture,
                   sources->options->switches.size ? sources->options->switches.bytes : "");
  for (index = 0; index < tables->name_count; ++index) {
    if (!sources->is_used[index]) continue;
    hipgen_rtc_print(program, text, "%s", tables->names[index].switches);
    hipgen_rtc_print(program, &includes, "%s", tables->names[index].includes);
    hipgen_rtc_print(program, &macros, "%s", tables->names[index].macros);
  }
  hipgen_rtc_print(program, text,
                   "#include <hipgen/rtc/before_layer.h>\n%s#include <hipgen/rtc/after_layer.h>\n%s"
                   "#include <hipgen/rtc/before_source.h>\n",
                   includes.bytes, macros.bytes);
}

/* An include whose name a macro gives is left to Clang. It may find any header, which may use any name. */
static __inline__ void hipgen_rtc_offer_everything(struct hipgen_rtc_sources* sources,
                                                   struct hipgen_list* names, struct hipgen_list* headers) {
  struct hipgen_rtc_program* program = sources->program;
  const struct hipgen_rtc_tables* tables = hipgen_rtc_get_tables();
  size_t index;
  for (index = 0; index < tables->name_count; ++index)
    if (*tables->names[index].word != '<') sources->is_used[index] = 1;
  for (index = 0; index < program->headers.count; ++index) {
    const char* name = program->header_names.items[index];
    struct hipgen_text line = {NULL, 0, 0};
    /* hipRTC makes a file of each header, which must stay inside its folder. */
    if (!*name || *name == '/' || strstr(name, "..") || hipgen_rtc_index(names, name) < names->count)
      continue;
    hipgen_rtc_include(sources, &line, name, NULL);
    hipgen_rtc_add(program, names, name);
    hipgen_rtc_add(program, headers, hipgen_rtc_print(program, &line, "\n"));
  }
}

static __inline__ hiprtcResult hipgen_rtc_create_twin(struct hipgen_rtc_sources* sources,
                                                      hiprtcProgram* twin) {
  struct hipgen_rtc_program* program = sources->program;
  const struct hipgen_rtc_tables* tables = hipgen_rtc_get_tables();
  struct hipgen_text copy = {NULL, 0, 0}, source = {NULL, 0, 0};
  struct hipgen_list names = {NULL, 0}, headers = {NULL, 0};
  size_t index;
  for (index = 0; index < tables->header_count; ++index) {
    hipgen_rtc_add(program, &names, tables->header_names[index]);
    hipgen_rtc_add(program, &headers, tables->headers[index]);
  }
  hipgen_rtc_copy_program(sources, &copy);
  if (sources->has_computed_include) hipgen_rtc_offer_everything(sources, &names, &headers);
  for (index = 0; index < sources->texts.count; ++index) {
    hipgen_rtc_add(program, &names, hipgen_rtc_print(program, NULL, "hipgen-%lu", (unsigned long)index));
    hipgen_rtc_add(program, &headers, sources->texts.items[index]);
  }
  hipgen_rtc_write_prelude(sources, &source);
  hipgen_rtc_print(program, &source, "%s", copy.bytes);
  return hiprtcCreateProgram(twin, source.bytes, "hipgen.hip", (int)names.count, headers.items, names.items);
}

static __inline__ hiprtcResult hipgen_rtc_compile_twin(struct hipgen_rtc_program* program, hiprtcProgram twin,
                                                       const struct hipgen_list* flags) {
  hiprtcResult result;
  size_t index, size = 0;
  for (index = 0; index < program->expressions.count; ++index)
    hiprtcAddNameExpression(twin, hipgen_rtc_expression_macro(program, index));
  result = hiprtcCompileProgram(twin, (int)flags->count, flags->items);
  if (hiprtcGetProgramLogSize(twin, &size) == HIPRTC_SUCCESS && size) {
    char* log = (char*)hipgen_rtc_allocate(program, size + 1);
    hiprtcGetProgramLog(twin, log);
    hipgen_rtc_print(program, &program->log, "%s", log);
  }
  for (index = 0; result == HIPRTC_SUCCESS && index < program->expressions.count; ++index) {
    const char* name = "";
    result = hiprtcGetLoweredName(twin, hipgen_rtc_expression_macro(program, index), &name);
    hipgen_rtc_add(program, &program->lowered_names, hipgen_rtc_print(program, NULL, "%s", name));
  }
  if (result == HIPRTC_SUCCESS)
    result = (program->is_bitcode ? hiprtcGetBitcodeSize : hiprtcGetCodeSize)(twin, &size);
  if (result != HIPRTC_SUCCESS) return result;
  return (program->is_bitcode ? hiprtcGetBitcode : hiprtcGetCode)(
      twin, hipgen_rtc_extend(program, &program->code, size));
}

static __inline__ hiprtcResult hipgen_rtc_compile(hiprtcProgram handle, int count, const char* const* words) {
  struct hipgen_rtc_program* program = (struct hipgen_rtc_program*)handle;
  const struct hipgen_text empty = {NULL, 0, 0};
  struct hipgen_rtc_options options;
  struct hipgen_rtc_sources sources;
  hiprtcProgram twin;
  hiprtcResult result;
  size_t index;
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count && !words)) return HIPRTC_ERROR_INVALID_INPUT;
  program->log = program->code = empty;
  program->lowered_names.count = 0;
  program->is_compiled = 1;

  memset(&options, 0, sizeof options);
  hipgen_rtc_add_flags(program, &options.flags, "--hiprtc-no-builtin-header -nogpuinc -nostdinc -std=c++17");
  hipgen_rtc_add_flags(program, &options.flags, hipgen_rtc_get_tables()->flags);
  if (!hipgen_rtc_read_options(program, &options, count, words)) return HIPRTC_ERROR_INVALID_OPTION;
  if (!options.gpu && !(options.gpu = hipgen_rtc_gpu(program))) return HIPRTC_ERROR_COMPILATION;
  hipgen_rtc_add(program, &options.flags, hipgen_rtc_print(program, NULL, "--offload-arch=%s", options.gpu));
  for (index = 0; index < options.folders.count; ++index)
    hipgen_rtc_add(program, &options.flags,
                   hipgen_rtc_print(program, NULL, "-idirafter%s", options.folders.items[index]));
  program->is_bitcode = options.wants_bitcode;
  if (program->is_bitcode) hipgen_rtc_add(program, &options.flags, "-fgpu-rdc");

  memset(&sources, 0, sizeof sources);
  sources.program = program;
  sources.options = &options;
  sources.is_used = (char*)hipgen_rtc_allocate(program, hipgen_rtc_get_tables()->name_count);
  result = hipgen_rtc_create_twin(&sources, &twin);
  if (result != HIPRTC_SUCCESS) return result;
  result = hipgen_rtc_compile_twin(program, twin, &options.flags);
  hiprtcDestroyProgram(&twin);
  if (result != HIPRTC_SUCCESS && sources.advice.size)
    hipgen_rtc_print(program, &program->log, "%s", sources.advice.bytes);
  return result;
}

#endif
#endif
