// Whole statements as projects write them, and the instructions that need others around them.
#include "probe.h"

#define A u32(input(kBits32, 0, c))
#define B u32(input(kBits32, 1, c))

PROBE(local_registers_and_scopes) {
  u32 r;
  asm("{ .reg .u32 t<3>, u; // a comment; with } in it\n\t"
      "mov.u32 t0, %1; /* another */ mov.u32 t1, %2; mov.u32 u, 5;"
      "{ .reg .u32 u; mul.lo.u32 u, t0, t1; add.u32 t2, u, 1; }"
      "add.u32 %0, t2, u; }"
      : "=r"(r)
      : "r"(A), "r"(B));
  return r;
}

PROBE(loop_with_labels) {
  u32 steps = 0, x = A;
  for (int twice = 0; twice < 2; ++twice, x = B) {
    asm("{ .reg .pred p;\n"
        "again_%=: setp.eq.u32 p, %1, 0; @p bra done;\n"
        "{ bra.uni done; add.u32 %0, %0, 100; done: }\n"
        "shr.u32 %1, %1, 3; add.u32 %0, %0, 1; @!p bra again_%=;\n"
        "done: }"
        : "+r"(steps), "+r"(x));
  }
  return steps;
}

PROBE(registers_that_outlast_their_statement) {
  u32 r;
  asm volatile("{");
  asm volatile(".reg .u32 kept; .reg .pred %is_less;");
  asm volatile("xor.b32 kept, %0, %1; setp.lt.u32 %%is_less, %0, %1;" ::"r"(A), "r"(B));
  asm volatile("selp.u32 %0, kept, 7, %%is_less;" : "=r"(r));
  asm volatile("}");
  return r;
}

PROBE(vector_registers) {
  Cell* cell = filled(global_cells + threadIdx.x, kBits64, c);
  u32 r;
  asm volatile("{ .reg .v4 .b32 v; ld.v4.b32 v, [%1]; mov.b32 v.y, v.w; st.v4.b32 [%1], v; mov.b32 %0, v.z; }"
               : "=r"(r)
               : "l"(cell)
               : "memory");
  return fold(r, cell->low);
}

PROBE(immediates) {
  u32 r;
  float f;
  double d;
  u64 wide;
  asm("add.u32 %0, %1, 0xffU; add.s32 %0, %0, -010; add.u32 %0, %0, 0b101; add.u32 %0, %0, (1<<4)+%2*3-WARP_SZ;"
      : "=r"(r)
      : "r"(A), "n"(-7));
  asm("add.u64 %0, %1, %2;" : "=l"(wide) : "l"(u64(B)), "n"(0xffffffffu));
  asm("fma.rn.f32 %0, %1, 0f3fc00000, -2.5e-1;" : "=f"(f) : "f"(float(c)));
  asm("{ .reg .b32 h; mov.b32 h, 0f40400000; cvt.f64.f32 %0, h; fma.rn.f64 %0, %0, %1, 0d3ff8000000000000; }"
      : "=d"(d)
      : "d"(double(c)));
  return fold(fold(fold(r, wide), u64(4 * f + 1)), u64(2 * d));
}

PROBE(sinks_and_negated_predicates) {
  u32 high, chosen;
  asm("{ .reg .pred p, q; mov.b64 {_, %0}, %2; setp.lo.u32 p, %0, 9; setp.hs.and.u32 q, %0, 2, !p;"
      "selp.u32 %1, 1, 2, q; }"
      : "=r"(high), "=r"(chosen)
      : "l"(input(kBits64, 0, c)));
  return fold(high, chosen);
}

__device__ inline void hide(u32& value) { asm volatile("" : "+r"(value)); }

PROBE(operands_are_evaluated_once) {
  u32 values[3] = {A, B, 0}, next = 0, hidden = c;
  u32* pointer = values;
  asm("mad.lo.u32 %0, %1, %1, %2;" : "=r"(values[next++]) : "r"(hidden++), "r"(u32(';')));
  asm("add.u64 %0, %0, 4;" : "+l"(pointer));
  hide(hidden);
  return fold(fold(values[0], *pointer), next + hidden);
}

