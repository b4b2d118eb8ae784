#pragma once

#include "call.h"

CALL(warp_size) { return thread / warpSize * 0x100 + warpSize; }

CALL(shfl_broadcast) { return __shfl_sync(kAll, thread, 5); }
CALL(shfl_up) { return __shfl_up_sync(kAll, thread, 3); }
CALL(shfl_down) { return __shfl_down_sync(kAll, thread, 3); }
CALL(shfl_xor) { return __shfl_xor_sync(kAll, thread, 17); }
CALL(shfl_xor_across_segments) { return __shfl_xor_sync(kAll, thread, 8, 8); }

CALL(shfl_sum) {
  int sum = thread;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(kAll, sum, distance);
  }
  return __shfl_sync(kAll, sum, 0);
}

// Every width, with operands that go past the segment, past the warp and below zero.
#define SWEEP(name, shuffle)                                     \
  CALL(name) {                                                   \
    Digest digest;                                               \
    for (int width = 1; width <= 32; width *= 2) {               \
      for (int operand = -2; operand <= 35; ++operand) {         \
        digest << shuffle(kAll, number(thread), operand, width); \
      }                                                          \
      digest << shuffle(kAll, thread, number(thread), width);    \
    }                                                            \
    return digest;                                               \
  }
SWEEP(shfl_widths, __shfl_sync)
SWEEP(shfl_up_widths, __shfl_up_sync)
SWEEP(shfl_down_widths, __shfl_down_sync)
SWEEP(shfl_xor_widths, __shfl_xor_sync)

template <class T>
__device__ void shuffle_as(Digest& digest, unsigned thread) {
  // Bit 14 of each half stays clear, so that no floating-point type sees a NaN.
  const T value = from_bits<T>((thread + 1) * 0x9e3779b97f4a7c15ull & 0xbfffbfffbfffbfffull);
  digest << __shfl_sync(kAll, value, 31 - thread) << __shfl_up_sync(kAll, value, 2, 16)
         << __shfl_down_sync(kAll, value, 7) << __shfl_xor_sync(kAll, value, 5, 8);
}

CALL(shfl_types) {
  Digest digest;
  shuffle_as<int>(digest, thread);
  shuffle_as<unsigned>(digest, thread);
  shuffle_as<long>(digest, thread);
  shuffle_as<unsigned long>(digest, thread);
  shuffle_as<long long>(digest, thread);
  shuffle_as<unsigned long long>(digest, thread);
  shuffle_as<float>(digest, thread);
  shuffle_as<double>(digest, thread);
  shuffle_as<__half>(digest, thread);
  shuffle_as<__half2>(digest, thread);
  return digest;
}

enum Colour { kRed, kGreen };

// The digest takes in each result's size as well, so these must all come back as int.
CALL(shfl_promotions) {
  Digest digest;
  shuffle_as<signed char>(digest, thread);
  shuffle_as<unsigned short>(digest, thread);
  volatile int in_memory = number(thread);
  return digest << __shfl_xor_sync(kAll, thread % 3 == 0, 1)
                << __shfl_xor_sync(kAll, thread % 5 ? kRed : kGreen, 2)
                << __shfl_xor_sync(kAll, in_memory, 4);
}

CALL(shfl_partial_masks) {
  Digest digest;
  for (unsigned round = 0; round < kMaskRounds; ++round) {
    const unsigned mask = partial_mask(round, warp);
    if (mask >> lane & 1) {
      digest << __shfl_sync(mask, number(thread), __ffs(mask) - 1);
      const int above = __shfl_down_sync(mask, number(thread), 2);
      if (lane >= 30 || mask >> (lane + 2) & 1) digest << above;
      const int beside = __shfl_xor_sync(mask, number(thread), 6, 16);
      if (mask >> (lane ^ 6) & 1) digest << beside;
    }
    __syncwarp();
  }
  return digest;
}

CALL(shfl_warps_diverge) {
  if (warp % 2) return __shfl_up_sync(kAll, thread, 1);
  return __shfl_down_sync(kAll, thread, 1);
}

CALL(shfl_warps_loop_unequally) {
  unsigned value = thread;
  for (unsigned round = 0; round <= 2 * warp; ++round) value = __shfl_sync(kAll, value, lane + 1);
  return __shfl_xor_sync(kAll, value, 16);
}

CALL(shfl_half_warps_diverge) {
  if (lane < 16) return __shfl_sync(0x0000ffffu, thread, 3, 16);
  return __shfl_down_sync(0xffff0000u, thread, 3, 16);
}

CALL_IN(shfl_in_3d_blocks, dim3(2), dim3(6, 4, 4)) { return __shfl_sync(kAll, thread, 31); }

CALL(syncwarp_orders_shared_memory) {
  __shared__ int slots[96];
  slots[thread] = number(thread);
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    __syncwarp();
    const int sum = slots[thread] + slots[thread ^ distance];
    __syncwarp(kAll);
    slots[thread] = sum;
  }
  return slots[thread];
}
