// cuRAND's distributions for its default generator. Each takes the same draws as cuRAND's does.
#ifndef HIPGEN_XORWOW_DISTRIBUTIONS_H
#define HIPGEN_XORWOW_DISTRIBUTIONS_H

#include "xorwow.h"

#ifdef __cplusplus
#include <hip/hip_runtime.h>
#include <math.h>

struct hiprandStatePhilox4_32_10;
struct rocrand_discrete_distribution_st;

namespace hipgen {
namespace xorwow {

// The values of `boxmuller_flag`, which says what the second number of the last pair is good for.
enum { nothing_kept, normal_kept, log_normal_kept };

// Philox serves the distributions whose numbers hipgen does not reproduce, with a seed from this state.
template <class Philox>
HIPGEN_EVERYWHERE Philox philox_from(hipgen_xorwow_state* state) {
  Philox philox;
  const unsigned long long high = hiprand(state);
  hiprand_init(high << 32 | hiprand(state), 0, 0, &philox);
  return philox;
}

}  // namespace xorwow
}  // namespace hipgen

// Above 0, and up to and including 1.
HIPGEN_EVERYWHERE float hiprand_uniform(hipgen_xorwow_state* state) {
  const float unit = 1 / 4294967296.0f;
  return static_cast<float>(hiprand(state)) * unit + unit / 2;
}

HIPGEN_EVERYWHERE double hiprand_uniform_double(hipgen_xorwow_state* state) {
  const double unit = 1 / 9007199254740992.0;
  const unsigned long long low = hiprand(state), high = hiprand(state);
  return static_cast<double>(low ^ high << 21) * unit + unit / 2;
}

HIPGEN_EVERYWHERE float2 hiprand_normal2(hipgen_xorwow_state* state) {
  const float radius = sqrtf(-2 * logf(hiprand_uniform(state)));
  const float angle = 6.2831855f * hiprand_uniform(state);
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}

HIPGEN_EVERYWHERE double2 hiprand_normal2_double(hipgen_xorwow_state* state) {
  const double radius = sqrt(-2 * log(hiprand_uniform_double(state)));
  const double angle = 6.283185307179586 * hiprand_uniform_double(state);
  return make_double2(radius * sin(angle), radius * cos(angle));
}

HIPGEN_EVERYWHERE float2 hiprand_log_normal2(hipgen_xorwow_state* state, float mean, float deviation) {
  const float2 pair = hiprand_normal2(state);
  return make_float2(expf(mean + deviation * pair.x), expf(mean + deviation * pair.y));
}

HIPGEN_EVERYWHERE double2 hiprand_log_normal2_double(hipgen_xorwow_state* state, double mean,
                                                     double deviation) {
  const double2 pair = hiprand_normal2_double(state);
  return make_double2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y));
}

// Every second call returns the number that the call before it kept.
#define HIPGEN_ONE_OF_A_PAIR(flag, kept, kind, draw) \
  if (state->flag == hipgen::xorwow::kind) {         \
    state->flag = hipgen::xorwow::nothing_kept;      \
    return state->kept;                              \
  }                                                  \
  const auto pair = draw;                            \
  state->flag = hipgen::xorwow::kind;                \
  state->kept = pair.y;                              \
  return pair.x;

HIPGEN_EVERYWHERE float hiprand_normal(hipgen_xorwow_state* state){
    HIPGEN_ONE_OF_A_PAIR(boxmuller_flag, boxmuller_extra, normal_kept, hiprand_normal2(state))}

HIPGEN_EVERYWHERE double hiprand_normal_double(hipgen_xorwow_state* state){
    HIPGEN_ONE_OF_A_PAIR(boxmuller_flag_double, boxmuller_extra_double, normal_kept,
                         hiprand_normal2_double(state))}

HIPGEN_EVERYWHERE float hiprand_log_normal(hipgen_xorwow_state* state, float mean, float deviation){
    HIPGEN_ONE_OF_A_PAIR(boxmuller_flag, boxmuller_extra, log_normal_kept,
                         hiprand_log_normal2(state, mean, deviation))}

HIPGEN_EVERYWHERE
    double hiprand_log_normal_double(hipgen_xorwow_state* state, double mean, double deviation) {
  HIPGEN_ONE_OF_A_PAIR(boxmuller_flag_double, boxmuller_extra_double, log_normal_kept,
                       hiprand_log_normal2_double(state, mean, deviation))
}

#undef HIPGEN_ONE_OF_A_PAIR

// Knuth's product of uniform numbers for a small mean, and the normal approximation for a large one.
template <class Philox = hiprandStatePhilox4_32_10>
HIPGEN_EVERYWHERE unsigned hiprand_poisson(hipgen_xorwow_state* state, double mean) {
  if (mean > 4000) return static_cast<unsigned>(sqrt(mean) * hiprand_normal_double(state) + mean + 0.5);
  if (mean >= 64) {
    Philox philox = hipgen::xorwow::philox_from<Philox>(state);
    return hiprand_poisson(&philox, mean);
  }
  unsigned count = 0;
  for (float product = expf(static_cast<float>(mean)); (product *= hiprand_uniform(state)) > 1;) ++count;
  return count;
}

template <class Philox = hiprandStatePhilox4_32_10>
HIPGEN_EVERYWHERE unsigned hiprand_discrete(hipgen_xorwow_state* state,
                                            rocrand_discrete_distribution_st* table) {
  Philox philox = hipgen::xorwow::philox_from<Philox>(state);
  return hiprand_discrete(&philox, table);
}

#endif
#endif
