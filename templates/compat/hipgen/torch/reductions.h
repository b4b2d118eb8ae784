// The reductions of <ATen/native/cuda/block_reduce.cuh> for warps of 32 lanes.
// PyTorch's own would lose threads of a block whose size is no multiple of the wave's width.
#ifndef HIPGEN_TORCH_REDUCTIONS_H
#define HIPGEN_TORCH_REDUCTIONS_H

#include "lanes.h"

#ifdef HIPGEN_AMD_COMPILER
#include <limits>

namespace hipgen {
namespace torch_reductions {

struct sum {
  template <class T>
  __device__ T combine(T a, T b) const { return a += b; }
  template <class T>
  __device__ T warp_shfl_down(T value, int by) const { return hipgen_torch_WARP_SHFL_DOWN(value, by); }
};

// A NaN wins, as it does in PyTorch.
struct largest : sum {
  template <class T>
  __device__ T combine(T a, T b) const { return a != a || a > b ? a : b; }
};

struct along_x {
  static __device__ int Tid() { return threadIdx.x; }
};

// Each warp starts at a multiple of 32 and only its first lane counts, so shuffles of the whole wave,
// which PyTorch's own operations use, give the same result.
template <class T, class Op>
HIPGEN_WARP_INLINE T of_warp(T value, const Op& op) {
  for (int by = 16; by > 0; by /= 2) value = op.combine(value, op.warp_shfl_down(value, by));
  return value;
}

// PyTorch's block shapes count their warps by the wave's width, so the count is made here.
template <class Block, class T, class Op>
HIPGEN_WARP_INLINE T of_block(T value, const Op& op, const T& identity, T* shared, int threads) {
  const int thread = Block::Tid();
  value = of_warp(value, op);
  __syncthreads();  // an earlier reduction may still be reading `shared`
  if (thread % 32 == 0) shared[thread / 32] = value;
  __syncthreads();
  value = thread < threads / 32 ? shared[thread] : identity;
  return thread < 32 ? of_warp(value, op) : value;
}

}  // namespace torch_reductions
}  // namespace hipgen

namespace at {
namespace native {
namespace cuda_utils {

struct Block1D;
struct Block2D;

template <class Block>
HIPGEN_WARP_INLINE int hipgen_threads_of() {
  constexpr bool is_flat =
      std::is_same<Block, Block1D>::value || std::is_same<Block, hipgen::torch_reductions::along_x>::value;
  // A project's own shape is translated code, which counts warps of 32 lanes.
  if constexpr (is_flat) return blockDim.x;
  else if constexpr (std::is_same<Block, Block2D>::value) return blockDim.x * blockDim.y;
  else return Block::Warps() * 32;
}

template <class T, class Op>
HIPGEN_WARP_INLINE T hipgen_torch_WarpReduce(T value, const Op& op) {
  return hipgen::torch_reductions::of_warp(value, op);
}

template <class T>
HIPGEN_WARP_INLINE T hipgen_torch_WarpReduceSum(T value) {
  return hipgen_torch_WarpReduce(value, hipgen::torch_reductions::sum());
}

template <class T>
HIPGEN_WARP_INLINE T hipgen_torch_WarpReduceMax(T value) {
  return hipgen_torch_WarpReduce(value, hipgen::torch_reductions::largest());
}

template <class T, class Op, class Block = hipgen::torch_reductions::along_x>
HIPGEN_WARP_INLINE T hipgen_torch_BlockReduce(T value, const Op& op, const T& identity, T* shared) {
  return hipgen::torch_reductions::of_block<Block>(value, op, identity, shared, hipgen_threads_of<Block>());
}

template <class T, class Block = hipgen::torch_reductions::along_x>
HIPGEN_WARP_INLINE T hipgen_torch_BlockReduceSum(T value, T* shared) {
  using Op = hipgen::torch_reductions::sum;
  return hipgen_torch_BlockReduce<T, Op, Block>(value, Op(), T(0), shared);
}

template <class T, class Block = hipgen::torch_reductions::along_x>
HIPGEN_WARP_INLINE T hipgen_torch_BlockReduceMax(T value, T* shared) {
  using Op = hipgen::torch_reductions::largest;
  return hipgen_torch_BlockReduce<T, Op, Block>(value, Op(), T(std::numeric_limits<T>::lowest()), shared);
}

}  // namespace cuda_utils
}  // namespace native
}  // namespace at
#endif

#endif
