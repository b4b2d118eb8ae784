/* Loads modules through a mock that keeps what HIP is handed. Only the translation of this compiles. */
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static const char* loaded;
static const char* loaded_path;
hipError_t hipModuleLoadData(hipModule_t* module, const void* image) { return loaded = image, hipSuccess; }
hipError_t hipModuleLoad(hipModule_t* module, const char* path) { return loaded_path = path, hipSuccess; }

/* A device of 10 multiprocessors, each with 1024 threads and 64 KB of shared memory. */
hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return *value = attribute == hipDeviceAttributeWarpSize ? 64 : 10, hipSuccess;
}
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid, int* block, hipFunction_t f, size_t shared,
                                                   int limit) {
  return *grid = 10, *block = 1024, hipSuccess;
}
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t f, int size,
                                                              size_t shared) {
  const int by_memory = (int)(65536 / shared);
  return *blocks = by_memory < 1024 / size ? by_memory : 1024 / size, hipSuccess;
}
static size_t shared_for(int threads) { return 128 * (size_t)threads; }

static char* read_file(const char* path, size_t* size) {
  char* data = calloc(1, 1 << 20);
  FILE* file = fopen(path, "rb");
  *size = fread(data, 1, 1 << 20, file);
  fclose(file);
  return data;
}

int main(void) {
  size_t size, length;
  char *bundle = read_file("k.fatbin", &size), *text = read_file("k.ptx", &length), log[8] = "unset";
  CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log};
  const char* first;
  CUmodule module;
  int grid, block;

  CHECK(strlen(text) == length);
  SUCCEEDS(cuModuleLoadDataEx(&module, text, 2, options, values));
  CHECK(memcmp(first = loaded, bundle, size) == 0 && !*log);
  SUCCEEDS(cuModuleLoadData(&module, bundle));
  CHECK(loaded == first);
  loaded = NULL;
  SUCCEEDS(cuModuleLoad(&module, "k.ptx"));
  CHECK(loaded == first);
  SUCCEEDS(cuModuleLoad(&module, "windows.ptx"));
  CHECK(loaded == first);
  SUCCEEDS(cuModuleLoad(&module, "k.fatbin"));
  CHECK(strcmp(loaded_path, "k.fatbin") == 0);

  CHECK(cuModuleLoad(&module, "none.ptx") == CUDA_ERROR_FILE_NOT_FOUND);
  CHECK(cuModuleLoadData(&module, "\n.version 8.0\n.target sm_80\n") == CUDA_ERROR_NO_BINARY_FOR_GPU);
  CHECK(cuModuleLoadData(&module, "\x50\xED\x55\xBA") == CUDA_ERROR_NO_BINARY_FOR_GPU);

#if HIP_VERSION >= 60400000
  {
    CUlinkState link;
    void* linked;
    size_t linked_size;
    SUCCEEDS(cuLinkCreate(0, NULL, NULL, &link));
    SUCCEEDS(cuLinkAddData(link, CU_JIT_INPUT_PTX, text, length + 1, NULL, 0, NULL, NULL));
    CHECK(cuLinkAddFile(link, CU_JIT_INPUT_FATBINARY, "k.fatbin", 0, NULL, NULL) == CUDA_ERROR_NOT_SUPPORTED);
    SUCCEEDS(cuLinkComplete(link, &linked, &linked_size));
    CHECK(linked_size == size && memcmp(linked, bundle, size) == 0);
    SUCCEEDS(cuLinkDestroy(link));
  }
#endif

  SUCCEEDS(cuOccupancyMaxPotentialBlockSize(&grid, &block, NULL, NULL, 0, 0));
  CHECK(grid == 10 && block == 1024);
  SUCCEEDS(cuOccupancyMaxPotentialBlockSize(&grid, &block, NULL, shared_for, 0, 0));
  CHECK(grid == 10 && block == 512);

  text[length - 4] = '\0';
  CHECK(cuModuleLoadData(&module, text) == CUDA_ERROR_INVALID_IMAGE);
  return failures;
}
