// Stands in for HIP when the warp layer runs on the host. It holds only what the hardware and
// AMD's device library do; wave.cpp gives the meaning.
#pragma once

#include <cstddef>

#define __host__
#define __device__
#define __global__
#define __shared__ static thread_local

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

struct __half {
  unsigned short bits;
};
struct __half2 {
  __half x, y;
};

inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }

unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned base);
unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned base);
int __builtin_amdgcn_ds_bpermute(int byte_address, int value);
unsigned long long __ballot(int predicate);
void __builtin_amdgcn_wave_barrier();
void __builtin_amdgcn_s_sleep(int);
inline void __builtin_amdgcn_fence(int, const char*) {}
void __syncthreads();
void __ockl_grid_sync();
inline int __ockl_grid_is_valid() { return 1; }

// Declared for the layer's sake; one device is all that is simulated.
int __ockl_multi_grid_is_valid();
void __ockl_multi_grid_sync();
unsigned __ockl_multi_grid_size();
unsigned __ockl_multi_grid_thread_rank();
unsigned __ockl_multi_grid_num_grids();
unsigned __ockl_multi_grid_grid_rank();

void simulate(void (*kernel)(unsigned*), dim3 grid, dim3 block, unsigned wave_size,
              unsigned* results);
