#include <string>
struct OnHost { int operator()() const { return int(std::to_string(123).size()); } };
struct OnDevice { __device__ int operator()() const { return threadIdx.x; } };
template <class F> __host__ __device__ int invoke(F f) { return f(); }
__global__ void run(int* out) { *out = invoke(OnDevice()); }
int main() { return invoke(OnHost()) != 3; }
