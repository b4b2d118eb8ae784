#include <cuda.h>
#include <cuda_runtime.h>
int main() {
  void* memory;
  CUmemorytype type;
  if (cudaMallocManaged(&memory, 64) != cudaSuccess) return 2;
  return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)memory) || type != CU_MEMORYTYPE_DEVICE;
}
