// What looks like an include or a comment, and is none. #include <cub/cub.cuh>
/* #include <cub/cub.cuh> */
__device__ const char* raw() { return R"x(" /* )"
#include <cub/cub.cuh>
)x"; }
__device__ int separated() { return 1'000 + '"' + '\''; }
#  include /* a comment */ <cuda_fp16.h>
#if 0
#include <thrust/sort.h>
#include "missing.h"
it's prose
#endif
extern "C" __global__ void kernel(half* out) {
  asm volatile("" ::: "memory");
  *out = __float2half(separated() + *raw());
}
// The last line goes on. \
