// What a warp is on an AMD wave, and the few operations that the rest of the warp layer builds on.
//
// A 64-lane wave holds two warps of 32 lanes. Lane numbers and masks count within the warp.
// With HIPGEN_NATIVE_WARPS a warp is the whole wave.
#ifndef HIPGEN_WARP_LANES_H
#define HIPGEN_WARP_LANES_H

#include <hip/hip_runtime.h>

#include <type_traits>

#define HIPGEN_WARP_INLINE __device__ inline __attribute__((always_inline))

// ROCm 7 has no constant for the wave's width, so the target's family decides. Compilers that
// predate the family macros still have __AMDGCN_WAVEFRONT_SIZE.
#if !defined(HIPGEN_NATIVE_WARPS)
#define HIPGEN_WARP_THREADS 32
#elif defined(__GFX8__) || defined(__GFX9__) || !defined(__HIP_DEVICE_COMPILE__)
#define HIPGEN_WARP_THREADS 64
#elif defined(__GFX10__) || __clang_major__ >= 18
#define HIPGEN_WARP_THREADS 32
#else
#define HIPGEN_WARP_THREADS __AMDGCN_WAVEFRONT_SIZE
#endif

namespace hipgen {

#ifdef HIPGEN_NATIVE_WARPS
using lane_mask = unsigned long long;
#else
using lane_mask = unsigned int;
#endif

namespace warp {

constexpr unsigned size = HIPGEN_WARP_THREADS;

// The mask of the lanes below `count`.
__host__ __device__ constexpr lane_mask first_lanes(unsigned count) {
  return count >= 8 * sizeof(lane_mask) ? ~lane_mask(0) : (lane_mask(1) << count) - 1;
}

constexpr lane_mask all_lanes = first_lanes(size);

HIPGEN_WARP_INLINE unsigned count(lane_mask lanes) { return __builtin_popcountll(lanes); }

// For an empty mask these two name a lane that exists, so the result is always safe to read from.
HIPGEN_WARP_INLINE unsigned lowest(lane_mask lanes) { return lanes ? __builtin_ctzll(lanes) : 0; }
HIPGEN_WARP_INLINE unsigned highest(lane_mask lanes) { return 63 - __builtin_clzll(lanes | 1); }

HIPGEN_WARP_INLINE unsigned wave_lane() {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}

// Where in the wave the caller's warp begins: 0 or 32.
HIPGEN_WARP_INLINE unsigned first_wave_lane() { return wave_lane() & ~(size - 1); }

}  // namespace warp

// PTX's %laneid and %lanemask_* registers.
HIPGEN_WARP_INLINE unsigned lane_id() { return warp::wave_lane() & (warp::size - 1); }
HIPGEN_WARP_INLINE lane_mask lanemask_eq() { return lane_mask(1) << lane_id(); }
HIPGEN_WARP_INLINE lane_mask lanemask_lt() { return lanemask_eq() - 1; }
HIPGEN_WARP_INLINE lane_mask lanemask_le() { return lanemask_lt() | lanemask_eq(); }
HIPGEN_WARP_INLINE lane_mask lanemask_gt() { return warp::all_lanes & ~lanemask_le(); }
HIPGEN_WARP_INLINE lane_mask lanemask_ge() { return warp::all_lanes & ~lanemask_lt(); }

namespace warp {

// The member mask that a *_sync function is given.
#ifdef HIPGEN_NATIVE_WARPS
struct members {
  // A 32-bit mask of all ones is how CUDA code says "every lane".
  template <class Bits>
  __device__ members(Bits bits)
      : lanes(sizeof(Bits) <= 4 && unsigned(bits) == ~0u ? all_lanes : widen(bits)) {}
  __device__ operator lane_mask() const { return lanes; }

 private:
  template <class Bits>
  __device__ static lane_mask widen(Bits bits) {
    return sizeof(Bits) <= 4 ? lane_mask(unsigned(bits)) : lane_mask(bits);
  }
  lane_mask lanes;
};
#else
using members = lane_mask;
#endif

// The running lanes of the caller's warp whose predicate holds.
HIPGEN_WARP_INLINE lane_mask ballot(bool predicate) {
  return lane_mask(::__ballot(predicate) >> first_wave_lane());
}

HIPGEN_WARP_INLINE lane_mask active() { return ballot(true); }

// The lanes of a wave run in step, so only the compiler has to be kept from moving memory accesses.
HIPGEN_WARP_INLINE void sync() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// The bytes of a value in the unit that lanes exchange.
template <class T>
struct words {
  static constexpr unsigned count = (sizeof(T) + sizeof(int) - 1) / sizeof(int);
  int word[count];
};

template <class T>
HIPGEN_WARP_INLINE words<T> to_words(const T& value) {
  words<T> bits = {};
  __builtin_memcpy(bits.word, static_cast<const void*>(&value), sizeof(T));
  return bits;
}

// Overwrites a copy of `model`, since T may have no default constructor.
template <class T>
HIPGEN_WARP_INLINE T from_words(const words<T>& bits, const T& model) {
  T value = model;
  __builtin_memcpy(static_cast<void*>(&value), bits.word, sizeof(T));
  return value;
}

template <class T>
HIPGEN_WARP_INLINE T read_wave_lane(const T& value, unsigned source) {
  words<T> bits = to_words(value);
  for (unsigned i = 0; i < words<T>::count; ++i) {
    bits.word[i] = __builtin_amdgcn_ds_bpermute(int(source * sizeof(int)), bits.word[i]);
  }
  return from_words(bits, value);
}

// The `value` of lane `source` in the caller's warp. That lane must make the same call.
template <class T>
HIPGEN_WARP_INLINE T read_lane(const T& value, unsigned source) {
  return read_wave_lane(value, first_wave_lane() | (source & (size - 1)));
}

// The word of the lane whose number differs from the caller's in the bit `Distance`. For a fixed pattern the
// hardware has faster ways than the general exchange: DPP controls within a row of 16 lanes, and swizzles.
template <unsigned Distance>
HIPGEN_WARP_INLINE int read_partner_word(int word) {
  constexpr int swap_neighbours = 0xb1, swap_pairs = 0x4e, rotate_by_8 = 0x128, all = 0xf;
  constexpr int control = Distance == 1 ? swap_neighbours : Distance == 2 ? swap_pairs : rotate_by_8;
  if (Distance == 32) return read_wave_lane(word, wave_lane() ^ Distance);
  if (Distance == 4 || Distance == 16) return __builtin_amdgcn_ds_swizzle(word, Distance % 32 << 10 | 0x1f);
  return __builtin_amdgcn_update_dpp(0, word, control, all, all, true);
}

template <unsigned Distance, class T>
HIPGEN_WARP_INLINE T read_partner(const T& value) {
  words<T> bits = to_words(value);
  for (unsigned i = 0; i < words<T>::count; ++i) bits.word[i] = read_partner_word<Distance>(bits.word[i]);
  return from_words(bits, value);
}

HIPGEN_WARP_INLINE unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

}  // namespace warp
}  // namespace hipgen

#endif
