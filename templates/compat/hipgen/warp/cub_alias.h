// What a header's `namespace alias = cub;` or `using namespace cub;` names: hipCUB, with the warp
// primitives on 32 lanes. Through an alias these win. Through a using-directive, in a file that does not
// repeat it, they are ambiguous, which is better than spanning the wave unseen.
#ifndef HIPGEN_WARP_CUB_ALIAS_H
#define HIPGEN_WARP_CUB_ALIAS_H

#include "cub.h"

#ifdef HIPGEN_AMD_COMPILER
namespace hipcub {}

namespace hipgen_hipcub {
using namespace ::hipcub;
using hipgen_cub::LaneId;
using hipgen_cub::LaneMaskGe;
using hipgen_cub::LaneMaskGt;
using hipgen_cub::LaneMaskLe;
using hipgen_cub::LaneMaskLt;
using hipgen_cub::ShuffleDown;
using hipgen_cub::ShuffleIndex;
using hipgen_cub::ShuffleUp;
using hipgen_cub::WARP_ALL;
using hipgen_cub::WARP_ANY;
using hipgen_cub::WARP_BALLOT;
using hipgen_cub::WARP_SYNC;
using hipgen_cub::WarpId;
using hipgen_cub::WarpMask;
using hipgen_cub::WarpReduce;
using hipgen_cub::WarpScan;
}  // namespace hipgen_hipcub
#else
#define hipgen_hipcub hipcub
#endif

#endif
