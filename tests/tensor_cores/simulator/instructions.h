// Adds AMD's matrix instructions to the simulated wave of tests/warp.
//
// Which lane and register holds which element is as AMD's Matrix Instruction Calculator lists it. Rounding,
// and the flushing of subnormal numbers on gfx90a, are not simulated.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

// HIP's own types need HIP's headers, and the matrix code asks only for their bits.
struct Half {
  _Float16 value;
  Half() = default;
  Half(float wide) : value(wide) {}
};
struct __hip_bfloat16 {
  unsigned short bits;
};

namespace simulated {

struct bfloat16 {
  unsigned short bits;
  operator float() const {
    const unsigned wide = unsigned(bits) << 16;
    float value;
    std::memcpy(&value, &wide, sizeof value);
    return value;
  }
};

enum class family { cdna, rdna3, rdna4 };

// D[i][j] = C[i][j] + the sum of A[i][k] * B[k][j], for i and j below 16.
template <family Family, class A, class B, class Words, class Sums>
Sums multiply(const Words& a, const Words& b, Sums sums) {
  using Sum = decltype(+sums[0]);
  constexpr unsigned width = Family == family::cdna ? 64 : 32, per_lane = sizeof a / sizeof(A);
  constexpr unsigned depth = Family == family::rdna3 ? per_lane : per_lane * width / 16;
  static Sum all_a[1024][per_lane], all_b[1024][per_lane];
  const unsigned lane = own_lane(), first = threadIdx.x - lane;
  for (unsigned at = 0; at < per_lane; ++at) {
    all_a[threadIdx.x][at] = reinterpret_cast<const A*>(&a)[at];
    all_b[threadIdx.x][at] = reinterpret_cast<const B*>(&b)[at];
  }
  if (__ballot(1) != ~0ull >> (64 - width)) {
    std::fputs("a matrix instruction ran with lanes masked off\n", stderr);
    std::exit(1);
  }
  for (unsigned index = 0; index < 256 / width; ++index) {
    const unsigned i = Family == family::rdna3 ? 2 * index + lane / 16 : 256 / width * (lane / 16) + index,
                   j = lane % 16;
    for (unsigned k = 0; k < depth; ++k) {
      // On RDNA 3 the halves of the wave must hold the same operands, and each reads its own copy.
      const unsigned group = first + 16 * (Family == family::rdna3 ? lane / 16 : k / per_lane);
      sums[index] += all_a[group + i][k % per_lane] * all_b[group + j][k % per_lane];
    }
  }
  __builtin_amdgcn_wave_barrier();
  return sums;
}

template <family Family, class Words, class Sums>
Sums multiply_bytes(bool a_is_signed, const Words& a, bool b_is_signed, const Words& b, Sums sums) {
  using S = signed char;
  using U = unsigned char;
  if (a_is_signed)
    return b_is_signed ? multiply<Family, S, S>(a, b, sums) : multiply<Family, S, U>(a, b, sums);
  return b_is_signed ? multiply<Family, U, S>(a, b, sums) : multiply<Family, U, U>(a, b, sums);
}

}  // namespace simulated

// clang-format off
#define ON(kind, T, a, b, sums) simulated::multiply<simulated::family::kind, T, T>(a, b, sums)
#define ON_BYTES(kind, ...) simulated::multiply_bytes<simulated::family::kind>(__VA_ARGS__)
#define __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, sums, ...) ON(cdna, _Float16, a, b, sums)
#define __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(a, b, sums, ...) ON(cdna, simulated::bfloat16, a, b, sums)
#define __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, sums, ...) ON(cdna, float, a, b, sums)
#define __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, sums, ...) ON(cdna, signed char, a, b, sums)
#define __builtin_amdgcn_mfma_i32_16x16x32_i8(a, b, sums, ...) ON(cdna, signed char, a, b, sums)
#define __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, sums) ON(rdna3, _Float16, a, b, sums)
#define __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(a, b, sums) ON(rdna3, simulated::bfloat16, a, b, sums)
#define __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(s, a, t, b, sums, clamp) ON_BYTES(rdna3, s, a, t, b, sums)
#define __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, sums) ON(rdna4, _Float16, a, b, sums)
#define __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(a, b, sums) ON(rdna4, simulated::bfloat16, a, b, sums)
#define __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(s, a, t, b, sums, clamp) ON_BYTES(rdna4, s, a, t, b, sums)
// clang-format on
