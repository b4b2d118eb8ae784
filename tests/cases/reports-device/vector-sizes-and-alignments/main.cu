#define LAYOUT(T, size, alignment) static_assert(sizeof(T) == size && alignof(T) == alignment, #T)
LAYOUT(float1, 4, 4);
LAYOUT(float2, 8, 8);
LAYOUT(float3, 12, 4);
LAYOUT(float4, 16, 16);
LAYOUT(uchar3, 3, 1);
LAYOUT(short3, 6, 2);
LAYOUT(double3, 24, 8);
LAYOUT(double2, 16, 16);
LAYOUT(longlong3, 24, 8);
struct Particle {
  double2 charges;
  double4 place;
};
__global__ void move(Particle* particle) { particle->place.w += particle->charges.x; }
int main() {}
