// Compares the layer's software filtering and cube faces with the texture unit of an NVIDIA GPU.
// Compile it with nvcc and the layer's folder on the include path.
#include <hipgen/runtime/texture_geometry.h>

#include "check.h"

using hipgen::image::cube_point;
using hipgen::image::neighbours;
constexpr int width = 5, depth = 6;
__managed__ float largest_error;

__device__ void compare(float a, float b) { atomicMax((int*)&largest_error, __float_as_int(fabsf(a - b))); }
__device__ float spread(int salt) { return sinf(threadIdx.x * 12.9898f + salt * 78.233f) * 1.5f; }

__global__ void volume(cudaTextureObject_t linear, cudaTextureObject_t nearest, bool is_normalized) {
  const float reach = is_normalized ? 1 : width, x = spread(1) * reach, y = spread(2) * reach,
              z = spread(3) * reach;
  const neighbours columns(x, width / reach), rows(y, width / reach), planes(z, is_normalized ? depth : 1);
  compare(tex3D<float>(linear, x, y, z), planes.blend([&](float w) {
    return rows.blend(
        [&](float v) { return columns.blend([&](float u) { return tex3D<float>(nearest, u, v, w); }); });
  }));
}

__global__ void cube(cudaTextureObject_t real, cudaTextureObject_t layers) {
  const cube_point point(spread(1), spread(2), spread(3));
  compare(texCubemap<float>(real, spread(1), spread(2), spread(3)),
          tex2DLayered<float>(layers, point.s, point.t, point.face));
}

cudaTextureObject_t make_texture(unsigned shape, cudaTextureFilterMode filter, cudaTextureAddressMode edge,
                                 bool is_normalized) {
  float texels[depth * width * width];
  for (int i = 0; i < depth * width * width; ++i) texels[i] = i * 37 % 101 / 100.0f;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(width, width, depth);
  copy.srcPtr = make_cudaPitchedPtr(texels, width * sizeof(float), width, width);
  copy.kind = cudaMemcpyHostToDevice;
  SUCCEEDS(cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, shape));
  SUCCEEDS(cudaMemcpy3D(&copy));
  cudaResourceDesc resource = {};
  resource.res.array.array = copy.dstArray;
  cudaTextureDesc sampling = {{edge, edge, edge}, filter};
  sampling.normalizedCoords = is_normalized;
  cudaTextureObject_t texture;
  SUCCEEDS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

// Texels lie between 0 and 1, and each weight is rounded to 1/256.
void check_error(const char* what, int edge, bool is_normalized) {
  SUCCEEDS(cudaDeviceSynchronize());
  printf("%s, address mode %d, normalized %d: largest error %g\n", what, edge, is_normalized, largest_error);
  CHECK(largest_error < 3 / 256.0f);
  largest_error = 0;
}

int main() {
  for (auto edge :
       {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
    for (bool is_normalized : {false, true}) {
      volume<<<1, 1024>>>(make_texture(0, cudaFilterModeLinear, edge, is_normalized),
                          make_texture(0, cudaFilterModePoint, edge, is_normalized), is_normalized);
      check_error("volume", edge, is_normalized);
      cube<<<1, 1024>>>(make_texture(cudaArrayCubemap, cudaFilterModeLinear, edge, is_normalized),
                        make_texture(cudaArrayLayered, cudaFilterModeLinear, edge, true));
      check_error("cube", edge, is_normalized);
    }
  }
  return failures;
}
