__device__ unsigned selector = 0xba98, results[2];
__global__ void permute() {
  results[0] = __byte_perm(0x80ff7f01u, 0, selector);
  results[1] = __byte_perm(results[1] | 0x80ff7f01u, 0, 0xba98);
}
int main(int argc, char**) {
  if (argc == 1) return 0;  // With an argument it needs a GPU.
  permute<<<1, 1>>>();
  unsigned seen[2];
  return cudaMemcpyFromSymbol(seen, results, sizeof seen) || seen[0] != 0x80ff7f01u || seen[1] != 0x80ff7f01u;
}
