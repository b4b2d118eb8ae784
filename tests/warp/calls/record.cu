// Runs the calls, or the one named, on a GPU and prints the results. docs/reference/warps.md has the command.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdlib>
#include <cub/cub.cuh>

#include "all.cuh"

static void check(cudaError_t status, const char* step) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", step, cudaGetErrorString(status));
  std::exit(1);
}

int main(int argc, char** argv) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0), "device");
  int runtime = 0;
  check(cudaRuntimeGetVersion(&runtime), "version");
  std::printf("# %s, runtime %d, warp size %d\n", device.name, runtime, device.warpSize);

  for (const Call& call : calls()) {
    if (argc > 1 && std::strcmp(argv[1], call.name) != 0) continue;
    std::vector<unsigned> results(call.threads());
    const size_t bytes = results.size() * sizeof(unsigned);
    unsigned* on_device = nullptr;
    void* arguments[] = {&on_device};
    check(cudaMalloc(&on_device, bytes), call.name);
    check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(call.kernel), call.grid,
                                      call.block, arguments, 0, nullptr),
          call.name);
    check(cudaMemcpy(results.data(), on_device, bytes, cudaMemcpyDeviceToHost), call.name);
    check(cudaFree(on_device), call.name);
    print(call, results.data());
  }
}
