// CUB's header is included by record.cu: the simulated wave has no hipCUB, and needs none here.
#pragma once

#include "call.h"

CALL(cub_sum) {
  typedef cub::WarpReduce<int> WarpReduce;
  __shared__ typename WarpReduce::TempStorage storage[3];
  const int sum = WarpReduce(storage[warp]).Sum(thread);
  return lane == 0 ? sum : kSkipped;
}

CALL(cub_exclusive_sum) {
  using cub::WarpScan;
  __shared__ WarpScan<int>::TempStorage storage[3];
  int sum = 1;
  WarpScan<int>(storage[warp]).ExclusiveSum(sum, sum);
  return sum;
}

// Logical warps whose size is no power of two take the first lanes of each warp.
template <int Threads>
struct Logical {
  static constexpr bool kRepeats = (Threads & (Threads - 1)) == 0;
  __device__ static unsigned rank(unsigned thread) { return thread % (kRepeats ? Threads : 32); }
  __device__ static unsigned index(unsigned thread) { return thread / (kRepeats ? Threads : 32); }

  // Storage may be used again only after a barrier.
  template <class Primitive>
  __device__ static Primitive fresh(unsigned thread) {
    __shared__ typename Primitive::TempStorage storage[96 / Threads];
    __syncwarp(cub::WarpMask<Threads>(thread % 32 / Threads));
    return Primitive(storage[index(thread)]);
  }
};

template <int Threads>
__device__ void add_cub_reductions(Digest& digest, unsigned thread) {
  using Lanes = Logical<Threads>;
  using Ints = cub::WarpReduce<int, Threads>;
  using Maps = cub::WarpReduce<Affine, Threads>;
  const unsigned rank = Lanes::rank(thread);
  if (rank >= Threads) return;

  Digest first;
  first << Lanes::template fresh<Ints>(thread).Sum(number(thread))
        << Lanes::template fresh<Ints>(thread).Sum(number(thread), Threads / 2 + 1)
        << Lanes::template fresh<Maps>(thread).Reduce(affine(thread), Compose())
        << Lanes::template fresh<Maps>(thread).Reduce(affine(thread), Compose(), 3)
        << Lanes::template fresh<cub::WarpReduce<float, Threads>>(thread).Sum(fraction(thread));
  if (rank == 0) digest << unsigned(first);

  const bool head = number(thread) % 4 == 0;
  const bool tail = number(thread + 1) % 4 == 0;
  Digest segment;
  segment << Lanes::template fresh<Ints>(thread).HeadSegmentedSum(number(thread), head)
          << Lanes::template fresh<Ints>(thread).TailSegmentedSum(number(thread), tail)
          << Lanes::template fresh<Maps>(thread).HeadSegmentedReduce(affine(thread), head,
                                                                     Compose())
          << Lanes::template fresh<Maps>(thread).TailSegmentedReduce(affine(thread), tail,
                                                                     Compose());
  if (rank == 0 || head) digest << unsigned(segment);
}

template <int Threads>
__device__ void add_cub_scans(Digest& digest, unsigned thread) {
  using Lanes = Logical<Threads>;
  using Ints = cub::WarpScan<int, Threads>;
  using Maps = cub::WarpScan<Affine, Threads>;
  const unsigned rank = Lanes::rank(thread);
  if (rank >= Threads) return;

  int sum, total;
  Lanes::template fresh<Ints>(thread).InclusiveSum(number(thread), sum, total);
  digest << sum << total;
  Lanes::template fresh<Ints>(thread).ExclusiveSum(number(thread), sum, total);
  digest << sum << total << Lanes::template fresh<Ints>(thread).Broadcast(number(thread), 2);

  const Affine map = affine(thread), initial = {3, 5};
  Affine inclusive, exclusive, aggregate;
  Lanes::template fresh<Maps>(thread).InclusiveScan(map, inclusive, Compose());
  digest << inclusive;
  Lanes::template fresh<Maps>(thread).InclusiveScan(map, inclusive, initial, Compose(), aggregate);
  digest << inclusive << aggregate;
  Lanes::template fresh<Maps>(thread).ExclusiveScan(map, exclusive, initial, Compose(), aggregate);
  digest << exclusive << aggregate;
  Lanes::template fresh<Maps>(thread).Scan(map, inclusive, exclusive, initial, Compose());
  digest << inclusive << exclusive;
  Lanes::template fresh<Maps>(thread).ExclusiveScan(map, exclusive, Compose(), aggregate);
  if (rank > 0) digest << exclusive << aggregate;
  Lanes::template fresh<Maps>(thread).Scan(map, inclusive, exclusive, Compose());
  if (rank > 0) digest << inclusive << exclusive;
}

#define CALL_ON_LOGICAL_WARPS(name, add) \
  CALL(name) {                           \
    Digest digest;                       \
    add<32>(digest, thread);             \
    add<8>(digest, thread);              \
    add<7>(digest, thread);              \
    return digest;                       \
  }
CALL_ON_LOGICAL_WARPS(cub_reductions, add_cub_reductions)
CALL_ON_LOGICAL_WARPS(cub_scans, add_cub_scans)

CALL(cub_scan_rounding) {
  using Floats = cub::WarpScan<float>;
  float inclusive, exclusive;
  Logical<32>::fresh<Floats>(thread).InclusiveSum(fraction(thread), inclusive);
  Logical<32>::fresh<Floats>(thread).ExclusiveSum(fraction(thread), exclusive);
  return Digest() << inclusive << exclusive;
}

CALL(cub_shuffles) {
  return Digest() << cub::ShuffleUp<32>(affine(thread), 2, 5, kAll)
                  << cub::ShuffleUp<8>(double(thread), 3, 0, kAll)
                  << cub::ShuffleDown<32>(thread, 4, 20, kAll)
                  << cub::ShuffleDown<16>(char(thread), 1, 15, kAll)
                  << cub::ShuffleIndex<32>(affine(thread), 9, kAll)
                  << cub::ShuffleIndex<4>(thread, 3, kAll);
}

CALL(cub_warp_masks) { return cub::WarpMask<8>(lane / 8) ^ cub::WarpMask<7>(0); }
