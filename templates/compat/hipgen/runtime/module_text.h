/* AMD code as text, which stands in for PTX because programs treat that as a string. For C and C++.

   The first line gives the size, and the bytes follow in hexadecimal. */
#ifndef HIPGEN_MODULE_TEXT_H
#define HIPGEN_MODULE_TEXT_H

#include <stdio.h>
#include <string.h>

#define HIPGEN_MODULE_TEXT "// hipgen module 1, bytes: "
#define HIPGEN_HEXADECIMAL_DIGITS "0123456789abcdef"

/* Gives 0 if the text ends early. Line ends may have been changed on the way. */
static __inline__ int hipgen_read_hexadecimal(const char* text, unsigned char* bytes, size_t size) {
  static const char digits[] = HIPGEN_HEXADECIMAL_DIGITS;
  size_t index;
  for (index = 0; index < 2 * size; ++index, ++text) {
    const char* digit;
    text += strspn(text, " \r\n");
    digit = *text ? strchr(digits, *text) : NULL;
    if (!digit) return 0;
    bytes[index / 2] = (unsigned char)(bytes[index / 2] << 4 | (digit - digits));
  }
  return 1;
}

/* Gives the size of the text with its closing zero, also if `text` is null. No code is an empty text. */
static __inline__ size_t hipgen_write_module_text(char* text, const char* code, size_t size) {
  char head[64] = "";
  size_t index, length = size ? (size_t)sprintf(head, HIPGEN_MODULE_TEXT "%lu\n", (unsigned long)size) : 0;
  if (!text) return length + 2 * size + 1;
  memcpy(text, head, length);
  for (index = 0; index < size; ++index) {
    text[length++] = HIPGEN_HEXADECIMAL_DIGITS[(unsigned char)code[index] >> 4];
    text[length++] = HIPGEN_HEXADECIMAL_DIGITS[code[index] & 15];
  }
  text[length] = '\0';
  return length + 1;
}

#endif
