#pragma once

#include "call.h"

CALL(ballot) { return __ballot_sync(kAll, number(thread) % 3); }
CALL(ballot_of_upper_threads) { return __ballot_sync(kAll, thread >= 40); }
CALL(any) { return __any_sync(kAll, thread == 40 ? 8 : 0); }
CALL(all) { return __all_sync(kAll, thread == 40 ? 0 : -8); }
CALL(uni) { return __uni_sync(kAll, thread > 40); }

CALL(votes_of_four_groups_at_once) {
  const unsigned mask = 0x11111111u << lane % 4;
  return Digest().counts(__ballot_sync(mask, number(thread) % 2), __any_sync(mask, thread == 37),
                         __all_sync(mask, thread != 6), __uni_sync(mask, thread > 65));
}

CALL(votes_partial_masks) {
  Digest digest;
  for (unsigned round = 0; round < kMaskRounds; ++round) {
    const unsigned mask = partial_mask(round, warp);
    if (mask >> lane & 1) {
      digest.counts(__ballot_sync(mask, number(thread) % 2), __any_sync(mask, lane == 1),
                    __all_sync(mask, lane != 1), __uni_sync(mask, lane < 16));
    }
    __syncwarp();
  }
  return digest;
}

CALL(activemask) { return __activemask(); }
CALL(activemask_in_a_branch) { return number(thread) % 4 == 0 ? kSkipped : __activemask(); }

// The last warp has 12 threads, though the mask names 32.
CALL_IN(full_mask_in_a_short_warp, dim3(1), dim3(44)) {
  int all_equal = 0;
  const unsigned equal = __match_all_sync(kAll, warp, &all_equal);
  return Digest().counts(__activemask(), __ballot_sync(kAll, 1), __all_sync(kAll, 1), all_equal,
                         equal, __match_any_sync(kAll, lane / 5),
                         __reduce_add_sync(kAll, number(thread)));
}

// Recent GPUs lack the maskless forms, so the recording has their full-mask equivalents.
#ifdef RECORDING
#define MASKLESS(function, ...) function##_sync(kAll, __VA_ARGS__)
#else
#define MASKLESS(function, ...) function(__VA_ARGS__)
#endif

CALL(maskless_votes) {
  return Digest().counts(MASKLESS(__ballot, number(thread) % 3), MASKLESS(__any, thread == 40),
                         MASKLESS(__all, thread != 40));
}

CALL(maskless_shuffles) {
  return Digest() << MASKLESS(__shfl, thread, 7) << MASKLESS(__shfl_up, fraction(thread), 2)
                  << MASKLESS(__shfl_down, double(thread), 3, 8) << MASKLESS(__shfl_xor, thread, 9);
}

CALL(match_any) { return __match_any_sync(kAll, thread / 12); }
CALL(match_any_distinct) { return __ffs(__match_any_sync(kAll, thread)); }

CALL(match_all) {
  int all_equal = -1;
  const unsigned lanes = __match_all_sync(kAll, thread / 40, &all_equal);
  return Digest().counts(lanes, all_equal);
}

// Bits are compared: the upper word counts, a NaN matches itself, and the two zeros differ.
CALL(match_types) {
  const unsigned bits[] = {0, 0x80000000u, 0x7fc00000u};
  return Digest().counts(__match_any_sync(kAll, (long long)(number(thread) % 3) << 40),
                         __match_any_sync(kAll, double(number(thread) % 5)),
                         __match_any_sync(kAll, from_bits<float>(bits[thread % 3])),
                         __match_any_sync(kAll, char(thread % 2)));
}

CALL(match_partial_masks) {
  Digest digest;
  for (unsigned round = 0; round < kMaskRounds; ++round) {
    const unsigned mask = partial_mask(round, warp);
    if (mask >> lane & 1) {
      int all_equal = -1;
      const unsigned lanes = __match_all_sync(mask, lane % 2, &all_equal);
      digest.counts(__match_any_sync(mask, number(thread) % 4), lanes, all_equal);
    }
    __syncwarp();
  }
  return digest;
}

CALL(reduce_add) { return __reduce_add_sync(kAll, thread); }
CALL(reduce_four_groups_at_once) { return __reduce_add_sync(0xffu << lane / 8 * 8, thread); }

CALL(reduce_partial_masks) {
  const unsigned bits = (thread + 1) * 0x9e3779b9u;
  Digest digest;
  for (unsigned round = 0; round < kMaskRounds; ++round) {
    const unsigned mask = partial_mask(round, warp);
    if (mask >> lane & 1) {
      digest << __reduce_add_sync(mask, bits) << __reduce_add_sync(mask, int(bits))
             << __reduce_min_sync(mask, bits) << __reduce_min_sync(mask, int(bits))
             << __reduce_max_sync(mask, bits) << __reduce_max_sync(mask, int(bits))
             << __reduce_and_sync(mask, ~(1u << number(thread) % 32))
             << __reduce_or_sync(mask, 1u << number(thread) % 32) << __reduce_xor_sync(mask, bits);
    }
    __syncwarp();
  }
  return digest;
}

CALL(lane_registers) {
  unsigned id, lt, le, gt, ge, eq;
  asm("mov.u32 %0, %%laneid;" : "=r"(id));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lt));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(le));
  asm("mov.u32 %0, %%lanemask_gt;" : "=r"(gt));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(ge));
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(eq));
  return Digest().counts(id, lt, le, gt, ge, eq);
}
