/* The C library has read these. The file defines them again, perhaps with other values. */
#undef _DEFAULT_SOURCE
#undef _POSIX_SOURCE
#undef _POSIX_C_SOURCE
#undef _XOPEN_SOURCE
#undef _XOPEN_SOURCE_EXTENDED
#undef _LARGEFILE_SOURCE
#undef _LARGEFILE64_SOURCE
