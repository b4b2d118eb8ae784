/* For a C file that defines _GNU_SOURCE. The layer reads the C library's headers before that line, and
   the library looks at such macros only once. */
#ifndef _GNU_SOURCE
#if __has_include(<features.h>)
#define _GNU_SOURCE
#include <features.h>
#undef _GNU_SOURCE
#include "forget_features.h"
#endif
#endif
