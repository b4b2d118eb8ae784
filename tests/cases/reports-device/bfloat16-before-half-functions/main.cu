#include <cuda_bf16.h>
#include <cuda_fp16.h>
struct Half : __half_raw {
  __device__ Half(__half value) : __half_raw(value) {}
};
__device__ Half logarithm(const __half& x) { return Half(::hlog(x)); }
__global__ void apply(__half* x) { *x = __half(logarithm(*x)); }
int main() {}
