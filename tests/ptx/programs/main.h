// Runs the kernel `probes`, and writes its results as they lie in memory.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** arguments) {
  std::vector<u64> results(kProbes * kCases);
  const size_t bytes = results.size() * sizeof(u64);
#ifdef __NVCC__
  unsigned* words;
  cudaDeviceSetLimit(cudaLimitStackSize, 16384);  // nvcc cannot bound the stack of indirect calls
  cudaMalloc(&words, bytes);
  probes<<<1, kThreads>>>(words);
  if (cudaError_t error = cudaMemcpy(results.data(), words, bytes, cudaMemcpyDeviceToHost)) {
    return std::fprintf(stderr, "%s: %s\n", arguments[0], cudaGetErrorString(error));
  }
#else
  simulate(probes, 1, kThreads, std::atoi(arguments[1]), reinterpret_cast<unsigned*>(results.data()));
#endif
  return std::fwrite(results.data(), 1, bytes, stdout) != bytes;
}
