/* A status or `case` label that ROCm never produces: a value that none of its enumerations has. */
#ifndef HIPGEN_STATUS_H
#define HIPGEN_STATUS_H

#define HIPGEN_NEVER(number) (0x7f000000 + (number))

#endif
