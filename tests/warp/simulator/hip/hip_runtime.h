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

inline long long clock64() {
  static long long ticks;
  return ++ticks;
}

inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }

unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned base);
unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned base);
int __builtin_amdgcn_ds_bpermute(int byte_address, int value);

// These read a lane that follows from the caller's own, by the rules of AMD's instruction set manuals.
inline int read_lane_of_wave(unsigned lane, int value) { return __builtin_amdgcn_ds_bpermute(4 * lane, value); }
inline unsigned own_lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

inline int __builtin_amdgcn_readlane(int value, unsigned lane) { return read_lane_of_wave(lane, value); }

inline int __builtin_amdgcn_ds_swizzle(int value, int pattern) {
  const unsigned within = ((own_lane() & pattern) | pattern >> 5) ^ pattern >> 10;
  return read_lane_of_wave((own_lane() & 32) | (within & 31), value);
}

// A control below 0x100 permutes each four lanes, and 0x121 to 0x12f rotate each row of 16.
inline int __builtin_amdgcn_update_dpp(int, int value, int control, int, int, bool) {
  const unsigned lane = own_lane();
  if (control < 0x100) return read_lane_of_wave((lane & ~3) | (control >> 2 * (lane & 3) & 3), value);
  return read_lane_of_wave((lane & ~15) | ((lane - (control - 0x120)) & 15), value);
}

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
