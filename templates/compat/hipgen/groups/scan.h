// CUDA's <cooperative_groups/scan.h>.
#ifndef HIPGEN_COOPERATIVE_GROUPS_SCAN_H
#define HIPGEN_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cooperative_groups/scan.h>
#elif defined(HIPGEN_AMD_COMPILER)

namespace hipgen_cooperative_groups {
namespace details {

// Both results of a scan. The exclusive one means nothing at rank 0.
template <class T>
struct prefixes {
  T inclusive;
  T exclusive;
};

template <class T, class Op>
HIPGEN_WARP_INLINE prefixes<T> scan(const coalesced_group& group, const T& value, Op& op) {
  const lane_mask lanes = group.members().lanes;
  const T inclusive = warp::scan_group(value, later_first<Op>{op}, lanes);
  return {inclusive, warp::read_lane(inclusive, warp::highest(lanes & ::hipgen::lanemask_lt()))};
}

template <class T, class Op>
HIPGEN_WARP_INLINE prefixes<T> scan_lanes(const T& value, Op& op, unsigned width) {
  const T inclusive =
      warp::scan_run(value, later_first<Op>{op}, ::hipgen::lane_id() % width, width);
  return {inclusive, warp::shuffle_up(inclusive, 1, width)};
}

template <unsigned Size, class T, class Op>
HIPGEN_WARP_INLINE prefixes<T> scan(const tile_of_lanes<Size>&, const T& value, Op& op) {
  return scan_lanes(value, op, Size);
}

// Each warp scans its lanes, then scans the totals of all warps to learn what precedes it.
template <unsigned Size, class T, class Op>
HIPGEN_WARP_INLINE prefixes<T> scan(const tile_of_warps<Size>& tile, const T& value, Op& op) {
  const unsigned warps = Size / warp::size;
  const unsigned own = tile.thread_rank() / warp::size;
  prefixes<T> in_warp = scan_lanes(value, op, warp::size);
  const T total = tile.read_warp(in_warp.inclusive, warp::size - 1, ::hipgen::lane_id() % warps);
  T before = warp::read_lane(scan_lanes(total, op, warps).exclusive, own);
  if (own == 0) return in_warp;
  return {T(op(in_warp.inclusive, before)),
          ::hipgen::lane_id() == 0 ? before : T(op(in_warp.exclusive, before))};
}

}  // namespace details

template <class Group, class T, class Op = plus<details::plain<T> > >
HIPGEN_WARP_INLINE auto inclusive_scan(const Group& group, T&& value, Op&& op = Op())
    -> details::plain<decltype(op(value, value))> {
  using Result = details::plain<decltype(op(value, value))>;
  return details::scan(group, Result(value), op).inclusive;
}

// Rank 0 gets a value-initialised result, whatever the operator.
template <class Group, class T, class Op = plus<details::plain<T> > >
HIPGEN_WARP_INLINE auto exclusive_scan(const Group& group, T&& value, Op&& op = Op())
    -> details::plain<decltype(op(value, value))> {
  using Result = details::plain<decltype(op(value, value))>;
  const Result exclusive = details::scan(group, Result(value), op).exclusive;
  return group.thread_rank() == 0 ? Result() : exclusive;
}

}  // namespace hipgen_cooperative_groups

#endif
#endif
