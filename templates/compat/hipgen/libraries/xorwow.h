/* cuRAND's default generator for device code, with cuRAND's numbers and the members of its state.
   hipRAND has the same recurrence, Marsaglia's xorwow, but makes another state from a seed. */
#ifndef HIPGEN_XORWOW_H
#define HIPGEN_XORWOW_H

#include "../platform.h"

typedef struct hipgen_xorwow_state {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} hipgen_xorwow_state;

#ifdef __cplusplus

namespace hipgen {
namespace xorwow {

constexpr unsigned counter_step = 362437;

HIPGEN_EVERYWHERE void step(unsigned (&v)[5]) {
  const unsigned oldest = v[0] ^ (v[0] >> 2);
  for (int i = 0; i < 4; ++i) v[i] = v[i + 1];
  v[4] ^= (v[4] << 4) ^ oldest ^ (oldest << 1);
}

/* A step is linear in the 160 bits of `v`. So n steps are the polynomial x^n of one step, reduced by the
   step's characteristic polynomial. Bit i of `words` is the coefficient of x^i. */
struct jump {
  unsigned words[5];
};

HIPGEN_EVERYWHERE jump twice(const jump& once) {
  const unsigned characteristic[5] = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
  jump product = {};
  for (int word = 4; word >= 0; --word) {
    for (int bit = 31; bit >= 0; --bit) {
      const unsigned overflows = 0u - (product.words[4] >> 31), adds = 0u - (once.words[word] >> bit & 1);
      for (int i = 4; i >= 0; --i) {
        const unsigned shifted = product.words[i] << 1 | (i ? product.words[i - 1] >> 31 : 0);
        product.words[i] = shifted ^ (characteristic[i] & overflows) ^ (once.words[i] & adds);
      }
    }
  }
  return product;
}

HIPGEN_EVERYWHERE void take(const jump& distance, unsigned (&v)[5]) {
  unsigned sum[5] = {};
  for (int word = 0; word < 5; ++word) {
    for (int bit = 0; bit < 32; ++bit) {
      const unsigned adds = 0u - (distance.words[word] >> bit & 1);
      for (int i = 0; i < 5; ++i) sum[i] ^= v[i] & adds;
      step(v);
    }
  }
  for (int i = 0; i < 5; ++i) v[i] = sum[i];
}

HIPGEN_EVERYWHERE void take_many(jump distance, unsigned long long count, unsigned (&v)[5]) {
  for (; count; count >>= 1) {
    if (count & 1) take(distance, v);
    if (count > 1) distance = twice(distance);
  }
}

}  // namespace xorwow
}  // namespace hipgen

HIPGEN_EVERYWHERE void skipahead(unsigned long long count, hipgen_xorwow_state* state) {
  hipgen::xorwow::take_many({{2}}, count, state->v);
  state->d += hipgen::xorwow::counter_step * static_cast<unsigned>(count);
}

/* A subsequence has 2^67 numbers, after which the 32-bit counter is where it was. */
HIPGEN_EVERYWHERE void skipahead_sequence(unsigned long long count, hipgen_xorwow_state* state) {
  hipgen::xorwow::take_many({{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count, state->v);
}

HIPGEN_EVERYWHERE void hiprand_init(unsigned long long seed, unsigned long long subsequence,
                                    unsigned long long offset, hipgen_xorwow_state* state) {
  const unsigned low = 1099087573u * (static_cast<unsigned>(seed) ^ 0xaad26b49u);
  const unsigned high = 2591861531u * (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddu);
  hipgen_xorwow_state fresh = {
      6615241u + high + low,
      {123456789u + low, 362436069u ^ low, 521288629u + high, 88675123u ^ high, 5783321u + low},
      0,
      0,
      0,
      0};
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

HIPGEN_EVERYWHERE unsigned hiprand(hipgen_xorwow_state* state) {
  hipgen::xorwow::step(state->v);
  state->d += hipgen::xorwow::counter_step;
  return state->v[4] + state->d;
}

#endif
#endif
