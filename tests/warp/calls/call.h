// A call is a kernel body that returns one number for each thread. The same CUDA source runs on an
// NVIDIA GPU (record.cu) and, translated, on the simulated wave (simulator/main.cpp).
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

struct Call {
  const char* name;
  void (*kernel)(unsigned*);
  dim3 grid;
  dim3 block;

  unsigned threads() const { return grid.x * grid.y * grid.z * block.x * block.y * block.z; }
};

inline std::vector<Call>& calls() {
  static std::vector<Call> all;
  return all;
}

__device__ inline unsigned global_thread() {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// The body sees `thread`, and its `lane` and `warp` counted in 32s.
#define CALL_IN(name, grid, block)                                                               \
  __device__ unsigned name##_body(unsigned thread, unsigned lane, unsigned warp);                \
  __global__ void name##_kernel(unsigned* results) {                                             \
    const unsigned thread = global_thread();                                                     \
    results[thread] = name##_body(thread, thread % 32, thread / 32);                             \
  }                                                                                              \
  const bool name##_listed = (calls().push_back(Call{#name, name##_kernel, grid, block}), true); \
  __device__ unsigned name##_body(unsigned thread, unsigned lane, unsigned warp)

// Three warps: both halves of one 64-lane wave, and a wave that is half empty.
#define CALL(name) CALL_IN(name, dim3(1), dim3(96))

constexpr unsigned kAll = 0xffffffffu;
constexpr unsigned kSkipped = 0;

// Distinct for the first 251 threads, and in no order.
__device__ inline int number(unsigned thread) { return int((thread * 89 + 17) % 251); }

// Its sum depends on the order of the additions.
__device__ inline float fraction(unsigned thread) {
  return float(number(thread) * 65599 % 16777213) / float(1 << thread % 13);
}

// Neighbouring warps get different masks in each round.
constexpr unsigned kMaskRounds = 7;
__device__ inline unsigned partial_mask(unsigned round, unsigned warp) {
  const unsigned masks[kMaskRounds] = {0x0000ffffu, 0xf0f0a5c3u, 0x80000001u, 0xfffffffeu,
                                       0x00010000u, 0x55555555u, kAll};
  return masks[(round + warp) % kMaskRounds];
}

template <class T>
__device__ T from_bits(unsigned long long bits) {
  T value;
  memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

// Associative but not commutative: composes the maps x -> scale * x + shift.
struct Affine {
  unsigned scale, shift;
};
struct Compose {
  __device__ Affine operator()(const Affine& first, const Affine& second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};
__device__ inline Affine affine(unsigned thread) { return {2u * number(thread) + 1, thread}; }

// Folds many results into 16 bits, which keeps the recording of a sweep to one line.
class Digest {
 public:
  template <class T>
  __device__ Digest& operator<<(const T& value) {
    const unsigned char* bytes = reinterpret_cast<const unsigned char*>(&value);
    for (unsigned i = 0; i < sizeof(T); ++i) state_ = (state_ ^ bytes[i]) * 16777619u;
    return *this;
  }

  // For masks and counts, whose types differ between implementations.
  template <class... Counts>
  __device__ Digest& counts(Counts... values) {
    const unsigned long long widened[] = {static_cast<unsigned long long>(values)...};
    return *this << widened;
  }

  __device__ operator unsigned() const { return (state_ ^ state_ >> 16) & 0xffff; }

 private:
  unsigned state_ = 2166136261u;
};

// One line: the name, then each thread's result in hexadecimal, with `value*count` for a run.
inline void print(const Call& call, const unsigned* results) {
  std::printf("%s", call.name);
  for (unsigned start = 0, end = 0; start < call.threads(); start = end) {
    while (end < call.threads() && results[end] == results[start]) ++end;
    std::printf(" %x", results[start]);
    if (end - start > 1) std::printf("*%u", end - start);
  }
  std::printf("\n");
}
