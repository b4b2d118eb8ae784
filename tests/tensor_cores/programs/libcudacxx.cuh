// Calls of libcu++, in the form of tests/warp/calls. No result depends on the order in which threads run.
#pragma once

#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/atomic>
#include <cuda/std/utility>
#include <new>

#include "call.h"

namespace cg = cooperative_groups;
using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

// Four warps, so that roles can be a whole wave apart.
#define BLOCK_CALL(name) CALL_IN(name, dim3(1), dim3(128))

// Storage that no constructor touches, for any scope's atomics and for the sources of copies.
__device__ __attribute__((aligned(16))) unsigned long long cells[512];

__device__ inline const int* numbers(unsigned thread) {
  int* all = reinterpret_cast<int*>(cells);
  for (unsigned at = thread; at < 1024; at += 128) all[at] = number(at) + 1000 * at;
  __syncthreads();
  return all;
}

template <class Atomic, class T>
__device__ void exercise_any(Digest& digest, Atomic& cell, T first, T second) {
  cell.store(first, cuda::memory_order_release);
  digest << cell.load(cuda::std::memory_order_acquire) << cell.exchange(second);
  T expected = first;
  digest << cell.compare_exchange_strong(expected, first) << expected;
  digest << cell.compare_exchange_strong(expected, first, cuda::memory_order_acq_rel) << T(cell);
  for (expected = second; !cell.compare_exchange_weak(expected, second, cuda::memory_order_release,
                                                      cuda::memory_order_relaxed);) {
  }
  cell.wait(first);
  cell.notify_all();
  digest << expected << T(cell = first);
}

template <class Atomic, class T>
__device__ void exercise_number(Digest& digest, Atomic& cell, T first, T second) {
  exercise_any(digest, cell, first, second);
  digest << cell.fetch_add(second) << cell.fetch_sub(first, cuda::memory_order_relaxed);
  digest << cell.fetch_min(first) << cell.fetch_max(second) << T(cell += first) << T(cell -= second)
         << cell.load();
}

template <class Atomic, class T>
__device__ void exercise_integer(Digest& digest, Atomic& cell, T first, T second) {
  exercise_number(digest, cell, first, second);
  digest << cell.fetch_or(first) << cell.fetch_and(second) << cell.fetch_xor(first);
  digest << T(cell++) << T(++cell) << T(cell--) << T(--cell);
  digest << T(cell |= second) << T(cell &= first) << T(cell ^= second);
}

BLOCK_CALL(atomic_integers) {
  Digest digest;
  const int first = number(thread) - 125, second = number(thread + 7) - 125;
  void* own = &cells[thread];
  exercise_integer(digest, *new (own) cuda::atomic<int, cuda::thread_scope_device>(0), first, second);
  exercise_integer(digest, *new (own) cuda::atomic<unsigned>(0), unsigned(first), unsigned(second));
  exercise_integer(digest, *new (own) cuda::atomic<short, cuda::thread_scope_block>(0), short(first),
                   short(second));
  cuda::atomic_ref<long long, cuda::thread_scope_device> wide(*static_cast<long long*>(own));
  exercise_integer(digest, wide, first * 0x100000001ll, second * 0x100000001ll);
  exercise_any(digest, *new (own) cuda::std::atomic<bool>(false), false, true);
  return digest;
}

BLOCK_CALL(atomic_others) {
  Digest digest;
  const float first = fraction(thread) - 99, second = fraction(thread + 7);
  void* own = &cells[thread];
  cuda::atomic_ref<float, cuda::thread_scope_block> single(*static_cast<float*>(own));
  exercise_number(digest, single, first, second);
  exercise_number(digest, *new (own) cuda::atomic<double, cuda::thread_scope_device>(0), 1.0 * first,
                  1.0 * second);
  auto& pointer = *new (own) cuda::std::atomic<unsigned long long*>(cells);
  digest << pointer.fetch_add(lane + 3) - cells << --pointer - cells << (pointer -= 2) - cells;
  auto& pair = *new (own) cuda::atomic<Affine, cuda::thread_scope_device>(affine(thread));
  Affine expected = affine(thread);
  digest << pair.compare_exchange_strong(expected, affine(lane)) << pair.exchange(affine(warp))
         << pair.load();
  auto& flag = *new (own) cuda::std::atomic_flag();
  flag.clear();
  digest << flag.test_and_set() << flag.test_and_set() << flag.test();
  return digest;
}

BLOCK_CALL(atomic_contended) {
  __shared__ cuda::atomic<int, cuda::thread_scope_block> sum, most;
  if (thread == 0) sum = 0, most = -1;
  __syncthreads();
  sum.fetch_add(number(thread), cuda::memory_order_relaxed);
  most.fetch_max(number(thread));
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_block);
  __syncthreads();
  return sum * 256 + most;
}

BLOCK_CALL(barrier_phases) {
  __shared__ BlockBarrier barrier;
  __shared__ unsigned relay[128];
  if (thread == 0) init(&barrier, 128);
  __syncthreads();
  unsigned value = number(thread);
  for (unsigned turn = 0; turn < 5; ++turn) {
    relay[thread] = value;
    barrier.wait(barrier.arrive());
    value = 3 * value + relay[(thread + 37) % 128];
    barrier.arrive_and_wait();
  }
  return value;
}

