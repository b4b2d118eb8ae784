// CUDA's <cooperative_groups/reduce.h>.
//
// Operands are combined in the order that CUDA's tiles use, so floating-point sums round alike.
#ifndef HIPGEN_COOPERATIVE_GROUPS_REDUCE_H
#define HIPGEN_COOPERATIVE_GROUPS_REDUCE_H

#include "cooperative_groups.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cooperative_groups/reduce.h>
#elif defined(HIPGEN_AMD_COMPILER)

namespace hipgen_cooperative_groups {

using ::hipgen::warp::bit_and;
using ::hipgen::warp::bit_or;
using ::hipgen::warp::bit_xor;
using ::hipgen::warp::greater;
using ::hipgen::warp::less;
using ::hipgen::warp::plus;

namespace details {

// CUDA's cooperative groups pass an operator the later operand first.
template <class Op>
struct later_first {
  Op& op;

  template <class T>
  __device__ T operator()(T earlier, T later) const {
    return op(later, earlier);
  }
};

template <class T, class Op>
HIPGEN_WARP_INLINE T reduce(const coalesced_group& group, const T& value, Op& op) {
  return warp::reduce_group(value, later_first<Op>{op}, group.members().lanes);
}

template <unsigned Size, class T, class Op>
HIPGEN_WARP_INLINE T reduce(const tile_of_lanes<Size>&, const T& value, Op& op) {
  return warp::reduce_run(value, op, Size);
}

template <unsigned Size, class T, class Op>
HIPGEN_WARP_INLINE T reduce(const tile_of_warps<Size>& tile, const T& value, Op& op) {
  const unsigned warps = Size / warp::size;
  const T of_warp = warp::reduce_run(value, op, warp::size);
  return warp::reduce_run(tile.read_warp(of_warp, 0, ::hipgen::lane_id() % warps), op, warps);
}

}  // namespace details

template <class Group, class T, class Op>
HIPGEN_WARP_INLINE auto reduce(const Group& group, T&& value, Op&& op)
    -> details::plain<decltype(op(value, value))> {
  return details::reduce(group, details::plain<decltype(op(value, value))>(value), op);
}

template <class Group, class Result, class T, class Op>
HIPGEN_WARP_INLINE void reduce_store_async(const Group& group, Result* result, T&& value, Op&& op) {
  const Result total = reduce(group, value, op);
  if (group.thread_rank() == 0) *result = total;
}

}  // namespace hipgen_cooperative_groups

#endif
#endif
