/* What a program carries with it so that it can translate source while it runs. For C and C++. */
#ifndef HIPGEN_RTC_TABLES_H
#define HIPGEN_RTC_TABLES_H

#include <stddef.h>

/* The lines that a source needs if it has the word. A header's word is `<` and its name, or its top folder.
 */
struct hipgen_rtc_name {
  const char* word;
  const char* switches; /* before hipRTC's own header */
  const char* includes; /* after it; null for a header that cannot be had at run time */
  const char* macros;   /* after all includes */
};

struct hipgen_rtc_tables {
  const struct hipgen_rtc_name* names; /* sorted by word */
  size_t name_count;
  const char* const* header_names;
  const char* const* headers;
  size_t header_count;
  const char* flags;
};

/* hipgen writes the definition at the end of a source's prelude. C and C++ share it under one name. */
__attribute__((visibility("hidden"))) const struct hipgen_rtc_tables* hipgen_rtc_get_tables(void) __asm__(
    "hipgen_rtc_get_tables");

#endif
