// Shuffles, matches, scans and reductions over the lanes of one warp.
//
// Every lane of a group makes each call, and keeps or drops what it read afterwards: a lane that
// skipped a call could not be read by the others.
#ifndef HIPGEN_WARP_ALGORITHMS_H
#define HIPGEN_WARP_ALGORITHMS_H

#include "lanes.h"

namespace hipgen {
namespace warp {

// The shuffles work in segments of `width` lanes, and bound their operands as PTX's shfl does.
// The bits of a lane number that count within a segment:
HIPGEN_WARP_INLINE unsigned segment_bits(int width) { return unsigned(width - 1) & (size - 1); }

template <class T>
HIPGEN_WARP_INLINE T shuffle(const T& value, unsigned lane, int width) {
  const unsigned bits = segment_bits(width);
  return read_wave_lane(value, (wave_lane() & ~bits) | (lane & bits));
}

template <class T>
HIPGEN_WARP_INLINE T shuffle_up(const T& value, unsigned delta, int width) {
  const unsigned self = wave_lane();
  const unsigned distance = delta % size;
  return read_wave_lane(value, distance <= (self & segment_bits(width)) ? self - distance : self);
}

template <class T>
HIPGEN_WARP_INLINE T shuffle_down(const T& value, unsigned delta, int width) {
  const unsigned self = wave_lane();
  const unsigned source = self + delta % size;
  return read_wave_lane(value, source <= (self | segment_bits(width)) ? source : self);
}

// As on NVIDIA GPUs, an earlier segment can be read and a later one cannot.
template <class T>
HIPGEN_WARP_INLINE T shuffle_xor(const T& value, unsigned flipped, int width) {
  const unsigned self = wave_lane();
  const unsigned source = self ^ (flipped % size);
  return read_wave_lane(value, source <= (self | segment_bits(width)) ? source : self);
}

// The lanes of `group` whose value has the same bits as that of lane `source`.
template <class T>
HIPGEN_WARP_INLINE lane_mask lanes_equal_to(lane_mask group, const T& value, unsigned source) {
  const words<T> mine = to_words(value);
  const words<T> theirs = read_lane(mine, source);
  bool equal = true;
  for (unsigned i = 0; i < words<T>::count; ++i) equal &= mine.word[i] == theirs.word[i];
  return ballot(equal) & group;
}

// The lanes of `group` that hold the caller's value. It takes one round for each distinct value.
template <class T>
HIPGEN_WARP_INLINE lane_mask match_any(lane_mask group, const T& value) {
  lane_mask peers = 0;
  lane_mask unmatched = group & active();
  while (unmatched) {
    const lane_mask equal = lanes_equal_to(group, value, lowest(unmatched));
    if (equal & lanemask_eq()) peers = equal;
    // Dropping the lowest lane in any case ends the loop even if the callers' masks disagree.
    unmatched &= (unmatched - 1) & ~equal;
  }
  return peers;
}

// The running lanes of `group` if they all hold one value, or else none.
template <class T>
HIPGEN_WARP_INLINE lane_mask match_all(lane_mask group, const T& value) {
  const lane_mask running = group & active();
  return lanes_equal_to(running, value, lowest(running)) == running ? running : 0;
}

// The lane with `rank` lanes of `group` below it.
HIPGEN_WARP_INLINE unsigned lane_of_rank(lane_mask group, unsigned rank) {
  unsigned lane = 0;
  for (unsigned step = size / 2; step > 0; step /= 2) {
    if (count(group & first_lanes(lane + step)) <= rank) lane += step;
  }
  return lane;
}

// Inclusive scan over `width` consecutive lanes, among which the caller has `rank`.
template <class T, class Op>
HIPGEN_WARP_INLINE T scan_run(T value, Op&& op, unsigned rank, unsigned width) {
  for (unsigned distance = 1; distance < width; distance *= 2) {
    const T earlier = read_lane(value, lane_id() - distance);
    if (rank >= distance) value = op(earlier, value);
  }
  return value;
}

// Inclusive scan over any set of lanes. Each round a lane takes over its source's source, which
// doubles the distance without a search for the lane of a rank.
template <class T, class Op>
HIPGEN_WARP_INLINE T scan_group(T value, Op&& op, lane_mask group) {
  const unsigned rank = count(group & lanemask_lt());
  unsigned source = highest(group & lanemask_lt());
  for (unsigned distance = 1; distance < count(group); distance *= 2) {
    const T earlier = read_lane(value, source);
    source = read_lane(source, source);
    if (rank >= distance) value = op(earlier, value);
  }
  return value;
}

// Reduction over an aligned run of `width` lanes, a power of two. Every lane gets the result.
template <class T, class Op>
HIPGEN_WARP_INLINE T reduce_run(T value, Op&& op, unsigned width) {
  if (width > 32) value = op(value, read_partner<32>(value));
  if (width > 16) value = op(value, read_partner<16>(value));
  if (width > 8) value = op(value, read_partner<8>(value));
  if (width > 4) value = op(value, read_partner<4>(value));
  if (width > 2) value = op(value, read_partner<2>(value));
  if (width > 1) value = op(value, read_partner<1>(value));
  return value;
}

// Reduction over any set of lanes. Every lane gets the result.
template <class T, class Op>
HIPGEN_WARP_INLINE T reduce_group(const T& value, Op&& op, lane_mask group) {
  if (group == all_lanes) return reduce_run(value, op, size);
  return read_lane(scan_group(value, op, group), highest(group));
}

// Reduction of an integer over the running lanes among `members`, in any order.
template <class T, class Op>
HIPGEN_WARP_INLINE T reduce_running(T value, Op&& op, lane_mask members) {
  if (members != all_lanes) return reduce_group(value, op, active() & members);

  // These tests and the loop are the same for the whole wave, which leaves them to its scalar unit.
  unsigned long long running = ::__ballot(true);
  const bool has_whole_warps =
      size == 64 ? ~running == 0 : ((unsigned(running) + 1) | (unsigned(running >> 32) + 1)) <= 1;
  if (has_whole_warps) return reduce_run(value, op, size);

  // Some threads have ended, or the block ends within the warp. That is rare, so short code beats fast code.
  T total = value;
#pragma unroll 1
  do {
    const unsigned source = __builtin_ctzll(running);
    const T other = T(__builtin_amdgcn_readlane(int(value), source));
    const bool is_of_this_warp = (source ^ wave_lane()) < size;
    if (is_of_this_warp && source != wave_lane()) total = op(total, other);
  } while (running &= running - 1);
  return total;
}

// CUDA's cooperative groups use these names. Its `less` and `greater` return an operand.
#define HIPGEN_BINARY_OPERATOR(name, result)                            \
  template <class T>                                                    \
  struct name {                                                         \
    __device__ T operator()(T left, T right) const { return (result); } \
  };
HIPGEN_BINARY_OPERATOR(plus, left + right)
HIPGEN_BINARY_OPERATOR(less, right < left ? right : left)
HIPGEN_BINARY_OPERATOR(greater, left < right ? right : left)
HIPGEN_BINARY_OPERATOR(bit_and, left& right)
HIPGEN_BINARY_OPERATOR(bit_or, left | right)
HIPGEN_BINARY_OPERATOR(bit_xor, left ^ right)
#undef HIPGEN_BINARY_OPERATOR

}  // namespace warp
}  // namespace hipgen

#endif
