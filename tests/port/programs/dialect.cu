// What nvcc accepts and Clang does not. Each part compiles for ROCm only after its rewrite.

// Execution spaces that differ between a template and its instances.
#define __both__ __host__ __device__
template <class T> inline __both__ float widen(T);
#ifdef __CUDA_ARCH__
template <> inline __device__ float widen(int x) { return __int2float_rz(x); }
#endif
template <> inline float widen(float x) { return x; }
template <class T> __device__ T halve(T x) { return x / 2; }
template <> __host__ __device__ inline bool halve(bool) { return false; }
template <class T> __global__ void fill(T* x) { *x = halve(*x) + widen(1); }
template __global__ void fill<float>(float*);
template int halve<int>(int);
template <class T> struct Cell {
  __host__ __device__ T get() const;
  template <int N> __device__ int times(int x) const { return N * x; }
  int x, y;
};
template <> int Cell<int>::get() const { return x; }

// Spaces that only the device's pass sees.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 0
#define CALLABLE inline __host__ __device__
#else
#define CALLABLE inline
#endif
CALLABLE int twice(int x) { return 2 * x; }
#ifdef __CUDA_ARCH__
#define ON_GPU __device__
#define ON_CPU __host__
#else
#define ON_GPU
#define ON_CPU
#endif
inline ON_CPU ON_GPU int once(int x) { return x; }
#ifdef __CUDA_ARCH__
__host__ __device__
#endif
inline int thrice(int x) { return 3 * x; }

// The device's branch of a host function.
inline int bits(unsigned x) {
  if (x) {
#if __CUDA_ARCH__ >= 200
    return __clz(x);
#endif
  }
  return 0;
}

// A function that HIP has too, reached through its namespace.
namespace tools {
inline __device__ float atomicMax(float* address, float value) {
  return __int_as_float(::atomicMax(reinterpret_cast<int*>(address), __float_as_int(value)));
}
__device__ float atomicMin(float* address, float value);
}  // namespace tools
__device__ float tools::atomicMin(float* address, float) { return *address; }
__global__ void highest(float* x) {
  using namespace tools;
  atomicMax(x, tools::atomicMin(x, 1.0f));
}

template <class C>
__device__ int call(C& cell, C* other) {
  const bool compares = cell.x < 3 || cell.y > (2);
  return cell.times<3>(1) + other->times<2>(3) + compares + (cell.x << 8 >> (2));
}

template <class A, class B>
struct Best {
  A value = 0;
  B index = -1;
  __device__ ~Best() { index = 0; }
};

__global__ void run(int* out, Cell<int> cell) {
  __shared__ Best<float, int> slots[4][8];
  static __shared__ dim3 shape;
  static_assert(sizeof slots == 32 * sizeof(Best<float, int>), "the array keeps its size");
  __shared__ Cell<int> cells[2];
  auto write = [&] { slots[1][2].index = shape.x; };
  [=] { cells[0].x = 1; }();
  write();
  *out = slots[1][2].index + call(cell, &cell) + once(1) + twice(1) + thrice(1) + cell.get();
}
