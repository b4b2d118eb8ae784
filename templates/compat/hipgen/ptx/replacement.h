/* What takes the place of `asm`. Each macro is given the C++ and the PTX, and keeps the one that the
   compiler can read. */
#ifndef HIPGEN_PTX_H
#define HIPGEN_PTX_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include "registers.h"

#define HIPGEN_UNUSED __attribute__((unused))
#define HIPGEN_ASM_CODE(...) __VA_ARGS__
#define HIPGEN_ASM(code, qualifiers, ...) HIPGEN_ASM_CODE code

/* Where macros put the instructions together, there is C++ for each text that they may give, and the
   text's hash chooses. */
#define HIPGEN_ASM_ONE_OF(is_known, code, qualifiers, text, ...)                                     \
  do {                                                                                               \
    constexpr unsigned long long hipgen_text = hipgen_ptx::text_hash(text, 0, sizeof(text));         \
    static_assert(is_known, "hipgen has not translated this inline PTX, since its text comes from " \
                            "another file; write the instructions out, or use the macro in its own file"); \
    HIPGEN_ASM_CODE code                                                                             \
  } while (0)

#else
#define HIPGEN_ASM(code, qualifiers, ...) __asm__ qualifiers(__VA_ARGS__)
#define HIPGEN_ASM_ONE_OF(is_known, code, qualifiers, text, ...) __asm__ qualifiers(text : __VA_ARGS__)
#endif

/* Files that the first release translated have this. */
#define HIPGEN_PTX(counterpart, ...) ((void)(counterpart))

#endif
