// Prints what cuRAND's default generator gives for a few seeds. xorwow.txt is the output under nvcc.
#define QUALIFIERS static inline __host__ __device__  // cuRAND then runs on the host too.
#include <curand_kernel.h>
#include <stdio.h>

int main() {
  const unsigned long long starts[][3] = {
      {0, 0, 0}, {2024, 1, 0}, {1234, 65537, 3}, {~0ull, ~0ull, ~0ull}, {1ull << 40, 77, 1ull << 33}};
  for (const auto& start : starts) {
    curandState state;
    curand_init(start[0], start[1], start[2], &state);
    printf("%u %u %u", state.d, state.v[0], state.v[4]);
    printf(" %u", curand(&state));
    skipahead(1000, &state);
    skipahead_sequence(5, &state);
    printf(" %.9g", curand_uniform(&state));
    printf(" %.17g", curand_uniform_double(&state));
    for (int i = 0; i < 3; ++i) printf(" %.4f", curand_normal(&state));
    for (int i = 0; i < 2; ++i) printf(" %.4f", curand_log_normal(&state, 0.5f, 0.25f));
    for (int i = 0; i < 3; ++i) printf(" %.10f", curand_normal_double(&state));
    printf(" %.10f", curand_log_normal_double(&state, 0.5, 0.25));
    printf(" %.4f", curand_normal2(&state).y);
    printf(" %u", curand_poisson(&state, 12.5));
    printf(" %u", curand_poisson(&state, 5000.0));
    printf(" %u\n", curand(&state));
  }
}

__global__ void draw(unsigned* out, curandDiscreteDistribution_t table) {
  __shared__ curandState state;
  curand_init(1, blockIdx.x, 0, &state);
  *out = curand_poisson(&state, *out) + curand_discrete(&state, table) + state.d;
}
