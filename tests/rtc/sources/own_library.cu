// NVRTC has no standard library and no half, so sources bring their own.
typedef unsigned long uint64_t;
typedef long int64_t;
struct uint {};
struct __half { unsigned short bits; };
struct cuComplex { float r, i; };
__device__ __half __hmax(__half a, __half) { return a; }
namespace std {
template <class T, T v> struct integral_constant { static constexpr T value = v; };
template <class, class> struct is_same : integral_constant<bool, false> {};
}

__device__ float atomicMax(float* place, float value) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(place), __float_as_int(value)));
}
__device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
__device__ float3 operator*(float3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
__device__ void operator+=(float3& a, float3 b) { a = a + b; }

__device__ int sum(std::initializer_list<int> values) {
  int total = 0;
  for (int value : values) total += value;
  return total;
}

extern "C" __global__ void kernel(float* out, float3* points, uint64_t* counts, __half* halves) {
  uint3 place = threadIdx;
  float4 zero = {0}, half_full = {1, 2}, also_zero{0.0f};
  int1 one = {int(place.x)};
  points[0] += points[1] * 2;
  atomicMax(out, zero.w + also_zero.w + one.x + half_full.y + sum({1, 2, 3}));
  atomicAdd(out, 1);
  counts[place.x] = std::move(counts[0]) + std::is_same<int, int>::value;
  halves[0] = __hmax(halves[0], halves[1]);
  assert(out != NULL);
  printf("%d\n", int(clock64()));
}
