/* What NVRTC's options become for hipRTC. For C and C++. */
#ifndef HIPGEN_RTC_OPTIONS_H
#define HIPGEN_RTC_OPTIONS_H

#include "../version.h"
#include "program.h"
#include "tokens.h"

#ifdef HIPGEN_TRANSLATES_AT_RUN_TIME

#include <hip/hip_runtime_api.h>

struct hipgen_rtc_options {
  struct hipgen_list flags, folders;
  struct hipgen_text first_lines; /* macros and includes, which come after the layer and before the source */
  struct hipgen_text switches;    /* macros for the layer */
  const char* gpu;
  int architecture, skips_source_folder, wants_bitcode;
};

enum hipgen_rtc_effect {
  HIPGEN_RTC_FLAG,   /* `detail` holds flags for Clang, and is empty for an option that AMD has no use for */
  HIPGEN_RTC_SWITCH, /* `detail` is a macro to define */
  HIPGEN_RTC_DEFINE,
  HIPGEN_RTC_UNDEFINE,
  HIPGEN_RTC_INCLUDE,
  HIPGEN_RTC_FOLDER,
  HIPGEN_RTC_NO_SOURCE_FOLDER,
  HIPGEN_RTC_ARCHITECTURE,
  HIPGEN_RTC_BITCODE
};

struct hipgen_rtc_option {
  const char *long_name, *short_name;
  const char* value; /* null if it takes none, and empty if the row is for any */
  enum hipgen_rtc_effect effect;
  const char* detail;
};

/* The first row that fits an option counts. The result of a precise division or root is always a permitted
   one, so only fast math loosens them. */
