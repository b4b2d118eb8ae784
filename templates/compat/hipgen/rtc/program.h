/* What the layer keeps about a program of NVRTC's. For C and C++. */
#ifndef HIPGEN_RTC_PROGRAM_H
#define HIPGEN_RTC_PROGRAM_H

#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include "../platform.h"

/* An older hipRTC reads its built-in header first, and the layer must come before that. */
#if !defined(HIPGEN_ON_NVIDIA) && HIP_VERSION >= 60400000
#define HIPGEN_TRANSLATES_AT_RUN_TIME 1

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It ends with a zero once anything has been added. */
struct hipgen_text {
  char* bytes;
  size_t size, room;
};

struct hipgen_list {
  const char** items;
  size_t count;
};

struct hipgen_rtc_program {
  const char *name, *source;
  struct hipgen_list header_names, headers, expressions, lowered_names;
  struct hipgen_text log, code;
  int is_compiled, is_bitcode;
  void* newest_block; /* each block of memory begins with the address of the one before it */
};

/* Zeroed memory that lives as long as the program. Clang itself aborts where memory runs out. */
static __inline__ void* hipgen_rtc_allocate(struct hipgen_rtc_program* program, size_t size) {
  void** block = (void**)calloc(1, sizeof(void*) + size);
  if (!block) abort();
  *block = program->newest_block;
  program->newest_block = block;
  return block + 1;
}

static __inline__ struct hipgen_rtc_program* hipgen_rtc_new_program(void) {
  struct hipgen_rtc_program* program = (struct hipgen_rtc_program*)calloc(1, sizeof *program);
  if (!program) abort();
  return program;
}

static __inline__ void hipgen_rtc_release(struct hipgen_rtc_program* program) {
  while (program->newest_block) {
    void* block = program->newest_block;
    program->newest_block = *(void**)block;
    free(block);
  }
  free(program);
}

/* Lengthens a text by `size` bytes, and gives their place. */
static __inline__ char* hipgen_rtc_extend(struct hipgen_rtc_program* program, struct hipgen_text* text,
                                          size_t size) {
  if (text->size + size >= text->room) {
    const char* old = text->bytes;
    text->room = 2 * text->size + size + 1;
    text->bytes = (char*)hipgen_rtc_allocate(program, text->room);
    if (old) memcpy(text->bytes, old, text->size);
  }
  text->size += size;
  return text->bytes + text->size - size;
}

__attribute__((format(printf, 3, 4))) static __inline__ const char* hipgen_rtc_print(
    struct hipgen_rtc_program* program, struct hipgen_text* text, const char* format, ...) {
  struct hipgen_text fresh = {NULL, 0, 0};
  va_list values;
  size_t size;
  if (!text) text = &fresh;
  va_start(values, format);
  size = (size_t)vsnprintf(NULL, 0, format, values);
  va_end(values);
  va_start(values, format);
  vsnprintf(hipgen_rtc_extend(program, text, size), size + 1, format, values);
  va_end(values);
  return text->bytes;
}

static __inline__ void hipgen_rtc_add(struct hipgen_rtc_program* program, struct hipgen_list* list,
                                      const char* item) {
  const char** old = list->items;
  if (!(list->count & (list->count - 1))) { /* it doubles at each power of two */
    list->items = (const char**)hipgen_rtc_allocate(program, (2 * list->count + 1) * sizeof *old);
    if (old) memcpy(list->items, old, list->count * sizeof *old);
  }
  list->items[list->count++] = item;
}

/* Gives the count for an item that the list lacks. */
static __inline__ size_t hipgen_rtc_index(const struct hipgen_list* list, const char* item) {
  size_t index = 0;
  while (index < list->count && strcmp(list->items[index], item) != 0) ++index;
  return index;
}

/* Adds the rest of a file to a text, and closes the file. */
static __inline__ const char* hipgen_rtc_read(struct hipgen_rtc_program* program, struct hipgen_text* text,
                                              FILE* file) {
  char part[4096];
  size_t size;
  do {
    size = fread(part, 1, sizeof part, file);
    memcpy(hipgen_rtc_extend(program, text, size), part, size);
  } while (size);
  fclose(file);
  return text->bytes;
}

#endif
#endif
