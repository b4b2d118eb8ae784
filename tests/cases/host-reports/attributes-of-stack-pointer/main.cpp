#include <cuda_runtime.h>
int main() {
  cudaPointerAttributes attributes;
  return cudaPointerGetAttributes(&attributes, &attributes) || attributes.type != cudaMemoryTypeUnregistered;
}
