#include <cuda_runtime.h>
__host__ __device__ int sum(int __local, int __private, int __constant) { return __local + __private + __constant; }
__global__ void run(int* x) { *x = sum(x[0], x[1], x[2]); }
int main() { return sum(1, 2, -3); }
