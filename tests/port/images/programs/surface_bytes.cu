// A surface is plain bytes, whatever its array's format is. On an NVIDIA GPU this uses a real surface.
// Translated for AMD, it runs the layer's conversions on the host, over a row that acts as the hardware's.
#include <string.h>

#include "check.h"

#ifdef __HIP_PLATFORM_AMD__
struct Surface {
  using format = hipgen::image::format;
  Surface(int bits, int channels, cudaChannelFormatKind kind)
      : shape(kind == cudaChannelFormatKindFloat
                  ? format::float16 + bits / 32
                  : (kind == cudaChannelFormatKindSigned ? format::int8 : format::uint8) + bits / 16,
              channels == 4   ? format::order_rgba
              : channels == 2 ? format::order_rg
                              : 1) {}
  format layout() const { return shape; }
  hipgen::image::floats4 load(int x) const { return texels[x]; }
  void store(int x, hipgen::image::floats4 channels) const { texels[x] = channels; }

  template <class T>
  void write(T value, int offset) {
    hipgen::image::write_bytes(*this, offset, value);
  }

  template <class T>
  T read(int offset) {
    return hipgen::image::read_bytes<T>(*this, offset);
  }

  format shape;
  mutable hipgen::image::floats4 texels[16] = {};
};
#else
template <class T>
__global__ void put(cudaSurfaceObject_t surface, T value, int offset) {
  surf2Dwrite(value, surface, offset, 0);
}

template <class T>
__global__ void get(cudaSurfaceObject_t surface, T* value, int offset) {
  surf2Dread(value, surface, offset, 0);
}

struct Surface {
  Surface(int bits, int channels, cudaChannelFormatKind kind) {
    const int rest = channels == 4 ? bits : 0;
    const cudaChannelFormatDesc format =
        cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, rest, rest, kind);
    cudaResourceDesc resource = {};
    SUCCEEDS(cudaMallocArray(&resource.res.array.array, &format, 16, 1, cudaArraySurfaceLoadStore));
    SUCCEEDS(cudaCreateSurfaceObject(&handle, &resource));
  }

  template <class T>
  void write(T value, int offset) {
    put<<<1, 1> > >(handle, value, offset);
  }

  template <class T>
  T read(int offset) {
    T* value;
    SUCCEEDS(cudaMallocManaged(&value, sizeof *value));
    get<<<1, 1> > >(handle, value, offset);
    SUCCEEDS(cudaDeviceSynchronize());
    return *value;
  }

  cudaSurfaceObject_t handle;
};
#endif

int main() {
  Surface colours(8, 4, cudaChannelFormatKindUnsigned);
  colours.write(0x80ff0201u, 4);
  const uchar4 colour = colours.read<uchar4>(4);
  CHECK(colour.x == 1 && colour.y == 2 && colour.z == 255 && colour.w == 128);
  CHECK(colours.read<unsigned char>(6) == 255);

  Surface samples(16, 1, cudaChannelFormatKindSigned);
  samples.write(make_short4(-1, 2, -300, 4), 8);
  CHECK(samples.read<short>(12) == -300 && samples.read<unsigned>(8) == 0x0002ffffu);

  Surface halves(16, 2, cudaChannelFormatKindFloat);
  halves.write(make_ushort2(0x3c00, 0xc100), 0);
  CHECK(halves.read<unsigned>(0) == 0xc1003c00u);

  Surface wide(32, 4, cudaChannelFormatKindFloat);
  wide.write(make_float4(1, -2, 3, 4.5f), 32);
  CHECK(wide.read<float4>(32).w == 4.5f && wide.read<float>(36) == -2);

#ifdef __HIP_PLATFORM_AMD__
  CHECK(halves.texels[0].x == 1.0f && halves.texels[0].y == -2.5f);
  const float channel = samples.texels[6].x;
  CHECK(__builtin_bit_cast(int, channel) == -300);
#endif
  return failures;
}
