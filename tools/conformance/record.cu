// Runs the kernels of cases.ptx on the arguments in the file given first, and writes their slots to the
// second. Both files hold, for each kernel, the number of its bytes and then those bytes.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

static void check(cudaError_t status, const std::string& what) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s: %s\n", what.c_str(), cudaGetErrorString(status));
  exit(1);
}

int main(int, char** paths) {
  FILE *input = fopen(paths[1], "rb"), *output = fopen(paths[2], "wb");
  if (!input || !output) return perror("record"), 1;
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0), "no GPU");
  puts(device.name);
  cudaLibrary_t library;
  check(cudaLibraryLoadFromFile(&library, "cases.ptx", nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cases.ptx");
  unsigned size;
  for (int index = 0; fread(&size, sizeof size, 1, input) == 1; ++index) {
    const std::string name = "case" + std::to_string(index);
    std::vector<char> slots(size);
    if (fread(slots.data(), 1, size, input) != size) return fputs("the arguments are cut short\n", stderr), 1;
    cudaKernel_t kernel;
    check(cudaLibraryGetKernel(&kernel, library, name.c_str()), name);
    char* begin;
    check(cudaMalloc(&begin, size), name);
    check(cudaMemcpy(begin, slots.data(), size, cudaMemcpyHostToDevice), name);
    char* end = begin + size;
    void* arguments[] = {&begin, &end};
    check(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 1, arguments, 0, nullptr), name);
    check(cudaMemcpy(slots.data(), begin, size, cudaMemcpyDeviceToHost), name);
    check(cudaFree(begin), name);
    fwrite(&size, sizeof size, 1, output);
    fwrite(slots.data(), 1, size, output);
  }
  return fclose(output) != 0;
}
