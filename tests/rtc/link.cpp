// Compiles each source with NVRTC, links them, and launches `kernel`. The first argument is NVRTC's option.
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <iostream>
#include <string>

#define CHECK(call) \
  if (call) return std::cout << "failed: " #call "\n", 1

int main(int count, char** words) {
  const bool is_for_the_linker = words[1] == std::string("-dlto");
  const char* options[] = {"-lto", "-arch=sm_80"};
  nvJitLinkHandle link;
  size_t size;
  CHECK(nvJitLinkCreate(&link, 2, options));
  for (int index = 2; index < count; ++index) {
    nvrtcProgram program;
    CHECK(nvrtcCreateProgram(&program, words[index], nullptr, 0, nullptr, nullptr));
    CHECK(nvrtcCompileProgram(program, 1, words + 1));
    CHECK((is_for_the_linker ? nvrtcGetLTOIRSize : nvrtcGetPTXSize)(program, &size));
    std::string code(size, '?');
    CHECK((is_for_the_linker ? nvrtcGetLTOIR : nvrtcGetPTX)(program, &code[0]));
    CHECK(nvrtcDestroyProgram(&program));
    nvJitLinkAddData(link, NVJITLINK_INPUT_ANY, code.data(), size, "input");
  }
  const nvJitLinkResult result = nvJitLinkComplete(link);
  CHECK(nvJitLinkGetErrorLogSize(link, &size));
  std::string text(size, '?');
  CHECK(nvJitLinkGetErrorLog(link, &text[0]));
  std::cout << text.c_str();
  CHECK(result);
  CHECK(nvJitLinkGetLinkedCubinSize(link, &size));
  text.resize(size);
  CHECK(nvJitLinkGetLinkedCubin(link, &text[0]));
  CHECK(nvJitLinkDestroy(&link));

  CUlibrary library;
  CUkernel kernel;
  CUfunction function;
  int version = 0;
  CHECK(cuInit(0));
  CHECK(cuLibraryLoadData(&library, text.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  text.assign(size, '?');  // a program may free an image once it is loaded
  CHECK(cuLibraryGetKernel(&kernel, library, "kernel"));
  CUcontext context;
  CHECK(cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));
  CHECK(cuKernelGetFunction(&function, kernel));
  CHECK(cuFuncGetAttribute(&version, CU_FUNC_ATTRIBUTE_PTX_VERSION, function) || version != 80);
  CHECK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
  CHECK(!cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20));
  CHECK(!cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS, 8));
  CHECK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                             CU_SHAREDMEM_CARVEOUT_MAX_SHARED, kernel, 0));
  void *pointers[2] = {}, *arguments[] = {pointers, pointers + 1};
  return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
}
