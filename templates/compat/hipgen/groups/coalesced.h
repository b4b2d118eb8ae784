// Cooperative groups of any lanes of one warp, and the partitions that are chosen at run time.
#ifndef HIPGEN_COOPERATIVE_GROUPS_COALESCED_H
#define HIPGEN_COOPERATIVE_GROUPS_COALESCED_H

#include "block_and_grid.h"

namespace hipgen_cooperative_groups {
namespace details {

// Which of how many parts of its parent a group is.
struct part {
  unsigned rank;
  unsigned count;
};

HIPGEN_WARP_INLINE part part_of(const thread_group& parent, unsigned size) {
  return {unsigned(parent.thread_rank() / size), unsigned((parent.size() + size - 1) / size)};
}

// Turns a mask of lanes into a mask of their ranks in `group`.
HIPGEN_WARP_INLINE lane_mask by_rank(lane_mask lanes, lane_mask group) {
  if (group == warp::all_lanes) return lanes;
  lane_mask ranks = 0;
  for (lanes &= group; lanes; lanes &= lanes - 1) {
    ranks |= lane_mask(1) << warp::count(group & warp::first_lanes(warp::lowest(lanes)));
  }
  return ranks;
}

// The lanes of the caller's tile when `parent` is cut every `size` ranks. The last may be short.
HIPGEN_WARP_INLINE lane_mask tile_lanes(const thread_group& parent, unsigned size) {
  if (parent.members().kind != extent::lanes) {
    const unsigned warp_start = warp::thread_in_block() - ::hipgen::lane_id();
    const lane_mask existing = warp::first_lanes(block_size() - warp_start);
    return existing & (warp::first_lanes(size) << (::hipgen::lane_id() & ~(size - 1)));
  }
  const lane_mask group = parent.members().lanes;
  const unsigned first_rank = unsigned(parent.thread_rank()) & ~(size - 1);
  const unsigned first = warp::lane_of_rank(group, first_rank);
  const unsigned last = warp::lane_of_rank(group, first_rank + size - 1);
  return group & ~warp::first_lanes(first) & warp::first_lanes(last + 1);
}

}  // namespace details

class coalesced_group : public thread_group {
 public:
  __device__ coalesced_group(details::lane_mask group, details::part place)
      : thread_group({details::extent::lanes, group, 0, nullptr}), place_(place) {}

  __device__ void sync() const { details::warp::sync(); }
  __device__ unsigned size() const { return details::warp::count(lanes()); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return details::warp::count(lanes() & ::hipgen::lanemask_lt());
  }
  __device__ unsigned meta_group_rank() const { return place_.rank; }
  __device__ unsigned meta_group_size() const { return place_.count; }

  template <class T>
  __device__ details::plain<T> shfl(const T& value, unsigned rank) const {
    const unsigned source = details::warp::lane_of_rank(lanes(), rank % details::warp::size);
    return details::warp::read_lane(details::plain<T>(value), source);
  }

  template <class T>
  __device__ details::plain<T> shfl_up(const T& value, unsigned delta) const {
    return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
  }

  template <class T>
  __device__ details::plain<T> shfl_down(const T& value, unsigned delta) const {
    return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
  }

  __device__ int any(int predicate) const { return votes(predicate) != 0; }
  __device__ int all(int predicate) const { return votes(!predicate) == 0; }
  __device__ details::lane_mask ballot(int predicate) const {
    return details::by_rank(votes(predicate), lanes());
  }

  template <class T>
  __device__ details::lane_mask match_any(T value) const {
    return details::by_rank(details::warp::match_any(lanes(), value), lanes());
  }

  template <class T>
  __device__ details::lane_mask match_all(T value, int& all_equal) const {
    const details::lane_mask equal = details::warp::match_all(lanes(), value);
    all_equal = equal != 0;
    return details::by_rank(equal, lanes());
  }

 protected:
  __device__ details::lane_mask lanes() const { return members().lanes; }
  __device__ details::lane_mask votes(int predicate) const {
    return details::warp::ballot(predicate != 0) & lanes();
  }

 private:
  details::part place_;
};

HIPGEN_WARP_INLINE coalesced_group coalesced_threads() { return {details::warp::active(), {0, 1}}; }

// `size` is a power of two no larger than a warp.
HIPGEN_WARP_INLINE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return {details::tile_lanes(parent, size), details::part_of(parent, size)};
}

HIPGEN_WARP_INLINE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return thread_group({details::extent::lanes, details::tile_lanes(parent, size), 0, nullptr});
}

HIPGEN_WARP_INLINE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  const details::lane_mask group = parent.members().lanes;
  const details::lane_mask ayes = details::warp::ballot(side) & group;
  const details::lane_mask mine = side ? ayes : group & ~ayes;
  return {mine, mine == group ? details::part{0, 1} : details::part{side, 2}};
}

// The parts are numbered in the order of their first lanes.
template <class Label>
HIPGEN_WARP_INLINE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  namespace warp = details::warp;
  const details::lane_mask group = parent.members().lanes;
  const details::lane_mask peers = warp::match_any(group, label);
  const unsigned leader = warp::lowest(peers);
  const details::lane_mask leaders = warp::ballot(::hipgen::lane_id() == leader) & group;
  return {peers, {warp::count(leaders & warp::first_lanes(leader)), warp::count(leaders)}};
}

HIPGEN_WARP_INLINE coalesced_group labeled_partition(const coalesced_group& parent, bool label) {
  return binary_partition(parent, label);
}

}  // namespace hipgen_cooperative_groups

#endif