static const struct hipgen_rtc_option hipgen_rtc_known_options[] = {
    {"gpu-architecture", "arch", "", HIPGEN_RTC_ARCHITECTURE, ""},
    {"define-macro", "D", "", HIPGEN_RTC_DEFINE, ""},
    {"undefine-macro", "U", "", HIPGEN_RTC_UNDEFINE, ""},
    {"pre-include", "include", "", HIPGEN_RTC_INCLUDE, ""},
    {"include-path", "I", "", HIPGEN_RTC_FOLDER, ""},
    {"no-source-include", "no-source-include", NULL, HIPGEN_RTC_NO_SOURCE_FOLDER, ""},
    {"dlink-time-opt", "dlto", NULL, HIPGEN_RTC_BITCODE, ""},
    {"use_fast_math", "use_fast_math", NULL, HIPGEN_RTC_FLAG,
     "-fgpu-flush-denormals-to-zero -fno-hip-fp32-correctly-rounded-divide-sqrt "
     "-fgpu-approx-transcendentals"},
    {"ftz", "ftz", "true", HIPGEN_RTC_FLAG, "-fgpu-flush-denormals-to-zero"},
    {"ftz", "ftz", "false", HIPGEN_RTC_FLAG, "-fno-gpu-flush-denormals-to-zero"},
    {"prec-div", "prec-div", "true", HIPGEN_RTC_FLAG, "-fhip-fp32-correctly-rounded-divide-sqrt"},
    {"prec-div", "prec-div", "false", HIPGEN_RTC_FLAG, ""},
    {"prec-sqrt", "prec-sqrt", "true", HIPGEN_RTC_FLAG, "-fhip-fp32-correctly-rounded-divide-sqrt"},
    {"prec-sqrt", "prec-sqrt", "false", HIPGEN_RTC_FLAG, ""},
    {"fmad", "fmad", "true", HIPGEN_RTC_FLAG, "-ffp-contract=fast-honor-pragmas"},
    {"fmad", "fmad", "false", HIPGEN_RTC_FLAG, "-ffp-contract=off"},
    {"std", "std", "c++03", HIPGEN_RTC_FLAG, "-std=c++14"},
    {"std", "std", "c++11", HIPGEN_RTC_FLAG, "-std=c++14"},
    {"std", "std", "c++14", HIPGEN_RTC_FLAG, "-std=c++14"},
    {"std", "std", "c++17", HIPGEN_RTC_FLAG, "-std=c++17"},
    {"std", "std", "c++20", HIPGEN_RTC_FLAG, "-std=c++20"},
    {"device-debug", "G", NULL, HIPGEN_RTC_FLAG, "-g -D__CUDACC_DEBUG__"},
    {"generate-line-info", "lineinfo", NULL, HIPGEN_RTC_FLAG, "-gline-tables-only"},
    {"disable-warnings", "w", NULL, HIPGEN_RTC_FLAG, "-w"},
    {"device-c", "dc", NULL, HIPGEN_RTC_SWITCH, "__CUDACC_RDC__"},
    {"relocatable-device-code", "rdc", "true", HIPGEN_RTC_SWITCH, "__CUDACC_RDC__"},
    {"device-int128", "device-int128", NULL, HIPGEN_RTC_SWITCH, "__CUDACC_RTC_INT128__"},
    {"device-as-default-execution-space", "default-device", NULL, HIPGEN_RTC_SWITCH, "HIPGEN_DEFAULT_DEVICE"},
    {"builtin-move-forward", "builtin-move-forward", "false", HIPGEN_RTC_SWITCH, "HIPGEN_OWN_MOVE"},
    {"builtin-initializer-list", "builtin-initializer-list", "false", HIPGEN_RTC_SWITCH, "HIPGEN_OWN_LIST"},
#define HIPGEN_RTC_IDLE(long_name, short_name, value) {long_name, short_name, value, HIPGEN_RTC_FLAG, ""}
    HIPGEN_RTC_IDLE("builtin-move-forward", "builtin-move-forward", "true"),
    HIPGEN_RTC_IDLE("builtin-initializer-list", "builtin-initializer-list", "true"),
    HIPGEN_RTC_IDLE("relocatable-device-code", "rdc", "false"),
    HIPGEN_RTC_IDLE("device-w", "dw", NULL),
    HIPGEN_RTC_IDLE("extensible-whole-program", "ewp", NULL),
    HIPGEN_RTC_IDLE("dopt", "dopt", ""),
    HIPGEN_RTC_IDLE("ptxas-options", "Xptxas", ""),
    HIPGEN_RTC_IDLE("maxrregcount", "maxrregcount", ""),
    HIPGEN_RTC_IDLE("extra-device-vectorization", "extra-device-vectorization", NULL),
    HIPGEN_RTC_IDLE("modify-stack-limit", "modify-stack-limit", ""),
    HIPGEN_RTC_IDLE("gen-opt-lto", "gen-opt-lto", NULL),
    HIPGEN_RTC_IDLE("jump-table-density", "jtd", ""),
    HIPGEN_RTC_IDLE("restrict", "restrict", NULL),
    HIPGEN_RTC_IDLE("optimization-info", "opt-info", ""),
    HIPGEN_RTC_IDLE("display-error-number", "err-no", NULL),
    HIPGEN_RTC_IDLE("no-display-error-number", "no-err-no", NULL),
    HIPGEN_RTC_IDLE("diag-error", "diag-error", ""),
    HIPGEN_RTC_IDLE("diag-suppress", "diag-suppress", ""),
    HIPGEN_RTC_IDLE("diag-warn", "diag-warn", ""),
    HIPGEN_RTC_IDLE("brief-diagnostics", "brief-diag", ""),
    HIPGEN_RTC_IDLE("time", "time", ""),
    HIPGEN_RTC_IDLE("split-compile", "split-compile", ""),
    HIPGEN_RTC_IDLE("fdevice-syntax-only", "fdevice-syntax-only", NULL),
    HIPGEN_RTC_IDLE("minimal", "minimal", NULL),
#undef HIPGEN_RTC_IDLE
    {"offload-arch", "offload-arch", "", HIPGEN_RTC_ARCHITECTURE, ""}};

/* Whether `word` is the row's option. Its value may be the `next` word, and is null if it takes none. */
static __inline__ int hipgen_rtc_fits(const struct hipgen_rtc_option* row, const char* word, const char* next,
                                      const char** value) {
  const char* name = word[1] == '-' ? row->long_name : row->short_name;
  const char* rest = word + 1 + (word[1] == '-');
  if (strncmp(rest, name, strlen(name)) != 0) return 0;
  rest += strlen(name);
  *value = NULL;
  if (!row->value) return !*rest;
  if (*rest && *rest != '=' && *rest != ' ' && name[1])
    return 0; /* only a letter's value follows it directly */
  *value = *rest ? rest + strspn(rest, "= ") : next;
  return *value && (!*row->value || strcmp(*value, row->value) == 0);
}

