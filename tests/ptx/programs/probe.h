// A probe is a function that gives one number for each case. The same CUDA source runs on an NVIDIA GPU and,
// translated, on the simulated wave.
#pragma once

typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;

// Three warps: both halves of one 64-lane wave, and a wave that is half empty.
constexpr u32 kThreads = 96, kEdges = 24, kCases = 8 * kThreads;

enum Kind { kBits8, kBits16, kBits32, kBits64, kF16, kBF16, kF32, kF64, kBits16x2, kF16x2, kBF16x2 };

__device__ inline u64 scramble(u64 x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull + 1;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ull;
  return x ^ x >> 32;
}

__device__ inline u64 integer_input(u32 bits, u32 edge, u64 chance) {
  const u64 top = 1ull << (bits - 1), all = top | (top - 1);
  const u64 edges[kEdges] = {0,       1,   2,   7,       8,       15,      16,         31,
                             32,      33,  63,  64,      128,     255,     256,        0x8000,
                             top - 1, top, all, top + 1, all - 1, all / 3, 0xffffffff, 0x800000};
  const u64 small = scramble(chance) >> chance % 64;
  return all & (edge < kEdges ? edges[edge] : chance >> 62 == 0 ? small : chance >> 62 == 1 ? 0 - small : chance / 5);
}

__device__ inline u64 real_input(u32 bits, u32 fraction, u32 edge, u64 chance) {
  const u64 sign = 1ull << (bits - 1), unit = 1ull << fraction, infinity = sign - unit, one = (sign >> 1) - unit;
  const u64 edges[kEdges] = {
      0,        sign,           one,          sign | one,      infinity,          sign | infinity,
      sign - 1, 1,              unit - 1,     sign | unit / 2, unit,              sign | (unit + 1),
      one + 1,  one - 1,        one - unit,   one + unit / 2,  one + unit * 5 / 4, sign | (one + unit * 7 / 4),
      one + 15 * unit, infinity - 1, sign | (infinity - 1), one + 7 * unit, one - (fraction + 1) * unit, infinity - 2 * unit};
  if (edge < kEdges) return edges[edge];
  const u64 other = scramble(chance), any = other & (sign | (sign - 1));
  if (chance % 4 == 0) return any;
  // Numbers near one, or as large as integers. Clearing their low bits makes ties.
  const u64 exponent = chance % 4 == 1 && bits > 16 ? chance / 4 % 96 - 30 : chance / 4 % 12 - 5;
  const u64 cleared = chance >> 63 ? (chance >> 32) % fraction : 0;
  return (any & (sign | (unit - 1))) >> cleared << cleared | (one + exponent * unit);
}

// The first cases pair each edge value of one operand with each of the next. The rest are random.
static __device__ __noinline__ u64 input(Kind kind, u32 operand, u32 c) {
  if (kind >= kBits16x2) {
    const Kind half = kind == kF16x2 ? kF16 : kind == kBF16x2 ? kBF16 : kBits16;
    return input(half, operand, c) | input(half, operand, (c * 7 + 301) % kCases) << 16;
  }
  const u64 chance = scramble(scramble(c) + operand);
  const u32 edge = c >= kEdges * kEdges ? kEdges : operand == 0 ? c % kEdges : operand == 1 ? c / kEdges : chance % kEdges;
  if (kind <= kBits64) return integer_input(8 << kind, edge, chance);
  return real_input(kind == kF64 ? 64 : kind == kF32 ? 32 : 16,
                    kind == kF64 ? 52 : kind == kF32 ? 23 : kind == kF16 ? 10 : 7, edge, chance);
}

// All NaNs count as the same.
__device__ inline u64 canonical(Kind kind, u64 bits) {
  if (kind == kF16x2 || kind == kBF16x2) {
    const Kind half = kind == kF16x2 ? kF16 : kBF16;
    return canonical(half, bits & 0xffff) | canonical(half, bits >> 16) << 16;
  }
  if (kind < kF16 || kind > kF64) return bits;
  const u64 magnitude = kind == kF64 ? ~0ull >> 1 : kind == kF32 ? 0x7fffffff : 0x7fff;
  const u64 infinity = kind == kF64 ? 0x7ffull << 52 : kind == kF32 ? 0x7f800000 : kind == kF16 ? 0x7c00 : 0x7f80;
  return (bits & magnitude) > infinity ? magnitude : bits;
}

__device__ inline u64 fold(u64 so_far, u64 next) { return so_far * 0x100000001b3ull + next; }

// Memory for one thread.
struct alignas(16) Cell {
  u64 low, high;
};
static __device__ Cell global_cells[kThreads];
static __device__ const Cell unchanging[2] = {{0x80f1e2d3c4b5a697, 0x0123456789abcdef}, {0x3c01020304050607, ~0ull}};

__device__ inline Cell* shared_cells() {
  __shared__ Cell cells[kThreads];
  return cells;
}

__device__ inline Cell* filled(Cell* cell, Kind kind, u32 c) {
  *cell = {input(kind, 0, c), scramble(c)};
  if (kind != kBits64 && kind != kF64) cell->low |= scramble(c + 1) << 32;
  return cell;
}

#define PROBE(name) static __device__ __noinline__ u64 name(u32 c)

// Only probes in which threads meet need `together`, which costs the simulation much time.
template <u32 Count>
__device__ void run_probes(u64 (*const (&probes)[Count])(u32), bool together, u32 cases, unsigned* words) {
  u64* results = reinterpret_cast<u64*>(words);
  for (u32 probe = 0; probe < Count; ++probe) {
    for (u32 c = threadIdx.x; c < cases; c += kThreads) {
      results[probe * kCases + c] = probes[probe](c);
      if (together) __syncthreads();
    }
  }
}
