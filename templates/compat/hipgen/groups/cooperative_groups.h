// CUDA's <cooperative_groups.h>, on warps of 32 lanes.
//
// Translation renames the namespace to hipgen_cooperative_groups. HIP's own cooperative groups,
// whose tiles and masks span a wave, stay as they are for hand-written HIP.
#ifndef HIPGEN_COOPERATIVE_GROUPS_H
#define HIPGEN_COOPERATIVE_GROUPS_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <cooperative_groups.h>
#define hipgen_cooperative_groups cooperative_groups
#elif defined(HIPGEN_AMD_COMPILER)
#include "tiles.h"

namespace hipgen_cooperative_groups {

template <class Group>
HIPGEN_WARP_INLINE void sync(const Group& group) {
  group.sync();
}

template <class Group>
HIPGEN_WARP_INLINE void synchronize(const Group& group) {
  group.sync();
}

template <class Group>
HIPGEN_WARP_INLINE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
HIPGEN_WARP_INLINE auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
HIPGEN_WARP_INLINE void invoke_one(const Group& group, Function&& function,
                                   Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
HIPGEN_WARP_INLINE auto invoke_one_broadcast(const Group& group, Function&& function,
                                             Arguments&&... arguments)
    -> details::plain<decltype(function(static_cast<Arguments&&>(arguments)...))> {
  details::plain<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace hipgen_cooperative_groups

#elif defined(__cplusplus)
namespace hipgen_cooperative_groups {}
#endif

#endif
