// What the recorded programs share. With nvcc their kernels run on the GPU. Translated and built by a
// host compiler, they run as loops through the functions that gfx942 gets.
//
// A program prints one line for each group of results, with a digest of all their bits. Given a file name,
// it also writes the results themselves there, so that two runs can be compared value by value.
#include <cuda.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#ifdef __NVCC__
template <class Work>
__global__ void kernel(Work work, int count) {
  for (int i = 0; i < count; ++i) work(i);
}

template <class Work>
void run(Work work, int count) {
  kernel<<<1, 1>>>(work, count);
}
#else
#define HIPGEN_AMD_COMPILER 1
#define __HIP_NO_IMAGE_SUPPORT 1
#include <hipgen/images/surfaces.h>
#include <hipgen/images/textures.h>

template <class Work>
void run(Work work, int count) {
  for (int i = 0; i < count; ++i) work(i);
}
#endif

#define MUST(call) \
  if ((int)(call) != 0) printf("FAILED line %d\n", __LINE__), exit(1)

static unsigned long long seed;
static unsigned digest, recorded_words;
static FILE* values;

inline unsigned random_bits() {
  seed = seed * 6364136223846793005ull + 1442695040888963407ull;
  return seed >> 32;
}

inline int random_below(int limit) { return random_bits() % limit; }

inline float random_between(double low, double high) {
  return low + (high - low) * (random_bits() / 4294967296.0);
}

inline void mix(unsigned word) { digest = ((digest ^ word) * 16777619u) ^ (digest >> 15); }

// A group's random numbers depend only on its name.
inline void begin(const std::string& name) {
  digest = recorded_words = 0;
  for (char letter : name) mix(letter);
  seed = digest;
  printf("%s: ", name.c_str());
}

inline void record(unsigned word) {
  mix(word), ++recorded_words;
  if (values) fwrite(&word, sizeof word, 1, values);
}

inline void end() { printf("%u values, %08x\n", recorded_words, digest), fflush(nullptr); }

inline std::vector<unsigned char> random_bytes(size_t count) {
  std::vector<unsigned char> bytes(count);
  for (auto& byte : bytes) byte = random_bits();
  return bytes;
}

template <class T>
struct OnDevice {
  explicit OnDevice(const std::vector<T>& items) : count(items.size()) {
    MUST(cudaMalloc((void**)&data, count * sizeof(T)));
    MUST(cudaMemcpy(data, items.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  ~OnDevice() { MUST(cudaFree(data)); }

  std::vector<T> read() const {
    std::vector<T> items(count);
    MUST(cudaMemcpy(items.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    return items;
  }

  T* data;
  size_t count;
};

enum Shape { line, plane, volume, lines, planes, cube, cubes, gathered, pitched, linear };
static const char* const shape_names[] = {"1D",   "2D",           "3D",     "1D layered", "2D layered",
                                          "cube", "cube layered", "gather", "pitched",    "linear"};

inline unsigned flags_of(Shape shape) {
  return (shape == lines || shape == planes || shape == cubes ? cudaArrayLayered : 0) |
         (shape == cube || shape == cubes ? cudaArrayCubemap : 0) |
         (shape == gathered ? cudaArrayTextureGather : 0);
}

inline cudaExtent random_extent(Shape shape) {
  const size_t width = 1 + random_below(40), height = 1 + random_below(12), depth = 1 + random_below(6);
  if (shape == cube || shape == cubes) return make_cudaExtent(height, height, shape == cube ? 6 : 6 * depth);
  return make_cudaExtent(width, shape == line || shape == lines || shape == linear ? 0 : height,
                         shape == volume || shape == lines || shape == planes ? depth : 0);
}

inline size_t at_least_1(size_t count) { return count ? count : 1; }

inline cudaChannelFormatDesc format_of(cudaChannelFormatKind kind, int bits, int channels) {
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

// Copies a whole array from or to the host.
inline void copy_array(cudaArray_t array, void* host, cudaMemcpyKind kind) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = {};
  MUST(cudaArrayGetInfo(&format, &copy.extent, nullptr, array));
  copy.extent.height = at_least_1(copy.extent.height), copy.extent.depth = at_least_1(copy.extent.depth);
  const size_t row = copy.extent.width * (format.x + format.y + format.z + format.w) / 8;
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  (is_upload ? copy.srcPtr : copy.dstPtr) =
      make_cudaPitchedPtr(host, row, copy.extent.width, copy.extent.height);
  (is_upload ? copy.dstArray : copy.srcArray) = array;
  copy.kind = kind;
  MUST(cudaMemcpy3D(&copy));
}

inline void record_array(cudaArray_t array, size_t size) {
  std::vector<unsigned char> bytes(size);
  copy_array(array, bytes.data(), cudaMemcpyDeviceToHost);
  for (unsigned char byte : bytes) record(byte);
}

inline cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}
