/* Reads a program's source and all that it includes, and notes which of the toolkit's names they use.
   For C and C++.

   The names get their meaning from macros, so the text needs little change. Each file that is found goes to
   hipRTC under a number, since that refuses many names and does not search as NVRTC does. */
#ifndef HIPGEN_RTC_SOURCES_H
#define HIPGEN_RTC_SOURCES_H

#include "inline_ptx.h"
#include "options.h"
#include "tables.h"
#include "tokens.h"

#ifdef HIPGEN_TRANSLATES_AT_RUN_TIME

#include <sys/stat.h>

struct hipgen_rtc_sources {
  struct hipgen_rtc_program* program;
  const struct hipgen_rtc_options* options;
  struct hipgen_list identities, texts; /* of the files, by their numbers */
  char* is_used;                        /* for each row of the table of names */
  struct hipgen_text ptx_headers;       /* includes for the PTX that has been translated */
  struct hipgen_text advice;            /* for the log, should the compilation fail */
  int has_computed_include;
};

struct hipgen_rtc_file {
  const char *path, *text, *identity;
  int is_in_memory;
};

/* Gives its row, or null for a word that is not the toolkit's. */
static __inline__ const struct hipgen_rtc_name* hipgen_rtc_find_name(const char* word, size_t size) {
  const struct hipgen_rtc_tables* tables = hipgen_rtc_get_tables();
  size_t low = 0, high = tables->name_count;
  while (low < high) {
    const struct hipgen_rtc_name* row = tables->names + (low + high) / 2;
    const int order = strncmp(word, row->word, size);
    if (order == 0 && !row->word[size]) return row;
    if (order > 0)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  }
  return NULL;
}

static __inline__ void hipgen_rtc_use(struct hipgen_rtc_sources* sources, const struct hipgen_rtc_name* row) {
  if (row) sources->is_used[row - hipgen_rtc_get_tables()->names] = 1;
}

static __inline__ int hipgen_rtc_open(struct hipgen_rtc_program* program, struct hipgen_rtc_file* file,
                                      const char* folder, size_t folder_size, const char* name) {
  const char* slash = folder_size && folder[folder_size - 1] != '/' ? "/" : "";
  struct hipgen_text text = {NULL, 0, 0};
  struct stat status;
  FILE* stream;
  file->path = *name == '/'
                   ? name
                   : hipgen_rtc_print(program, NULL, "%.*s%s%s", (int)folder_size, folder, slash, name);
  if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  stream = fopen(file->path, "rb");
  if (!stream) return 0;
  file->text = hipgen_rtc_read(program, &text, stream);
  file->identity =
      hipgen_rtc_print(program, NULL, "%lu %lu", (unsigned long)status.st_dev, (unsigned long)status.st_ino);
  return 1;
}

/* NVRTC's order: the headers that the program gave, the includer's folder for a quoted name, the include
 * path. */
static __inline__ int hipgen_rtc_search(const struct hipgen_rtc_sources* sources,
                                        struct hipgen_rtc_file* file, const char* name,
                                        const char* includer) {
  struct hipgen_rtc_program* program = sources->program;
  const struct hipgen_list* folders = &sources->options->folders;
  const char* slash = includer ? strrchr(includer, '/') : NULL;
  size_t index = hipgen_rtc_index(&program->header_names, name);
  file->is_in_memory = index < program->headers.count;
  if (file->is_in_memory) {
    file->path = name;
    file->text = program->headers.items[index];
    file->identity = hipgen_rtc_print(program, NULL, "%lu", (unsigned long)index);
    return 1;
  }
  if (includer || *name == '/')
    if (hipgen_rtc_open(program, file, slash ? includer : "", slash ? (size_t)(slash + 1 - includer) : 0,
                        name))
      return 1;
  for (index = 0; index < folders->count; ++index)
    if (hipgen_rtc_open(program, file, folders->items[index], strlen(folders->items[index]), name)) return 1;
  return 0;
}

static __inline__ void hipgen_rtc_copy(struct hipgen_rtc_sources* sources, struct hipgen_text* copy,
                                       const char* text, const char* path, int searches_its_folder);

/* A file is copied when it is first met. */
static __inline__ size_t hipgen_rtc_number(struct hipgen_rtc_sources* sources,
                                           const struct hipgen_rtc_file* file) {
  const size_t number = hipgen_rtc_index(&sources->identities, file->identity);
  struct hipgen_text copy = {NULL, 0, 0};
  if (number < sources->identities.count) return number;
  hipgen_rtc_add(sources->program, &sources->identities, file->identity);
  hipgen_rtc_add(sources->program, &sources->texts, NULL);
  hipgen_rtc_copy(sources, &copy, file->text, file->path, 1);
  sources->texts.items[number] = copy.bytes;
  return number;
}

