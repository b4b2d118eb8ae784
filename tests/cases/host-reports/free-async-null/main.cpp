#include <cuda_runtime.h>
int main() { return cudaFreeAsync(nullptr, 0) != cudaSuccess; }
