/* A status or `case` label that ROCm never produces: a value that none of its enumerations has. */
#ifndef HIPGEN_STATUS_H
#define HIPGEN_STATUS_H

#define HIPGEN_NEVER(number) (0x7f000000 + (number))

#if defined(__GNUC__) && !defined(__NVCC__)
#pragma GCC diagnostic ignored "-Wswitch"
#endif
#ifdef __clang__
#pragma clang diagnostic ignored "-Wtautological-constant-out-of-range-compare"
#endif

#endif
