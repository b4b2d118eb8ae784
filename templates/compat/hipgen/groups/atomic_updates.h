// The collectives of cooperative groups that add a group's total to a cuda::atomic, with one update for the
// group.
#ifndef HIPGEN_COOPERATIVE_GROUPS_ATOMIC_UPDATES_H
#define HIPGEN_COOPERATIVE_GROUPS_ATOMIC_UPDATES_H

#include "../std/atomic.h"
#include "scan.h"

#if defined(HIPGEN_AMD_COMPILER) && !defined(HIPGEN_ON_NVIDIA)

namespace hipgen_cooperative_groups {
namespace details {

template <class Atomic, class T, class Op>
HIPGEN_WARP_INLINE T update(Atomic& total, T value, const Op& op) {
  T old = total.load(std::memory_order_relaxed);
  while (!total.compare_exchange_weak(old, op(old, value), std::memory_order_relaxed)) {
  }
  return old;
}

template <class Atomic, class T>
HIPGEN_WARP_INLINE T update(Atomic& total, T value, const plus<T>&) {
  return total.fetch_add(value, std::memory_order_relaxed);
}

// What `total` held before the group's values were added.
template <class Group, class Atomic, class T, class Op>
HIPGEN_WARP_INLINE T update_by_last(const Group& group, Atomic& total, T inclusive, const Op& op) {
  const unsigned last = group.num_threads() - 1;
  if (group.thread_rank() == last) inclusive = update(total, inclusive, op);
  return group.shfl(inclusive, last);
}

}  // namespace details

template <class Group, class Atomic, class T, class Op>
HIPGEN_WARP_INLINE void reduce_update_async(const Group& group, Atomic&& total, T&& value, Op&& op) {
  const auto sum = reduce(group, value, op);
  if (group.thread_rank() == 0) details::update(total, sum, op);
}

template <class Group, class Atomic, class T, class Op = plus<details::plain<T> > >
HIPGEN_WARP_INLINE details::plain<T> inclusive_scan_update(const Group& group, Atomic&& total, T&& value,
                                                           Op&& op = Op()) {
  const details::plain<T> inclusive = inclusive_scan(group, value, op);
  return op(details::update_by_last(group, total, inclusive, op), inclusive);
}

template <class Group, class Atomic, class T, class Op = plus<details::plain<T> > >
HIPGEN_WARP_INLINE details::plain<T> exclusive_scan_update(const Group& group, Atomic&& total, T&& value,
                                                           Op&& op = Op()) {
  const auto prefixes = details::scan(group, details::plain<T>(value), op);
  return op(details::update_by_last(group, total, prefixes.inclusive, op),
            group.thread_rank() == 0 ? details::plain<T>() : prefixes.exclusive);
}

}  // namespace hipgen_cooperative_groups

#endif
#endif
