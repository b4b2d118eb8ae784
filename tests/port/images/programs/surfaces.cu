// Reads and writes surfaces of every shape, inside and outside, with values of another size than the texels.
#include "recording.h"

struct Access {
  int x, y, z;
};

template <class T>
struct Touch {
  template <cudaSurfaceBoundaryMode mode>
  __device__ void touch(int x, int y, int z, T& value) const {
    if (writes) {
      if (shape == line) surf1Dwrite(value, surface, x, mode);
      if (shape == plane) surf2Dwrite(value, surface, x, y, mode);
      if (shape == volume) surf3Dwrite(value, surface, x, y, z, mode);
      if (shape == lines) surf1DLayeredwrite(value, surface, x, z, mode);
      if (shape == planes) surf2DLayeredwrite(value, surface, x, y, z, mode);
      if (shape == cube) surfCubemapwrite(value, surface, x, y, z, mode);
      if (shape == cubes) surfCubemapLayeredwrite(value, surface, x, y, z, mode);
    } else {
      if (shape == line) value = surf1Dread<T>(surface, x, mode);
      if (shape == plane) surf2Dread(&value, surface, x, y, mode);
      if (shape == volume) value = surf3Dread<T>(surface, x, y, z, mode);
      if (shape == lines) surf1DLayeredread(&value, surface, x, z, mode);
      if (shape == planes) value = surf2DLayeredread<T>(surface, x, y, z, mode);
      if (shape == cube) surfCubemapread(&value, surface, x, y, z, mode);
      if (shape == cubes) value = surfCubemapLayeredread<T>(surface, x, y, z, mode);
    }
  }

  __device__ void operator()(int i) const {
    const Access at = places[i];
    if (clamps) return touch<cudaBoundaryModeClamp>(at.x, at.y, at.z, data[i]);
    touch<cudaBoundaryModeZero>(at.x, at.y, at.z, data[i]);
  }

  Shape shape;
  bool writes, clamps;
  cudaSurfaceObject_t surface;
  const Access* places;
  T* data;
};

template <class T>
void touch(Shape shape, int texel_bytes, bool writes, bool clamps) {
  cudaExtent extent = random_extent(shape);
  extent.width += (sizeof(T) - 1) / texel_bytes;
  if (shape == cube || shape == cubes) extent.height = extent.width;
  const int channels = texel_bytes < 4 ? 1 : texel_bytes / 4;
  const auto format = format_of(cudaChannelFormatKindUnsigned, 8 * texel_bytes / channels, channels);
  const int row = extent.width * texel_bytes, rows = at_least_1(extent.height),
            slices = at_least_1(extent.depth);
  cudaArray_t array;
  MUST(cudaMalloc3DArray(&array, &format, extent, flags_of(shape) | cudaArraySurfaceLoadStore));
  copy_array(array, random_bytes(row * rows * slices).data(), cudaMemcpyHostToDevice);
  const cudaResourceDesc resource = resource_of(array);
  cudaSurfaceObject_t surface;
  MUST(cudaCreateSurfaceObject(&surface, &resource));

  std::vector<Access> places(48);
  for (Access& at : places) {
    at.x = (random_below(row / sizeof(T) + 4) - 2) * int(sizeof(T));
    at.y = random_below(rows + 2) - 1;
    at.z = random_below(slices + 2) - 1;
  }
  const OnDevice<Access> input(places);
  const OnDevice<unsigned char> data(random_bytes(places.size() * sizeof(T)));
  run(Touch<T>{shape, writes, clamps, surface, input.data, (T*)data.data}, places.size());
  if (writes) {
    record_array(array, row * rows * slices);
  } else {
    for (unsigned char byte : data.read()) record(byte);
  }
  MUST(cudaDestroySurfaceObject(surface));
  MUST(cudaFreeArray(array));
}

int main(int count, char** arguments) {
  if (count > 1) values = fopen(arguments[1], "wb");
  for (int shape = line; shape <= cubes; ++shape) {
    for (bool writes : {false, true}) {
      for (bool clamps : {false, true}) {
        begin(std::string(shape_names[shape]) + (writes ? ", write" : ", read") +
              (clamps ? ", clamp" : ", zero"));
        for (int texel_bytes : {1, 2, 4, 8, 16}) {
          for (auto each : {touch<unsigned char>, touch<short>, touch<float>, touch<ushort4>, touch<int4>}) {
            each(Shape(shape), texel_bytes, writes, clamps);
          }
        }
        end();
      }
    }
  }
}