/* Writes what takes the place of an include. Gives 0 if it is to stay, for Clang to say that it finds no
 * file. */
static __inline__ int hipgen_rtc_include(struct hipgen_rtc_sources* sources, struct hipgen_text* copy,
                                         const char* name, const char* includer) {
  struct hipgen_rtc_program* program = sources->program;
  const char* key = hipgen_rtc_print(program, NULL, "<%s", name);
  const struct hipgen_rtc_name* row = hipgen_rtc_find_name(key, strlen(key));
  struct hipgen_rtc_file file;
  int is_found = hipgen_rtc_search(sources, &file, name, includer);
  if (!row && strchr(key, '/')) row = hipgen_rtc_find_name(key, strcspn(key, "/") + 1);
  /* Programs point NVRTC at the toolkit's folder, or at copies of its headers. */
  if (is_found && row)
    is_found = !strstr(file.text, "Generated by hipgen") &&
               !(row->includes && strstr(file.text, "NVIDIA Corporation"));
  if (is_found) {
    const unsigned long number = (unsigned long)hipgen_rtc_number(sources, &file);
    hipgen_rtc_print(program, copy, "#include <hipgen-%lu>", number);
  } else if (row && row->includes) {
    hipgen_rtc_use(sources, row);
  } else if (row) {
    hipgen_rtc_print(program, copy, "#error hipgen: code that is compiled at run time cannot use <%s> on AMD",
                     name);
  }
  return is_found || row;
}

/* Whether a `static` at file scope begins a variable of the GPU's. A program may look that up by its name,
   which NVRTC keeps and Clang would drop. */
static __inline__ int hipgen_rtc_is_static_variable(const char* text, int is_marked) {
  for (;; text = hipgen_rtc_token_end(text)) {
    if (hipgen_rtc_is(text, "__device__") || hipgen_rtc_is(text, "__constant__")) is_marked = 1;
    if (!*text || strchr("({#", *text) || hipgen_rtc_is(text, "operator")) return 0;
    if (strchr(";=[", *text)) return is_marked;
  }
}

static __inline__ void hipgen_rtc_copy(struct hipgen_rtc_sources* sources, struct hipgen_text* copy,
                                       const char* text, const char* path, int searches_its_folder) {
  struct hipgen_rtc_program* program = sources->program;
  const char *at, *end, *previous = "", *line_counted;
  int depth = 0, line = 1;
  if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
  line_counted = text = hipgen_rtc_translate_ptx(program, text, &sources->ptx_headers);
  hipgen_rtc_print(program, copy, "\n#line 1 \"");
  for (at = path; *at; ++at) hipgen_rtc_print(program, copy, strchr("\"\\\n", *at) ? "\\%03o" : "%c", *at);
  hipgen_rtc_print(program, copy, "\"\n");
  for (at = text; *at; at = end) {
    size_t size;
    const char* name = hipgen_rtc_included_name(at, &size);
    end = hipgen_rtc_token_end(at);
    if (name && hipgen_rtc_include(sources, copy, hipgen_rtc_print(program, NULL, "%.*s", (int)size, name),
                                   name[-1] == '"' && searches_its_folder ? path : NULL)) {
      end = name + size + 1;
      continue;
    }
    if (!name && hipgen_rtc_is_include(at)) sources->has_computed_include = 1;
    if (hipgen_rtc_is(at, "static") && !depth && !sources->options->wants_bitcode &&
        hipgen_rtc_is_static_variable(
            at, hipgen_rtc_is(previous, "__device__") || hipgen_rtc_is(previous, "__constant__")))
      continue;
    if (hipgen_rtc_is_ptx(at)) {
      for (; line_counted < at; ++line_counted) line += *line_counted == '\n';
      hipgen_rtc_advise_on_ptx(program, &sources->advice, path, line);
    }
    if (hipgen_rtc_is_letter(*at)) hipgen_rtc_use(sources, hipgen_rtc_find_name(at, (size_t)(end - at)));
    depth += (*at == '{') - (*at == '}');
    if (!hipgen_rtc_is_gap(at)) previous = at;
    memcpy(hipgen_rtc_extend(program, copy, (size_t)(end - at)), at, (size_t)(end - at));
  }
  hipgen_rtc_print(program, copy, "\n\n"); /* the last line may end with a backslash */
}

#endif
#endif
