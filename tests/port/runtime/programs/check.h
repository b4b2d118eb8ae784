/* Each program here is valid CUDA, and exits with 0 on an NVIDIA GPU. */
#include <stdio.h>

static int failures;
#define CHECK(condition) \
  if (!(condition)) failures += printf("FAILED line %d: %s\n", __LINE__, #condition) > 0
#define SUCCEEDS(call) CHECK((int)(call) == 0)