#define ADD_CC(sum, a, b) asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b))
__device__ __forceinline__ u32 add_with_carry(u32 a, u32 b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

PROBE(carry_across_statements_and_functions) {
  const u32 a = A, b = B;
  u32 limbs[4];
  ADD_CC(limbs[0], a, b);
#pragma unroll
  for (int limb = 1; limb < 4; ++limb) limbs[limb] = add_with_carry(~a, b * (limb & 1) + a * (limb >> 1));
  return fold(fold(fold(fold(limbs[0], limbs[1]), limbs[2]), limbs[3]), add_with_carry(0, 0));
}

#define TEXT(words) #words
#define TYPE_OF_u32 ".u32"
#define TYPE_OF_s32 ".s32"
#define OPERATE(name, type, constraint, r) \
  asm(TEXT(name) TYPE_OF_##type " %0, %0, %1;" : "+" constraint(r) : constraint(B))
#define SIGNED(name, r) OPERATE(name, s32, "r", r)
#define PTX __asm__ __volatile__
#ifdef NEVER_DEFINED
#define SHIFT(by) "shl.b32 %0, %0, " #by ";"
#else
#define SHIFT(by) "shr.u32 %0, %0, " #by ";"
#endif

PROBE(texts_from_macros) {
  u32 first = A, second = A, third = A;
  OPERATE(min, u32, "r", first);
  SIGNED(mul.hi, second);
  PTX(SHIFT(3)
#ifdef NEVER_DEFINED
      "not.b32 %0, %0;"
#elif 1
      R"(
        brev.b32 %0, %0;)"
#endif
      : "+r"(third));
  return fold(fold(first, second), third);
}

PROBE(video_selectors) {
  u32 sum, shifted;
  asm("vadd.s32.s32.u32 %0, %2.b3, %3.h1; vshr.u32.u32.u32.clamp %1, %2.h0, %3.b0;"
      : "=r"(sum), "=r"(shifted)
      : "r"(A), "r"(B));
  return fold(sum, shifted);
}

PROBE(special_registers) {
  u32 r[8];
  u64 all = 0, before, after;
  asm volatile("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_eq; mov.u32 %2, %%lanemask_lt; mov.u32 %3, %lanemask_le;"
               "mov.u32 %4, %%lanemask_gt; mov.u32 %5, %%lanemask_ge; mov.u32 %6, %%tid.x; mov.u32 %7, %%ntid.x;"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]), "=r"(r[4]), "=r"(r[5]), "=r"(r[6]), "=r"(r[7]));
  for (u32 each : r) all = fold(all, each);
  asm volatile("mov.u32 %0, %%tid.y; mov.u32 %1, %%tid.z; mov.u32 %2, %%ntid.y; mov.u32 %3, %%ntid.z;"
               "mov.u32 %4, %%ctaid.x; mov.u32 %5, %%ctaid.y; mov.u32 %6, %%nctaid.x; mov.u32 %7, %%nctaid.z;"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]), "=r"(r[4]), "=r"(r[5]), "=r"(r[6]), "=r"(r[7]));
  for (u32 each : r) all = fold(all, each);
  asm volatile("mov.u64 %0, %%clock64; mov.u64 %1, %%clock64;" : "=l"(before), "=l"(after));
  return fold(all, after >= before);
}

PROBE(scan_with_shuffles) {
  u32 sum = A;
  for (u32 distance = 1; distance < 16; distance *= 2) {
    asm volatile("{ .reg .u32 r; .reg .pred p; shfl.up.sync.b32 r|p, %0, %1, %2, 0xffffffff; @p add.u32 %0, %0, r; }"
                 : "+r"(sum)
                 : "r"(distance), "r"(16 << 8));
  }
  return sum;
}

PROBE(part_of_a_warp) {
  const u32 members = 0xf0f0a5c3u >> threadIdx.x / 32;
  u32 votes = 0, sum = 0, peers = 0;
  if (members >> threadIdx.x % 32 & 1) {
    asm volatile("{ .reg .pred p; setp.gt.u32 p, %3, 31; vote.sync.ballot.b32 %0, !p, %4;"
                 "redux.sync.add.u32 %1, %3, %4; match.any.sync.b32 %2, %3, %4; }"
                 : "=r"(votes), "=r"(sum), "=r"(peers)
                 : "r"(A), "r"(members));
  }
  return fold(fold(votes, sum), peers);
}

static __constant__ u32 constants[4] = {11, 22, 33, 44};

