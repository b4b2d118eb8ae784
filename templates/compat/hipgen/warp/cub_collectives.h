// CUB's WarpReduce and WarpScan. They work in registers, so their TempStorage is empty.
#ifndef HIPGEN_WARP_CUB_COLLECTIVES_H
#define HIPGEN_WARP_CUB_COLLECTIVES_H

#include "algorithms.h"

namespace hipgen_cub {

namespace warp = ::hipgen::warp;

// A logical warp. One of a power of two repeats across the warp; any other takes its first lanes.
template <int Threads>
struct logical {
  static_assert(Threads > 0 && Threads <= int(warp::size), "a logical warp must fit in a warp");
  static constexpr bool repeats = (Threads & (Threads - 1)) == 0;

  __device__ static unsigned rank() {
    return repeats ? ::hipgen::lane_id() % Threads : ::hipgen::lane_id();
  }

  template <class T>
  __device__ static T read(const T& value, unsigned source_rank) {
    return warp::read_lane(value, ::hipgen::lane_id() - rank() + source_rank);
  }
};

// Results are valid at rank 0, or at the first rank of each segment.
template <class T, int Threads = HIPGEN_WARP_THREADS, int Arch = 0>
class WarpReduce {
 public:
  struct TempStorage {};

  __device__ WarpReduce(TempStorage&) {}

  template <class Op>
  __device__ T Reduce(T value, Op op, int valid_items = Threads) {
    return reduce_to(valid_items < Threads ? valid_items - 1 : Threads - 1, value, op);
  }

  __device__ T Sum(T value, int valid_items = Threads) {
    return Reduce(value, warp::plus<T>(), valid_items);
  }

  __device__ T Min(T value, int valid_items = Threads) {
    return Reduce(value, warp::less<T>(), valid_items);
  }

  __device__ T Max(T value, int valid_items = Threads) {
    return Reduce(value, warp::greater<T>(), valid_items);
  }

  template <class Op, class Flag>
  __device__ T HeadSegmentedReduce(T value, Flag is_head, Op op) {
    return reduce_to(segment_end(warp::ballot(bool(is_head)) >> 1), value, op);
  }

  template <class Op, class Flag>
  __device__ T TailSegmentedReduce(T value, Flag is_tail, Op op) {
    return reduce_to(segment_end(warp::ballot(bool(is_tail))), value, op);
  }

  template <class Flag>
  __device__ T HeadSegmentedSum(T value, Flag is_head) {
    return HeadSegmentedReduce(value, is_head, warp::plus<T>());
  }

  template <class Flag>
  __device__ T TailSegmentedSum(T value, Flag is_tail) {
    return TailSegmentedReduce(value, is_tail, warp::plus<T>());
  }

 private:
  using lanes = logical<Threads>;

  // The first rank from the caller's on that ends a segment, given the lanes that end one.
  __device__ static int segment_end(::hipgen::lane_mask tails) {
    const unsigned first_lane = ::hipgen::lane_id() - lanes::rank();
    const ::hipgen::lane_mask last = ::hipgen::lane_mask(1) << (Threads - 1);
    return warp::lowest(((tails & ::hipgen::lanemask_ge()) >> first_lane) | last);
  }

  // Combines the values from the caller's rank to `last_rank`.
  template <class Op>
  __device__ static T reduce_to(int last_rank, T value, Op& op) {
    for (int distance = 1; distance < Threads; distance *= 2) {
      const T later = lanes::read(value, lanes::rank() + distance);
      if (int(lanes::rank()) + distance <= last_rank) value = op(value, later);
    }
    return value;
  }
};

// An exclusive scan with no initial value is undefined at rank 0. An aggregate leaves it out.
template <class T, int Threads = HIPGEN_WARP_THREADS, int Arch = 0>
class WarpScan {
 public:
  struct TempStorage {};

  __device__ WarpScan(TempStorage&) {}

  __device__ T Broadcast(const T& value, unsigned rank) { return lanes::read(value, rank); }

  template <class Op>
  __device__ void InclusiveScan(T value, T& inclusive, Op op, T& aggregate) {
    const T scanned = scan(value, op);
    aggregate = Broadcast(scanned, Threads - 1);
    inclusive = scanned;
  }

  template <class Op>
  __device__ void InclusiveScan(T value, T& inclusive, Op op) {
    inclusive = scan(value, op);
  }

  template <class Op>
  __device__ void InclusiveScan(T value, T& inclusive, T initial, Op op, T& aggregate) {
    InclusiveScan(value, value, op, aggregate);
    inclusive = op(initial, value);
  }

  template <class Op>
  __device__ void InclusiveScan(T value, T& inclusive, T initial, Op op) {
    inclusive = op(initial, scan(value, op));
  }

  template <class Op>
  __device__ void ExclusiveScan(T value, T& exclusive, Op op, T& aggregate) {
    InclusiveScan(value, value, op, aggregate);
    exclusive = previous(value, value);
  }

  template <class Op>
  __device__ void ExclusiveScan(T value, T& exclusive, Op op) {
    Scan(value, value, exclusive, op);
  }

  template <class Op>
  __device__ void ExclusiveScan(T value, T& exclusive, T initial, Op op, T& aggregate) {
    InclusiveScan(value, value, initial, op, aggregate);
    exclusive = previous(value, initial);
  }

  template <class Op>
  __device__ void ExclusiveScan(T value, T& exclusive, T initial, Op op) {
    Scan(value, value, exclusive, initial, op);
  }

  template <class Op>
  __device__ void Scan(T value, T& inclusive, T& exclusive, Op op) {
    inclusive = scan(value, op);
    exclusive = previous(inclusive, inclusive);
  }

  template <class Op>
  __device__ void Scan(T value, T& inclusive, T& exclusive, T initial, Op op) {
    InclusiveScan(value, inclusive, initial, op);
    exclusive = previous(inclusive, initial);
  }

  __device__ void InclusiveSum(T value, T& inclusive, T& aggregate) {
    InclusiveScan(value, inclusive, warp::plus<T>(), aggregate);
  }

  __device__ void InclusiveSum(T value, T& inclusive) {
    InclusiveScan(value, inclusive, warp::plus<T>());
  }

  __device__ void ExclusiveSum(T value, T& exclusive, T& aggregate) {
    ExclusiveScan(value, exclusive, T(), warp::plus<T>(), aggregate);
  }

  __device__ void ExclusiveSum(T value, T& exclusive) {
    ExclusiveScan(value, exclusive, T(), warp::plus<T>());
  }

 private:
  using lanes = logical<Threads>;

  template <class Op>
  __device__ static T scan(const T& value, Op& op) {
    return warp::scan_run(value, op, lanes::rank(), Threads);
  }

  __device__ static T previous(const T& value, const T& at_rank_zero) {
    const T earlier = lanes::read(value, lanes::rank() - 1);
    return lanes::rank() == 0 ? at_rank_zero : earlier;
  }
};

}  // namespace hipgen_cub

#endif
