// CUB's warp primitives, on warps of 32 lanes.
//
// hipCUB's span a wave and ignore their bounds and masks. Translation therefore sends these few
// names to hipgen_cub and leaves the rest of CUB to hipCUB.
#ifndef HIPGEN_WARP_CUB_H
#define HIPGEN_WARP_CUB_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#define hipgen_cub cub
#define HIPGEN_CUB_WARP_THREADS 32
#define HIPGEN_CUB_LOG_WARP_THREADS 5
#elif defined(HIPGEN_AMD_COMPILER)
#include "intrinsics.h"
#include "cub_collectives.h"

#define HIPGEN_CUB_WARP_THREADS HIPGEN_WARP_THREADS
#define HIPGEN_CUB_LOG_WARP_THREADS (HIPGEN_WARP_THREADS == 64 ? 6 : 5)

namespace hipgen_cub {

HIPGEN_WARP_INLINE unsigned LaneId() { return ::hipgen::lane_id(); }
HIPGEN_WARP_INLINE unsigned WarpId() { return warp::thread_in_block() / warp::size; }
HIPGEN_WARP_INLINE ::hipgen::lane_mask LaneMaskLt() { return ::hipgen::lanemask_lt(); }
HIPGEN_WARP_INLINE ::hipgen::lane_mask LaneMaskLe() { return ::hipgen::lanemask_le(); }
HIPGEN_WARP_INLINE ::hipgen::lane_mask LaneMaskGt() { return ::hipgen::lanemask_gt(); }
HIPGEN_WARP_INLINE ::hipgen::lane_mask LaneMaskGe() { return ::hipgen::lanemask_ge(); }

template <int Threads, int Arch = 0>
__host__ __device__ constexpr ::hipgen::lane_mask WarpMask(unsigned logical_warp) {
  return warp::first_lanes(Threads)
         << (logical<Threads>::repeats && Threads < warp::size ? logical_warp * Threads : 0);
}

HIPGEN_WARP_INLINE void WARP_SYNC(warp::members) { warp::sync(); }

HIPGEN_WARP_INLINE int WARP_ANY(int predicate, warp::members mask) {
  return hipgen_any_sync(mask, predicate);
}

HIPGEN_WARP_INLINE int WARP_ALL(int predicate, warp::members mask) {
  return hipgen_all_sync(mask, predicate);
}

HIPGEN_WARP_INLINE ::hipgen::lane_mask WARP_BALLOT(int predicate, warp::members mask) {
  return hipgen_ballot_sync(mask, predicate);
}

// A lane whose source lies before `first_rank` or after `last_rank` keeps its own value.
template <int Threads = HIPGEN_WARP_THREADS, class T>
HIPGEN_WARP_INLINE typename std::remove_cv<T>::type ShuffleUp(const T& value, int distance,
                                                              int first_rank, warp::members) {
  const int bits = warp::segment_bits(Threads);
  const bool inside = (int(LaneId()) & bits) - distance >= (first_rank & bits);
  return warp::shuffle_up(typename std::remove_cv<T>::type(value), inside ? distance : 0, Threads);
}

template <int Threads = HIPGEN_WARP_THREADS, class T>
HIPGEN_WARP_INLINE typename std::remove_cv<T>::type ShuffleDown(const T& value, int distance,
                                                                int last_rank, warp::members) {
  const int bits = warp::segment_bits(Threads);
  const bool inside = (int(LaneId()) & bits) + distance <= (last_rank & bits);
  return warp::shuffle_down(typename std::remove_cv<T>::type(value), inside ? distance : 0,
                            Threads);
}

template <int Threads = HIPGEN_WARP_THREADS, class T>
HIPGEN_WARP_INLINE typename std::remove_cv<T>::type ShuffleIndex(const T& value, int rank,
                                                                 warp::members) {
  return warp::shuffle(typename std::remove_cv<T>::type(value), rank, Threads);
}

}  // namespace hipgen_cub

#else
#define HIPGEN_CUB_WARP_THREADS 32
#define HIPGEN_CUB_LOG_WARP_THREADS 5
#endif

// CUB's forms that take an architecture.
#define HIPGEN_CUB_WARP_THREADS_FOR(arch) HIPGEN_CUB_WARP_THREADS
#define HIPGEN_CUB_LOG_WARP_THREADS_FOR(arch) HIPGEN_CUB_LOG_WARP_THREADS

#endif
