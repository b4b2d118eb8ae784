// What the kernels of matrix_forms.py share.
#pragma once

#include <mma.h>

#include <cstring>

constexpr unsigned kWarps = 4, kSlot = 4 * kRegion;

#define KERNEL(name, ...)                                                   \
  __global__ void name(unsigned* slots) {                                   \
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;        \
    unsigned *a = slots + warp * kSlot, *b = a + kRegion, *c = b + kRegion; \
    unsigned* d = c + kRegion;                                              \
    if (d[kRegion - 1] != 0) return;                                        \
    __VA_ARGS__                                                             \
  }

__device__ inline void copy_rows(unsigned* to, const unsigned* from) {
  __syncwarp();
  for (unsigned at = threadIdx.x % 32; at < 256; at += 32) to[at] = from[at];
  __syncwarp();
}

// Each lane names a row of 16 bytes, in no order.
#define SHARED_ROWS                                                   \
  __shared__ __attribute__((aligned(16))) unsigned all[kWarps * 256]; \
  unsigned* rows = all + warp * 256;                                  \
  copy_rows(rows, a);                                                 \
  const unsigned row = unsigned(__cvta_generic_to_shared(rows + (lane * 37 + 5) % 64 * 4));

// The first 16 bytes and the rest of a fragment are folded together, since three must fit in 512 words.
template <class Fragment>
__device__ void show_one(unsigned* to, const Fragment& fragment) {
  unsigned words[8] = {};
  memcpy(words, fragment.x, sizeof fragment.x);
  for (unsigned at = 0; at < 4; ++at) to[at] = words[at] + 3 * words[at + 4];
  to[4] = Fragment::num_elements << 16 | Fragment::num_storage_elements << 8 | sizeof fragment;
}

template <class A, class B, class C>
__device__ void show(unsigned* to, const A& a, const B& b, const C& c) {
  to += threadIdx.x % 32 * 15;
  show_one(to, a);
  show_one(to + 5, b);
  show_one(to + 10, c);
}
