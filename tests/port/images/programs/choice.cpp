// Prints which textures are in software on the simulated GPU.
#include "recording.h"

void show(const char* name, const cudaResourceDesc& resource, const cudaTextureDesc& sampling = {}) {
  cudaTextureObject_t texture;
  MUST(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  if (texture & HIPGEN_IN_SOFTWARE) puts(name);
}

int main() {
  const cudaChannelFormatDesc format = format_of(cudaChannelFormatKindFloat, 32, 1);
  for (int shape = line; shape <= cubes; ++shape) {
    cudaArray_t array;
    MUST(cudaMalloc3DArray(&array, &format, random_extent(Shape(shape)), flags_of(Shape(shape))));
    show(shape_names[shape], resource_of(array));
  }

  const OnDevice<float> memory(std::vector<float>(1024));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {memory.data, format, 64};
  show("linear", resource);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory.data, format, 8, 2, 96};
  show("small pitch", resource);
  resource.res.pitch2D = {memory.data + 8, format, 8, 2, 256};
  show("unaligned start", resource);
  resource.res.pitch2D.devPtr = memory.data;
  show("pitched", resource);
  cudaTextureDesc sampling = {{cudaAddressModeBorder, cudaAddressModeClamp}};
  show("two address modes", resource, sampling);
  sampling.addressMode[1] = cudaAddressModeBorder, sampling.borderColor[0] = 1;
  show("border color", resource, sampling);

  int width = 0;
  cudaDeviceProp device;
  MUST(cudaGetDeviceProperties(&device, 0));
  MUST(cudaDeviceGetAttribute(&width, cudaDevAttrMaxTexture2DWidth, 0));
  return width < 16384 || width != device.maxTexture2D[0] || !device.texturePitchAlignment;
}
