#include <cuda_runtime.h>
int main() {
  int blocks = 0;
  cudaDeviceGetAttribute(&blocks, cudaDevAttrMaxBlocksPerMultiprocessor, 0);
  return blocks < 16;
}
