/* Whether the current device's hardware or the layer's software holds an array or a texture. For C and C++.
 */
#ifndef HIPGEN_IMAGE_CHOICE_H
#define HIPGEN_IMAGE_CHOICE_H

#include <hip/hip_runtime_api.h>
#include <stdlib.h>

static __inline__ int hipgen_is_target(const hipDeviceProp_t* device, const char* start) {
  return __builtin_strncmp(device->gcnArchName, start, __builtin_strlen(start)) == 0;
}

/* Kernels for these targets have only the software, whatever the runtime says of the device. */
static __inline__ int hipgen_lacks_texture_hardware(const hipDeviceProp_t* device) {
  return hipgen_is_target(device, "gfx94") || hipgen_is_target(device, "gfx95") ||
         hipgen_is_target(device, "gfx125") || device->maxTexture2D[0] <= 0;
}

/* Without a device this says yes, so that HIP's own call reports the error. */
static __inline__ int hipgen_may_use_texture_hardware(hipDeviceProp_t* device) {
  const char* const forced = getenv("HIPGEN_SOFTWARE_TEXTURES");
  int current = 0;
  __builtin_memset(device, 0, sizeof *device);
  if (hipGetDevice(&current) != hipSuccess || hipGetDeviceProperties(device, current) != hipSuccess) return 1;
  return !hipgen_lacks_texture_hardware(device) && !(forced && atoi(forced));
}

/* HIP has no cube maps, and gfx90a cannot filter an array that has a depth or layers. */
static __inline__ int hipgen_array_suits_hardware(size_t depth, unsigned flags) {
  hipDeviceProp_t device;
  return hipgen_may_use_texture_hardware(&device) && !(flags & hipArrayCubemap) &&
         !(depth && hipgen_is_target(&device, "gfx90a"));
}

/* HIP wants rows that are more aligned than CUDA's, and takes smaller sizes. Its border is always 0, and
   before ROCm 7.2 it uses the address mode of x for y too. */
static __inline__ int hipgen_pitched_memory_suits_hardware(const struct hipResourceDesc* memory,
                                                           const struct hipTextureDesc* sampling) {
  const float* const color = sampling->borderColor;
  hipDeviceProp_t device;
  if (!hipgen_may_use_texture_hardware(&device)) return 0;
  if (!device.texturePitchAlignment || !device.textureAlignment) return 0;
  return memory->res.pitch2D.pitchInBytes % device.texturePitchAlignment == 0 &&
         (size_t)memory->res.pitch2D.devPtr % device.textureAlignment == 0 &&
         memory->res.pitch2D.width < (size_t)device.maxTexture2D[0] &&
         memory->res.pitch2D.height < (size_t)device.maxTexture2D[1] &&
         sampling->addressMode[0] == sampling->addressMode[1] &&
         (sampling->addressMode[0] != hipAddressModeBorder ||
          !(color[0] || color[1] || color[2] || color[3]));
}

#endif
