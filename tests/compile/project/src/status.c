#include "scale.h"

unsigned long layout_in_c(void) { return LAYOUT; }

const char* status_in_c(void) { return cudaGetErrorName(cudaErrorInvalidValue); }
