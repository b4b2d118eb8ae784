/* For a C file that defines _POSIX_C_SOURCE or its kind. The layer reads the C library's headers before
   that line, and the library looks at such macros only once. */
#if !defined(_GNU_SOURCE) && !defined(_XOPEN_SOURCE) && !defined(_POSIX_C_SOURCE) && !defined(_DEFAULT_SOURCE)
#if __has_include(<features.h>)
#define _DEFAULT_SOURCE
#define _XOPEN_SOURCE 700
#include <features.h>
#include "forget_features.h"
#endif
#endif
