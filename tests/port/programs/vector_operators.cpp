// Exits 0 if the project's operators are the ones that are called. None of them is element-wise.
#include <cuComplex.h>
#include <cuda_runtime.h>
#include <stdio.h>

#define EXPECT(test) if (!(test)) return printf("line %d\n", __LINE__), 1

inline __host__ __device__ float2 operator*(float2 a, float2 b) { return cuCmulf(a, b); }
inline __host__ __device__ float2 operator+(float2 a, float b) { return make_float2(a.x + b, a.y); }
inline __host__ __device__ void operator+=(float2& a, float2 b) { a = make_float2(a.x + b.y, a.y + b.x); }
inline __host__ __device__ void operator*=(float3& a, float b) { a.z *= b; }
inline __host__ __device__ float4 operator-(float4& a) { return make_float4(a.w, a.z, a.y, a.x); }
inline __host__ __device__ bool operator==(const int2& a, const int2& b) { return a.x == b.x; }

#define DEFINE(sign) inline int3 operator sign(const int3& a, const int3& b) { return make_int3(a.x sign b.z, 0, 0); }
DEFINE(/)

namespace geometry {
inline double2 operator-(const double2& a, const double2& b) { return make_double2(a.x - b.y, 0); }
inline double2 difference(double2 a, double2 b) { return a - b; }
}

int main() {
  const float2 c = make_float2(3, 4);
  float2 z = make_float2(1, 2) * c;
  EXPECT(z.x == -5 && z.y == 10);
  z += c;
  EXPECT(z.x == -1 && z.y == 13);
  z = z + 1;
  EXPECT(z.x == 0 && z.y == 13);

  float3 v = {1, 2, 3};
  v *= 2;
  EXPECT(v.x == 1 && v.z == 6 && sizeof v == 12);
  float4 q = make_float4(1, 2, 3, 4);
  EXPECT((-q).x == 4 && alignof(float4) == 16);
  EXPECT(make_int2(1, 2) == make_int2(1, 3));
  EXPECT((make_int3(8, 8, 8) / make_int3(1, 1, 2)).x == 4);
  EXPECT(geometry::difference(make_double2(5, 5), make_double2(1, 2)).x == 3);

  char text[16];
  snprintf(text, sizeof text, "%g %d", q.w, make_int2(1, 2).y);
  EXPECT(text[0] == '4' && text[2] == '2');

  const dim3 size = make_uint3(1, 2, 3);
  const uint3 again = size;
  EXPECT(size.z == 3 && again.y == 2);
#if __cplusplus >= 201703L
  auto& [x, y, height] = v;
  const auto [real, imaginary] = c;
  height = imaginary;
  EXPECT(x == 1 && y == 2 && v.z == 4 && real == 3);
#endif

#ifdef __HIP_PLATFORM_AMD__
  // Hand-written HIP still has HIP's operators for the rest.
  uint4 u = make_uint4(1, 2, 3, 4) * make_uint4(2, 2, 2, 2) + make_uint4(1, 1, 1, 1);
  u <<= 1;
  EXPECT((++u).w == 19 && (u * 2u).x == 14);
#endif
  return 0;
}
