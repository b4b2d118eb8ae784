/* Loads modules through a mock that keeps what HIP is handed. Only the translation of this compiles. */
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static const char* loaded;
static const char* loaded_path;
hipError_t hipModuleLoadData(hipModule_t* module, const void* image) { return loaded = image, hipSuccess; }
hipError_t hipModuleLoad(hipModule_t* module, const char* path) { return loaded_path = path, hipSuccess; }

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

  text[length - 4] = '\0';
  CHECK(cuModuleLoadData(&module, text) == CUDA_ERROR_INVALID_IMAGE);
  return failures;
}
