/* Inline PTX in source that is compiled at run time, which only hipgen itself can translate. For C and C++.
 */
#ifndef HIPGEN_RTC_INLINE_PTX_H
#define HIPGEN_RTC_INLINE_PTX_H

#include "program.h"
#include "tokens.h"

#ifdef HIPGEN_TRANSLATES_AT_RUN_TIME

/* The user names the program, since a library should start none unasked. */
#define HIPGEN_RTC_TRANSLATOR "HIPGEN_TRANSLATOR"

/* Strict C hides the name. */
int hipgen_rtc_descriptor(FILE*) __asm__("fileno");

static __inline__ int hipgen_rtc_is_asm(const char* token) {
  return hipgen_rtc_is(token, "asm") || hipgen_rtc_is(token, "__asm__") || hipgen_rtc_is(token, "__asm");
}

/* A statement with no text is a barrier that every compiler takes. */
static __inline__ int hipgen_rtc_is_ptx(const char* token) {
  if (!hipgen_rtc_is_asm(token)) return 0;
  while (*token && *token != '(') token = hipgen_rtc_next_token(token);
  return *token && strncmp(hipgen_rtc_next_token(token), "\"\"", 2) != 0;
}

static __inline__ int hipgen_rtc_has_translator(void) {
  const char* translator = getenv(HIPGEN_RTC_TRANSLATOR);
  return translator && *translator;
}

static __inline__ void hipgen_rtc_advise_on_ptx(struct hipgen_rtc_program* program,
                                                struct hipgen_text* advice, const char* path, int line) {
  const char* remedy = hipgen_rtc_has_translator()
                           ? "could not be translated; `hipgen report` on this source names the instruction"
                           : "needs hipgen at run time; install it, and set " HIPGEN_RTC_TRANSLATOR "=hipgen";
  hipgen_rtc_print(program, advice, "%s:%d: note: hipgen: inline PTX %s\n", path, line, remedy);
}

/* Gives the text with C++ for its PTX, or as it is. The translator prints the includes that this needs, and
   then a zero byte and the text. */
static __inline__ const char* hipgen_rtc_translate_ptx(struct hipgen_rtc_program* program, const char* text,
                                                       struct hipgen_text* includes) {
  struct hipgen_text output = {NULL, 0, 0};
  const char* at = text;
  FILE *given, *made;
  int status = -1;
  if (!hipgen_rtc_has_translator()) return text;
  while (*at && !hipgen_rtc_is_asm(at)) at = hipgen_rtc_token_end(at);
  if (!*at) return text;
  given = tmpfile();
  made = tmpfile();
  if (given && made && fputs(text, given) >= 0 && fflush(given) == 0)
    status = system(hipgen_rtc_print(program, NULL,
                                     "\"$" HIPGEN_RTC_TRANSLATOR "\" lower-ptx </dev/fd/%d >/dev/fd/%d",
                                     hipgen_rtc_descriptor(given), hipgen_rtc_descriptor(made)));
  if (given) fclose(given);
  if (made) hipgen_rtc_read(program, &output, made);
  if (status != 0 || strlen(output.bytes) == output.size) {
    hipgen_rtc_print(program, &program->log,
                     "hipgen: warning: '%s', which " HIPGEN_RTC_TRANSLATOR
                     " names, did not run as hipgen does\n",
                     getenv(HIPGEN_RTC_TRANSLATOR));
    return text;
  }
  hipgen_rtc_print(program, includes, "%s", output.bytes);
  return output.bytes + strlen(output.bytes) + 1;
}

#endif
#endif
