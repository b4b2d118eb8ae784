// PTX's instructions across the 32 lanes of a warp.
#ifndef HIPGEN_PTX_WARP_H
#define HIPGEN_PTX_WARP_H

#include "registers.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../warp/intrinsics.h"

namespace hipgen_ptx {

HIPGEN_PTX_INLINE _u32 op_laneid() { return hipgen::lane_id(); }
HIPGEN_PTX_INLINE _u32 op_warpid() { return hipgen::warp::thread_in_block() / hipgen_warp_size; }
HIPGEN_PTX_INLINE _u64 op_lanemask_eq() { return hipgen::lanemask_eq(); }
HIPGEN_PTX_INLINE _u64 op_lanemask_lt() { return hipgen::lanemask_lt(); }
HIPGEN_PTX_INLINE _u64 op_lanemask_le() { return hipgen::lanemask_le(); }
HIPGEN_PTX_INLINE _u64 op_lanemask_gt() { return hipgen::lanemask_gt(); }
HIPGEN_PTX_INLINE _u64 op_lanemask_ge() { return hipgen::lanemask_ge(); }

// `bounds` holds the lane at which to clamp, and above it the bits that number the segment.
HIPGEN_PTX_INLINE flagged<_u32> op_shuffle(modifiers m, _u32 value, _u32 choice, _u32 bounds) {
  const int lane = int(hipgen::lane_id()), step = choice & 31, segment = bounds >> 8 & 31;
  const int first = lane & segment, limit = first | (int(bounds & 31) & ~segment);
  const int source = m & _up     ? lane - step
                     : m & _down ? lane + step
                     : m & _bfly ? lane ^ step
                                     : first | (step & ~segment);
  const bool is_inside = m & _up ? source >= limit : source <= limit;
  return {hipgen::warp::read_lane(value, _u32(is_inside ? source : lane)), is_inside};
}

template <class T>
HIPGEN_PTX_INLINE flagged<_u32> op_match_all(T value, _u32 members) {
  const _u32 lanes = _u32(hipgen::warp::match_all(members, value));
  return {lanes, lanes != 0};
}

HIPGEN_PTX_INLINE flagged<_u32> op_elect(_u32 members) {
  const _u32 leader = hipgen::warp::lowest(members & hipgen::warp::active());
  return {leader, leader == hipgen::lane_id()};
}

}  // namespace hipgen_ptx

#endif
#endif