static __inline__ void hipgen_rtc_add_flags(struct hipgen_rtc_program* program, struct hipgen_list* list,
                                            const char* flags) {
  while (*flags) {
    const size_t size = strcspn(flags, " ");
    hipgen_rtc_add(program, list, hipgen_rtc_print(program, NULL, "%.*s", (int)size, flags));
    flags += size + (flags[size] == ' ');
  }
}

static __inline__ void hipgen_rtc_apply(struct hipgen_rtc_program* program,
                                        struct hipgen_rtc_options* options,
                                        const struct hipgen_rtc_option* row, const char* value) {
  const int name_size = value ? (int)strcspn(value, "=") : 0;
  switch (row->effect) {
    case HIPGEN_RTC_FLAG:
      hipgen_rtc_add_flags(program, &options->flags, row->detail);
      break;
    case HIPGEN_RTC_SWITCH:
      hipgen_rtc_print(program, &options->switches, "#define %s 1\n", row->detail);
      break;
    case HIPGEN_RTC_DEFINE:
      hipgen_rtc_print(program, &options->first_lines, "#define %.*s %s\n", name_size, value,
                       value[name_size] ? value + name_size + 1 : "1");
      /* The toolkit's headers read these. */
      if (strncmp(value, "__CUDA_NO_", 10) == 0 || hipgen_rtc_is(value, "NDEBUG"))
        hipgen_rtc_print(program, &options->switches, "#define %.*s 1\n", name_size, value);
      break;
    case HIPGEN_RTC_UNDEFINE:
      hipgen_rtc_print(program, &options->first_lines, "#undef %s\n", value);
      break;
    case HIPGEN_RTC_INCLUDE:
      hipgen_rtc_print(program, &options->first_lines, "#include \"%s\"\n", value);
      break;
    case HIPGEN_RTC_FOLDER:
      hipgen_rtc_add(program, &options->folders, value);
      break;
    case HIPGEN_RTC_NO_SOURCE_FOLDER:
      options->skips_source_folder = 1;
      break;
    case HIPGEN_RTC_ARCHITECTURE:
      if (strncmp(value, "gfx", 3) == 0)
        options->gpu = value;
      else
        options->architecture = 10 * atoi(value + strcspn(value, "0123456789"));
      break;
    case HIPGEN_RTC_BITCODE:
      options->wants_bitcode = 1;
      break;
  }
}

/* The current device's name, or else the one that the user has set. Null, with a line in the log, if neither.
 */
static __inline__ const char* hipgen_rtc_gpu(struct hipgen_rtc_program* program) {
  const char* named = getenv("HIPGEN_RTC_ARCH");
  hipDeviceProp_t properties;
  int device;
  if (named && *named) return named;
  if (hipGetDevice(&device) == hipSuccess && hipGetDeviceProperties(&properties, device) == hipSuccess)
    return hipgen_rtc_print(program, NULL, "%s", properties.gcnArchName);
  hipgen_rtc_print(
      program, &program->log,
      "hipgen: error: there is no AMD GPU to compile for; name one, as in HIPGEN_RTC_ARCH=gfx90a\n");
  return NULL;
}

/* Gives 0, with a line in the log, for an option that is not known. */
static __inline__ int hipgen_rtc_read_options(struct hipgen_rtc_program* program,
                                              struct hipgen_rtc_options* options, int count,
                                              const char* const* words) {
  const struct hipgen_rtc_option* const rows = hipgen_rtc_known_options;
  const struct hipgen_rtc_option* const end = rows + sizeof hipgen_rtc_known_options / sizeof *rows;
  const int newest = 100 * HIPGEN_CAPABILITY_MAJOR + 10 * HIPGEN_CAPABILITY_MINOR;
  int index;
  options->architecture = 520; /* NVRTC's default */
  for (index = 0; index < count; ++index) {
    const char *word = words[index] ? words[index] : "", *value = NULL;
    const char* next = index + 1 < count ? words[index + 1] : NULL;
    const struct hipgen_rtc_option* row = *word == '-' ? rows : end;
    while (row < end && !hipgen_rtc_fits(row, word, next, &value)) ++row;
    if (row == end) {
      hipgen_rtc_print(program, &program->log, "hipgen: error: NVRTC on AMD has no option '%s'\n", word);
      return 0;
    }
    hipgen_rtc_apply(program, options, row, value);
    index += value && value == next;
  }
  if (options->architecture > newest) options->architecture = newest;
  return 1;
}

#endif
#endif
