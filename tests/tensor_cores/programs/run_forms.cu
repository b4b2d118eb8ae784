// Runs each kernel of forms.cuh on slots from standard input, and writes the regions of the results to
// standard output. On the simulated wave, the argument is the wave's width.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#include "forms.cuh"

static unsigned slots[kWarps * kSlot];

static void launch(void (*kernel)(unsigned*), char** arguments) {
#ifdef RECORDING
  static unsigned* on_device = nullptr;
  if (!on_device) cudaMalloc(&on_device, sizeof slots);
  cudaMemcpy(on_device, slots, sizeof slots, cudaMemcpyHostToDevice);
  kernel<<<1, 32 * kWarps>>>(on_device);
  if (cudaGetLastError() || cudaMemcpy(slots, on_device, sizeof slots, cudaMemcpyDeviceToHost)) {
    std::fputs("a kernel failed\n", stderr);
    std::exit(1);
  }
#else
  simulate(kernel, 1, 32 * kWarps, std::atoi(arguments[1]), slots);
#endif
}

int main(int, char** arguments) {
  unsigned form = 0;
  while (std::fread(&form, sizeof form, 1, stdin) && std::fread(slots, sizeof slots, 1, stdin)) {
    launch(kernels[form], arguments);
    for (unsigned warp = 0; warp < kWarps; ++warp) {
      std::fwrite(slots + warp * kSlot + 3 * kRegion, sizeof(unsigned), kRegion, stdout);
    }
  }
}
