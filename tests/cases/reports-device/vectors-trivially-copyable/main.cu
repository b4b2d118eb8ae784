#include <type_traits>
struct Hit {
  float3 place;
  float2 error;
};
static_assert(std::is_trivially_copyable<float4>::value && std::is_trivially_copyable<Hit>::value, "");
__global__ void copy(Hit* hits) { hits[0] = hits[1]; }
int main() {}
