/* As much of C++'s tokens as is needed where hipgen itself is not at hand. For C and C++. */
#ifndef HIPGEN_RTC_TOKENS_H
#define HIPGEN_RTC_TOKENS_H

#include <string.h>

static __inline__ int hipgen_rtc_is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static __inline__ int hipgen_rtc_is_letter(char byte) {
  return ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '_' || byte == '$' || (byte & 128);
}

static __inline__ int hipgen_rtc_continues_a_word(char byte) {
  return hipgen_rtc_is_letter(byte) || hipgen_rtc_is_digit(byte);
}

static __inline__ int hipgen_rtc_is(const char* token, const char* word) {
  return strncmp(token, word, strlen(word)) == 0 && !hipgen_rtc_continues_a_word(token[strlen(word)]);
}

/* White space, a comment, or the backslash that joins two lines. */
static __inline__ int hipgen_rtc_is_gap(const char* token) {
  return (*token && strchr(" \t\r\n\f\v\\", *token)) ||
         (*token == '/' && (token[1] == '/' || token[1] == '*'));
}

/* The place of a `stop` that no backslash hides, or else of the line's end. */
static __inline__ const char* hipgen_rtc_until(const char* at, char stop) {
  for (; *at && *at != stop && *at != '\n'; ++at)
    if (*at == '\\' && at[1]) at += 1 + (at[1] == '\r' && at[2] == '\n');
  return at;
}

static __inline__ const char* hipgen_rtc_raw_string_end(const char* quote) {
  const size_t size = strcspn(quote + 1, "(");
  const char* at = quote + 1 + size;
  for (; *at; ++at)
    if (*at == ')' && strncmp(at + 1, quote + 1, size) == 0 && at[1 + size] == '"') return at + size + 2;
  return at;
}

/* A comment and a literal are one token each, and so is any other byte that is no part of a word. */
static __inline__ const char* hipgen_rtc_token_end(const char* token) {
  const char* at = token + 1;
  if (*token == '/' && *at == '/') return hipgen_rtc_until(at, '\n');
  if (*token == '/' && *at == '*') {
    at = strstr(at + 1, "*/");
    return at ? at + 2 : token + strlen(token);
  }
  if (*token == '"' || *token == '\'') {
    at = hipgen_rtc_until(at, *token);
    return at + (*at == *token);
  }
  if (!hipgen_rtc_continues_a_word(*token)) return at;
  while (hipgen_rtc_continues_a_word(*at) || (*at == '\'' && hipgen_rtc_is_digit(*token))) ++at;
  return *at == '"' && at[-1] == 'R' && at - token <= 3 ? hipgen_rtc_raw_string_end(at) : at;
}

static __inline__ const char* hipgen_rtc_next_token(const char* token) {
  do {
    token = hipgen_rtc_token_end(token);
  } while (hipgen_rtc_is_gap(token));
  return token;
}

static __inline__ int hipgen_rtc_is_include(const char* token) {
  return *token == '#' && hipgen_rtc_is(hipgen_rtc_next_token(token), "include");
}

/* The name between the brackets or quotes, if an include with a written name begins at this token. */
static __inline__ const char* hipgen_rtc_included_name(const char* token, size_t* size) {
  if (!hipgen_rtc_is_include(token)) return NULL;
  token = hipgen_rtc_next_token(hipgen_rtc_next_token(token));
  if (*token != '<' && *token != '"') return NULL;
  *size = strcspn(token + 1, *token == '<' ? ">\n" : "\"\n");
  return token[1 + *size] && token[1 + *size] != '\n' ? token + 1 : NULL;
}

#endif