PROBE(address_spaces) {
  Cell own;
  Cell* cells[] = {global_cells + threadIdx.x, shared_cells() + threadIdx.x, &own};
  u64 all = 0;
  for (Cell* cell : cells) {
    u32 kinds;
    asm volatile("{ .reg .pred g, s, l; isspacep.global g, %1; isspacep.shared s, %1; isspacep.local l, %1;"
                 "selp.u32 %0, 1, 0, g; @s add.u32 %0, %0, 2; @l add.u32 %0, %0, 4; }"
                 : "=r"(kinds)
                 : "l"(filled(cell, kBits64, c)));
    all = fold(all, kinds);
  }
  Cell* back[3];
  u32 constant, offset, low, high;
  asm volatile("cvta.to.global.u64 %0, %3; cvta.global.u64 %0, %0; cvta.to.shared.u64 %1, %4; cvta.shared.u64 %1, %1;"
               "cvta.to.local.u64 %2, %5; cvta.local.u64 %2, %2;"
               : "=l"(back[0]), "=l"(back[1]), "=l"(back[2])
               : "l"(cells[0]), "l"(cells[1]), "l"(cells[2]));
  for (int at = 0; at < 3; ++at) all = fold(all, back[at] == cells[at]);
  asm volatile("{ .reg .u64 a; cvta.to.const.u64 a, %1; ld.const.u32 %0, [a+4]; cvta.const.u64 a, a; }"
               : "=r"(constant)
               : "l"(constants + c % 3));
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }" : "=r"(offset) : "l"(cells[1]));
  asm volatile("ld.shared.u32 %0, [%2+-8]; ld.shared.u32 %1, [%2+%3];"
               : "=r"(low), "=r"(high)
               : "r"(offset + 8), "n"(4)
               : "memory");
  return fold(fold(fold(all, constant), low), high);
}

#define COPY(name, instruction, ...)                                                               \
  PROBE(name) {                                                                                    \
    Cell* to = filled(shared_cells() + threadIdx.x, kBits64, c + 1);                               \
    asm volatile("{ .reg .pred p; .reg .b64 policy; setp.lt.u32 p, %2, 9;"                         \
                 "createpolicy.fractional.L2::evict_last.b64 policy, 1.0;" instruction             \
                 "; cp.async.commit_group; cp.async.wait_group 0; cp.async.wait_all; }"            \
                 :                                                                                 \
                 : "r"(u32(__cvta_generic_to_shared(to))),                                         \
                   "l"(filled(global_cells + threadIdx.x, kBits64, c)), "r"(c % 17)                \
                 : "memory");                                                                      \
    return fold(to->low, to->high);                                                                \
  }
COPY(copy_4, "cp.async.ca.shared.global [%0+4], [%1+8], 4")
COPY(copy_8, "cp.async.ca.shared::cta.global.L2::64B [%0], [%1+8], 8")
COPY(copy_16, "@p cp.async.cg.shared.global.L2::128B [%0], [%1], 16")
COPY(copy_a_part, "cp.async.cg.shared.global.L2::256B [%0], [%1], 16, %2")
COPY(copy_a_part_cached, "cp.async.ca.shared.global [%0], [%1], 16, %2")
COPY(copy_or_zero, "cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, p, policy")
COPY(copy_or_zero_cached, "cp.async.ca.shared.global [%0], [%1], 8, p")

// Warps 0 and 1 hand values to warp 2, and then meet without it.
#define HAND_OVER(name, barrier, aligned)                                                          \
  PROBE(name) {                                                                                    \
    volatile u64* own = &shared_cells()[threadIdx.x].low;                                          \
    if (threadIdx.x < 64) {                                                                        \
      *own = A;                                                                                    \
      asm volatile(barrier ".arrive" aligned " 1, 96;" ::: "memory");                              \
      asm volatile(barrier ".sync" aligned " %0, %1;" ::"r"(2), "n"(64) : "memory");               \
    } else {                                                                                       \
      asm volatile(barrier ".sync" aligned " 1, 96;" ::: "memory");                                \
    }                                                                                              \
    const u64 seen = *static_cast<volatile u64*>(&shared_cells()[(threadIdx.x + 32) % 64].low);    \
    asm volatile(barrier ".sync" aligned " 0;" ::: "memory");                                      \
    return seen;                                                                                   \
  }
HAND_OVER(named_bar, "bar", "")
HAND_OVER(named_bar_cta, "bar.cta", "")
HAND_OVER(named_barrier, "barrier", "")
HAND_OVER(named_barrier_cta, "barrier.cta", "")
HAND_OVER(named_barrier_aligned, "barrier", ".aligned")
HAND_OVER(named_barrier_cta_aligned, "barrier.cta", ".aligned")

PROBE(atomics_of_all_threads) {
  u64* sum = &global_cells[0].low;
  if (threadIdx.x == 0) *sum = 0;
  __syncthreads();
  asm volatile("red.release.gpu.add.u32 [%0], %1; red.add.f32 [%0+4], %2;" ::"l"(sum), "r"(A), "f"(float(c)) : "memory");
  __syncthreads();
  return *static_cast<volatile u64*>(sum);
}
