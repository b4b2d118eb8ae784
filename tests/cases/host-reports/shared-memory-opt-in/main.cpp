#include <cuda_runtime.h>
int main() {
  cudaDeviceProp device;
  return cudaGetDeviceProperties(&device, 0) != cudaSuccess || device.sharedMemPerBlockOptin < device.sharedMemPerBlock;
}
