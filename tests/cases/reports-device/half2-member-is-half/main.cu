#include <cuda_fp16.h>
__host__ __device__ float total(half2 sums) {
  half first = sums.x;
  float second = sums.y;
  return __half2float(first) + second;
}
__global__ void add(half2* sums, float* out) { *out = total(*sums) + float(sums->x + sums->y); }
int main() { return total(__floats2half2_rn(1.5f, 2)) != 3.5f; }
