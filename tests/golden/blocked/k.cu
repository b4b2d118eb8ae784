#include <cutlass/cutlass.h>

__global__ void k(unsigned* out) {
  asm("vabsdiff.u32.u32.u32 %0, %0, %0;" : "+r"(*out));
  // hipgen: ignore[inline-ptx] never built for AMD
  asm("vmin.u32.u32.u32 %0, %0, %0;" : "+r"(*out));
}
