#include <cutlass/cutlass.h>

__global__ void k(unsigned* out) {
  asm("mov.u32 %0, %%smid;" : "+r"(*out));
  // hipgen: ignore[inline-ptx] never built for AMD
  asm("mov.u32 %0, %%nsmid;" : "+r"(*out));
}