// The last two warps take no part.
BLOCK_CALL(barrier_of_some_warps) {
  __shared__ BlockBarrier barrier;
  __shared__ unsigned relay[128];
  if (thread == 0) init(&barrier, 128);
  __syncthreads();
  if (warp >= 2) {
    barrier.arrive_and_drop();
    return kSkipped;
  }
  unsigned value = number(thread);
  for (unsigned turn = 0; turn < 3; ++turn) {
    relay[thread] = value;
    barrier.arrive_and_wait();
    value += 2 * relay[thread ^ 33];
    barrier.arrive_and_wait();
  }
  return value;
}

struct CountPhases {
  unsigned* phases;
  __device__ void operator()() noexcept { ++*phases; }
};

BLOCK_CALL(barrier_completion) {
  using Counting = cuda::barrier<cuda::thread_scope_device, CountPhases>;
  __shared__ unsigned phases;
  Counting* barrier = reinterpret_cast<Counting*>(cells);
  if (thread == 0) phases = 0, new (barrier) Counting(256, CountPhases{&phases});
  __syncthreads();
  unsigned seen = 0;
  for (unsigned turn = 0; turn < 4; ++turn) {
    auto token = barrier->arrive(2);
    barrier->wait(cuda::std::move(token));
    seen = 16 * seen + phases;
  }
  return seen;
}

BLOCK_CALL(barrier_parity) {
  __shared__ BlockBarrier barrier;
  __shared__ unsigned relay[128];
  if (thread == 0) init(&barrier, 128);
  __syncthreads();
  unsigned value = number(thread);
  for (unsigned turn = 0; turn < 4; ++turn) {
    if (turn % 2 == 0) relay[thread] = value;
    if (turn % 2 == 1) value += relay[127 - thread];
    (void)barrier.arrive();
    barrier.wait_parity(turn % 2);
  }
  return value;
}

BLOCK_CALL(barrier_primitives) {
  __shared__ __mbarrier_t barrier;
  __shared__ int copy[128];
  const int* source = numbers(thread);
  if (thread == 0) __mbarrier_init(&barrier, 128);
  __syncthreads();
  __pipeline_memcpy_async(&copy[thread], &source[thread], sizeof(int));
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) __syncwarp(__activemask());
  return copy[127 - thread];
}

BLOCK_CALL(copies_with_a_barrier) {
  __shared__ BlockBarrier barrier;
  __shared__ __attribute__((aligned(16))) int copy[640];
  const int* source = numbers(thread);
  if (thread == 0) init(&barrier, 128);
  __syncthreads();
  cuda::memcpy_async(&copy[4 * thread], &source[4 * (127 - thread)], cuda::aligned_size_t<16>(16), barrier);
  cuda::memcpy_async(cg::this_thread_block(), &copy[512], &source[3], 128 * sizeof(int), barrier);
  barrier.arrive_and_wait();
  return Digest() << copy[(5 * thread + 3) % 512] << copy[639 - thread];
}

BLOCK_CALL(pipeline_of_a_thread) {
  __shared__ int copy[2][128];
  const int* source = numbers(thread);
  auto pipeline = cuda::make_pipeline();
  for (unsigned stage = 0; stage < 2; ++stage) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&copy[stage][thread], &source[thread + 300 * stage], sizeof(int), pipeline);
    pipeline.producer_commit();
  }
  cuda::pipeline_consumer_wait_prior<1>(pipeline);
  const int first = copy[0][thread];
  pipeline.consumer_wait();
  pipeline.consumer_release();
  return Digest() << first << copy[1][thread];
}

BLOCK_CALL(pipeline_of_a_block) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 3> state;
  __shared__ int copy[3][128];
  const int* source = numbers(thread);
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  Digest digest;
  for (unsigned used = 0, fetched = 0; used < 8; ++used) {
    for (; fetched < 8 && fetched < used + 3; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, copy[fetched % 3], source + 128 * fetched, sizeof copy[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    digest << copy[used % 3][127 - thread];
    pipeline.consumer_release();
  }
  return digest;
}

BLOCK_CALL(pipeline_with_roles) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int copy[2][64];
  const int* source = numbers(thread);
  const auto role = thread < 64 ? cuda::pipeline_role::consumer : cuda::pipeline_role::producer;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, role);
  Digest digest;
  for (unsigned turn = 0; turn < 7; ++turn) {
    if (role == cuda::pipeline_role::producer) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&copy[turn % 2][thread - 64], source + 64 * turn + thread, sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      digest << copy[turn % 2][63 - thread];
      pipeline.consumer_release();
    }
  }
  return digest;
}

BLOCK_CALL(latch_and_semaphore) {
  using Latch = cuda::latch<cuda::thread_scope_block>;
  using Lock = cuda::binary_semaphore<cuda::thread_scope_block>;
  __shared__ unsigned total;
  Latch* latch = reinterpret_cast<Latch*>(cells);
  Lock* lock = reinterpret_cast<Lock*>(cells + 64);
  if (thread == 0) total = 0, new (latch) Latch(128), new (lock) Lock(1);
  __syncthreads();
  if (thread % 64 == 0) {
    lock->acquire();
    const unsigned before = total;
    __syncwarp(1);
    total = before + number(thread);
    lock->release();
  }
  latch->arrive_and_wait();
  return 2 * total + latch->try_wait();
}
