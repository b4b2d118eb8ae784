// Fetches from textures of every shape, format and mode, at edges and at random coordinates.
#include "recording.h"

struct Point {
  float at[3];
  int index;  // The layer, the gathered channel, or the texel of linear memory.
};

template <class T>
struct Fetch {
  __device__ T plain(float x, float y, float z, int index) const {
    if (shape == line) return tex1D<T>(texture, x);
    if (shape == volume) return tex3D<T>(texture, x, y, z);
    if (shape == lines) return tex1DLayered<T>(texture, x, index);
    if (shape == planes) return tex2DLayered<T>(texture, x, y, index);
    if (shape == cube) return texCubemap<T>(texture, x, y, z);
    if (shape == cubes) return texCubemapLayered<T>(texture, x, y, z, index);
    return shape == linear ? tex1Dfetch<T>(texture, index) : tex2D<T>(texture, x, y);
  }

  __device__ void operator()(int i) const {
    const float x = points[i].at[0], y = points[i].at[1], z = points[i].at[2];
    const int index = points[i].index;
    if constexpr (is_four) {
      if (shape == gathered) return tex2Dgather(results + i, texture, x, y, index & 3);
    }
    if (shape == plane && i % 8 == 0) return tex2DLod(results + i, texture, x, y, 2.5f);
    if (shape == planes && i % 8 == 0)
      return tex2DLayeredGrad(results + i, texture, x, y, index, {3, 0}, {0, 3});
    results[i] = plain(x, y, z, index);
  }

  template <class Vector>
  static auto has_w(Vector vector, int) -> decltype((void)vector.w, char());
  static int has_w(T, long);
  static constexpr bool is_four = sizeof(has_w(T(), 0)) == 1;

  Shape shape;
  cudaTextureObject_t texture;
  const Point* points;
  T* results;
};

// Which NaN a filter gives is not recorded.
inline void record_channel(float value) {
  unsigned bits = 0x7fffffff;
  if (!std::isnan(value)) memcpy(&bits, &value, sizeof bits);
  record(bits);
}

template <class Integer>
void record_channel(Integer value) {
  record(value);
}

template <class Channel, class T>
void fetch(Shape shape, cudaTextureObject_t texture, const std::vector<Point>& points) {
  const OnDevice<Point> input(points);
  const OnDevice<Channel> output(std::vector<Channel>(points.size() * sizeof(T) / sizeof(Channel)));
  run(Fetch<T>{shape, texture, input.data, (T*)output.data}, points.size());
  for (Channel value : output.read()) record_channel(value);
}

template <class One, class Two, class Four>
void fetch_channels(int channels, Shape shape, cudaTextureObject_t texture,
                    const std::vector<Point>& points) {
  (channels == 1   ? fetch<One, One>
   : channels == 2 ? fetch<One, Two>
                   : fetch<One, Four>)(shape, texture, points);
}

enum Reading { as_stored, normalized, srgb };

struct Format {
  const char* name;
  cudaChannelFormatKind kind;
  int bits;
  Reading reading;
  decltype(&fetch_channels<float, float2, float4>) fetch;
};

constexpr auto is_unsigned = cudaChannelFormatKindUnsigned, is_signed = cudaChannelFormatKindSigned;
constexpr auto is_float = cudaChannelFormatKindFloat;
constexpr auto floats = fetch_channels<float, float2, float4>;
const Format formats[] = {
    {"float", is_float, 32, as_stored, floats},
    {"half", is_float, 16, as_stored, floats},
    {"u8 normalized", is_unsigned, 8, normalized, floats},
    {"s8 normalized", is_signed, 8, normalized, floats},
    {"u16 normalized", is_unsigned, 16, normalized, floats},
    {"s16 normalized", is_signed, 16, normalized, floats},
    {"u8 sRGB", is_unsigned, 8, srgb, floats},
    {"u8", is_unsigned, 8, as_stored, fetch_channels<unsigned char, uchar2, uchar4>},
    {"s8", is_signed, 8, as_stored, fetch_channels<signed char, char2, char4>},
    {"s8 as int", is_signed, 8, as_stored, fetch_channels<int, int2, int4>},
    {"u16", is_unsigned, 16, as_stored, fetch_channels<unsigned short, ushort2, ushort4>},
    {"s16", is_signed, 16, as_stored, fetch_channels<short, short2, short4>},
    {"u32", is_unsigned, 32, as_stored, fetch_channels<unsigned, uint2, uint4>},
    {"s32", is_signed, 32, as_stored, fetch_channels<int, int2, int4>},
};

// Floats of similar size, or any bits at all: those have infinities, NaNs and denormal numbers.
std::vector<unsigned char> random_texels(const Format& format, size_t size, bool any_bits) {
  auto bytes = random_bytes(size);
  for (size_t i = format.bits / 8 - 1; format.kind == is_float && !any_bits && i < size;
       i += format.bits / 8) {
    bytes[i] = format.bits == 32 ? (bytes[i] & 0x83) + 0x3e : (bytes[i] & 0x8f) + 0x34;
  }
  return bytes;
}

