texture<unsigned> starts;
__managed__ unsigned seen;
__global__ void look() { seen = tex1Dfetch(starts, 1); }
int main() {
  unsigned values[2] = {3, 4}, *device;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  cudaBindTexture(NULL, starts, device, sizeof values);
  look<<<1, 1>>>();
  return cudaDeviceSynchronize() || cudaUnbindTexture(starts) || seen != 4;
}
