__constant__ float factor;
__managed__ float seen;
__global__ void look() { seen = factor; }
int main() {
  const float nine = 9;
  cudaMemcpyToSymbol(factor, &nine, sizeof nine, 0, cudaMemcpyHostToDevice);
  look<<<1, 1>>>();
  return cudaDeviceSynchronize() || seen != 9;
}