float random_coordinate(int texels, bool is_normalized) {
  static const float odd[] = {NAN,      INFINITY,  -INFINITY, 1e30f,  -3e9f,
                              70000.3f, -70000.3f, -1e-40f,   -1e-9f, -0.f};
  const int kind = random_below(16), place = random_below(4 * texels + 9) - 4;
  if (kind == 0) return odd[random_below(sizeof odd / sizeof *odd)];
  const double position = kind < 3    ? (place % 2) * texels + (random_below(5) - 2) / 2.0  // An edge.
                          : kind < 5  ? place / 2.0  // The centre or the side of a texel.
                          : kind < 7  ? random_below(512 * texels) / 512.0  // A tie between two weights.
                          : kind < 10 ? random_between(-2.5 * texels, 3.5 * texels)
                                      : random_between(0, texels);
  const float coordinate = is_normalized ? position / texels : position;
  const int nudge = kind < 7 ? random_below(4) : 0;
  return nudge < 2 ? coordinate : nextafterf(coordinate, nudge == 2 ? -1e9f : 1e9f);
}

// NVIDIA divides a direction by its longest component only approximately, unless that is a power of two.
void set_random_direction(float* at) {
  const float length = ldexpf(1, random_below(9) - 4);
  for (int i = 0; i < 3; ++i)
    at[i] = length * (random_below(4) ? random_between(-1, 1) : random_below(5) / 2.f - 1);
  const int axis = random_below(3);
  at[axis] = random_below(2) ? length : -length;
}

// Variants 0 to 7 have one address mode, and the rest a mode for each axis.
void sample(Shape shape, cudaExtent extent, const Format& format, bool is_filtered, int variant, int count) {
  const int channels = 1 << random_below(3);
  const cudaChannelFormatDesc layout = format_of(format.kind, format.bits, channels);
  const size_t sizes[] = {extent.width, at_least_1(extent.height), at_least_1(extent.depth)};
  const size_t row = extent.width * channels * format.bits / 8,
               pitch = shape == pitched ? (row + 31) / 32 * 32 : row;
  auto texels = random_texels(format, pitch * sizes[1] * sizes[2], variant >= 14);
  const OnDevice<unsigned char> memory(texels);
  cudaArray_t array = nullptr;
  cudaResourceDesc resource = {};
  if (shape == linear) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory.data, layout, row};
  } else if (shape == pitched) {
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {memory.data, layout, extent.width, extent.height, pitch};
  } else {
    MUST(cudaMalloc3DArray(&array, &layout, extent, flags_of(shape)));
    copy_array(array, texels.data(), cudaMemcpyHostToDevice);
    resource = resource_of(array);
  }

  cudaTextureDesc sampling = {};
  for (auto& mode : sampling.addressMode)
    mode = cudaTextureAddressMode(variant < 8 ? variant / 2 : random_below(4));
  for (float& color : sampling.borderColor) color = random_between(-1.2, 1.2);
  sampling.normalizedCoords = variant % 2 && shape != linear;
  sampling.filterMode = is_filtered ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.readMode = format.reading == as_stored ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  sampling.sRGB = format.reading == srgb;
  cudaTextureObject_t texture;
  MUST(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

  std::vector<Point> points(count);
  for (Point& point : points) {
    for (int i = 0; i < 3; ++i) point.at[i] = random_coordinate(sizes[i], sampling.normalizedCoords);
    if (shape == cube || shape == cubes) set_random_direction(point.at);
    point.index =
        shape == gathered ? random_below(channels) : random_below(shape == linear ? sizes[0] + 4 : 9) - 2;
  }
  format.fetch(shape == gathered || variant == 9 ? 4 : channels, shape, texture, points);
  MUST(cudaDestroyTextureObject(texture));
  MUST(cudaFreeArray(array));
}

int main(int count, char** arguments) {
  if (count > 1) values = fopen(arguments[1], "wb");
  for (int shape = line; shape <= linear; ++shape) {
    for (const Format& format : formats) {
      // The software's filter for sRGB is only close to NVIDIA's, so a digest cannot check it.
      const bool can_filter = format.fetch == floats && format.reading != srgb;
      for (int is_filtered = 0; is_filtered <= can_filter; ++is_filtered) {
        begin(std::string(shape_names[shape]) + ", " + format.name + (is_filtered ? ", linear" : ", point"));
        for (int variant = 0; variant < 16; ++variant) {
          sample(Shape(shape), random_extent(Shape(shape)), format, is_filtered, variant, 256);
        }
        end();
      }
    }
  }

  // A normalized coordinate keeps more bits in a large texture.
  for (size_t size : {1024, 2048, 2049, 4097, 8192, 8193, 16384, 16385, 32768, 32769, 65536, 65537, 131072}) {
    const cudaExtent extents[] = {{size, 0, 0}, {size, 3, 0}, {3, size, 0},
                                  {size, 3, 3}, {3, size, 3}, {3, 3, size}};
    for (int i = 0; i < (size <= 16384 ? 6 : size <= 65536 ? 3 : 2); ++i) {
      const cudaExtent extent = extents[i];
      begin(std::to_string(extent.width) + " x " + std::to_string(extent.height) + " x " +
            std::to_string(extent.depth));
      for (int variant : {0, 1, 3, 5, 7})
        sample(i > 2 ? volume : i ? plane : line, extent, formats[0], true, variant, 512);
      end();
    }
  }
}
