// Generator states where no constructor can run. It is compiled, not run.
#include <curand_kernel.h>

__device__ curandState states[64];
__device__ curandState_t single;

__global__ void draw(float* out) {
  __shared__ curandState near[2][32];
  curand_init(1, threadIdx.x, 0, states + threadIdx.x);
  near[1][threadIdx.x] = single = states[threadIdx.x];
  *out = curand_uniform(&near[1][threadIdx.x]) + curand_normal(&single);
}
