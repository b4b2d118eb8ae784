/* Stands in for one AMD GPU, until a program launches a kernel from a module.

       cc -shared -fPIC -D__HIP_PLATFORM_AMD__ -DGPU='"gfx90a"' mock_hip.c -o FOLDER/libamdhip64.so
       LD_LIBRARY_PATH=FOLDER LD_PRELOAD=libamdhip64.so PROGRAM

   Only a code object for that GPU loads, and only the names that it defines are found. The first launch
   prints `mock: launched NAME` and ends the program. Nothing is computed. */
#define _GNU_SOURCE
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <elf.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hipError_t give(int* place, int value) {
  *place = value;
  return hipSuccess;
}

hipError_t hipInit(unsigned flags) { return hipSuccess; }
hipError_t hipSetDevice(int device) { return hipSuccess; }
hipError_t hipGetDevice(int* device) { return give(device, 0); }
hipError_t hipGetDeviceCount(int* count) { return give(count, 1); }
hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) { return give(device, 0); }
hipError_t hipSetDeviceFlags(unsigned flags) { return hipSuccess; }
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) { return hipSuccess; }
hipError_t hipDeviceSynchronize(void) { return hipSuccess; }
hipError_t hipFree(void* memory) { return hipSuccess; }
hipError_t hipMalloc(void** memory, size_t size) {
  return (*memory = malloc(1)) ? hipSuccess : hipErrorOutOfMemory;
}
hipError_t hipMemsetD8(hipDeviceptr_t memory, unsigned char value, size_t size) { return hipSuccess; }
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  return hipCtxGetCurrent(context);
}

hipError_t hipCtxGetCurrent(hipCtx_t* context) {
  *context = (hipCtx_t)GPU;
  return hipSuccess;
}

/* Its parameters differ between releases of ROCm. */
hipError_t copy_to_device(void) __asm__("hipMemcpyHtoD");
hipError_t copy_to_device(void) { return hipSuccess; }

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return give(value, attribute == hipDeviceAttributeComputeMode ? hipComputeModeDefault : 64);
}

hipError_t hipDeviceGetName(char* name, int size, hipDevice_t device) {
  snprintf(name, size, "%s", GPU);
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  memset(properties, 0, sizeof *properties);
  return hipDeviceGetName(properties->gcnArchName, sizeof properties->gcnArchName, device);
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  const Elf64_Ehdr* header = image;
  const char target[] = "amdhsa--" GPU;
  *module = (hipModule_t)image;
  if (memcmp(image, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_AMDGPU) return hipErrorInvalidImage;
  return memmem(image, header->e_shoff, target, strlen(target)) ? hipSuccess : hipErrorNoBinaryForGpu;
}

static hipError_t find(void** found, hipModule_t module, const char* name, int type) {
  const char* image = (const char*)module;
  const Elf64_Ehdr* header = (const Elf64_Ehdr*)image;
  const Elf64_Shdr* sections = (const Elf64_Shdr*)(image + header->e_shoff);
  for (const Elf64_Shdr* table = sections; table < sections + header->e_shnum; ++table) {
    const Elf64_Sym* symbols = (const Elf64_Sym*)(image + table->sh_offset);
    for (size_t index = 0; table->sh_type == SHT_DYNSYM && index < table->sh_size / sizeof *symbols;
         ++index) {
      *found = (void*)(image + sections[table->sh_link].sh_offset + symbols[index].st_name);
      if (ELF64_ST_TYPE(symbols[index].st_info) == type && strcmp(*found, name) == 0) return hipSuccess;
    }
  }
  return hipErrorNotFound;
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return find((void**)function, module, name, STT_FUNC);
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* size, hipModule_t module, const char* name) {
  return find(address, module, name, STT_OBJECT);
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  return give(value, 94);
}

hipError_t hipFuncSetAttribute(const void* function, hipFuncAttribute attribute, int value) {
  const int most = attribute == hipFuncAttributeMaxDynamicSharedMemorySize ? 65536 : 100;
  return value <= most ? hipSuccess : hipErrorInvalidValue;
}

#if HIP_VERSION >= 70200000
hipError_t hipLibraryLoadData(hipLibrary_t* library, const void* image, hipJitOption* options, void** values,
                              unsigned count, hipLibraryOption* more, void** more_values,
                              unsigned more_count) {
  return count || more_count ? hipErrorInvalidValue : hipModuleLoadData((hipModule_t*)library, image);
}

hipError_t hipLibraryGetKernel(hipKernel_t* kernel, hipLibrary_t library, const char* name) {
  return find((void**)kernel, (hipModule_t)library, name, STT_FUNC);
}
#endif

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                                 hipStream_t stream, void** arguments, void** extra) {
  printf("mock: launched %s\n", (const char*)function);
  exit(0);
}
