#include <cuda_runtime.h>
#include <memory>
__device__ __noinline__ int twice(int x) { return 2 * x; }
__global__ void run(int* x) { *x = twice(*x); }
int main() { return *std::make_shared<int>(0); }
